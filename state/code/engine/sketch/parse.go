package sketch

// lookahead bounds, in tokens, a search for the end of a type.
const lookahead = 48

type parser struct {
	language Language
	tokens   []token
	// i is the next token, and limit the end of the brackets that it is in.
	i, limit int
	// byLines is set where the end of a line may end an expression.
	byLines bool
	// inCommand is set among the arguments of a Ruby call without parentheses, whose block a do starts.
	inCommand bool
	depth     int
}

func (p *parser) peek(ahead int) token {
	if p.i+ahead < p.limit {
		return p.tokens[p.i+ahead]
	}
	return token{kind: closing, startsLine: true, spaced: true}
}

func (p *parser) take(text string) bool {
	if p.peek(0).text != text {
		return false
	}
	p.i++
	return true
}

func (p *parser) atLineEnd() bool { return p.i >= p.limit || p.byLines && p.peek(0).startsLine }

func (p *parser) end() int { return p.tokens[p.i-1].end }

func phrase(parts []*Node, start, end int) *Node {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Node{Kind: Phrase, Items: parts, Start: start, At: start, End: end}
}

// items reads up to a token what is in a Block, a List or a Call.
func (p *parser) items(limit int, in Kind) (items []*Node) {
	outer := *p
	p.limit, p.byLines, p.inCommand = limit, in == Block, false
	for p.i < limit {
		if p.take(",") || p.take(";") {
			continue
		}
		if p.language == CSharp && in == Block && p.peek(0).text == "[" {
			items = append(items, p.attributes()...)
			continue
		}
		if several := p.assignments(in); several != nil {
			items = append(items, several...)
			continue
		}
		start := p.peek(0).start
		var parts []*Node
		for first := true; first || !p.atLineEnd() && p.peek(0).text != "," && p.peek(0).text != ";"; first = false {
			from := p.i
			if part := p.entry(in); part != nil {
				parts = append(parts, part)
			}
			p.i = max(p.i, from+1)
		}
		if parts != nil {
			items = append(items, phrase(parts, start, p.end()))
		}
	}
	p.limit, p.byLines, p.inCommand = outer.limit, outer.byLines, outer.inCommand
	return items
}

// assignments reads a statement such as "a, b := x, y" as one for each value, if it is next.
func (p *parser) assignments(in Kind) (all []*Node) {
	last := 0
	for last < lookahead && p.peek(last).kind == word && p.peek(last+1).text == "," {
		last += 2
	}
	if in != Block || p.language != Go && p.language != Python || last == 0 || p.peek(last).kind != word || !p.peek(last+1).listed(" = := ") {
		return nil
	}
	var names []*Node
	for range last/2 + 1 {
		names = append(names, p.name(nil))
		p.i++
	}
	for _, name := range names {
		value := p.expression()
		if all = append(all, &Node{Kind: Assign, Text: ":=", Of: name, Body: value, Start: name.Start, At: name.At, End: p.end()}); !p.take(",") {
			break
		}
	}
	return all
}

// brackets reads what the next token opens.
func (p *parser) brackets(kind Kind) *Node {
	open := p.peek(0)
	p.i++
	n, closer := &Node{Kind: kind, Start: open.start, At: open.start}, min(open.closer, p.limit)
	if p.language == Ruby && kind == Block && p.peek(0).text == "|" {
		n.Of = &Node{Kind: List, Items: p.barred()}
	}
	n.Items = p.items(closer, kind)
	p.i = min(closer+1, p.limit)
	n.End = p.end()
	return n
}

// barred reads the names of the parameters between two bars.
func (p *parser) barred() (names []*Node) {
	if p.take("||") {
		return nil
	}
	p.i++
	for n, first := 0, true; n < lookahead && p.i < p.limit && !p.take("|") && p.peek(0).kind != opening; n++ {
		if first && p.peek(0).kind == word {
			names, first = append(names, p.name(nil)), false
		} else {
			first = p.peek(0).text == ","
			p.i++
		}
	}
	return names
}

func (p *parser) attributes() (all []*Node) {
	for _, item := range p.brackets(List).Items {
		all = append(all, &Node{Kind: Annotation, Body: item, Start: item.Start, At: item.At, End: item.End})
	}
	return all
}

// entry reads an expression, with any label or any name that it is assigned to.
func (p *parser) entry(in Kind) *Node {
	start, keyword := p.peek(0).start, ""
	for p.peek(0).kind == word && p.peek(0).listed(" const let var val mut static ") && p.peek(1).kind == word {
		keyword = p.peek(0).text
		p.i++
	}
	join := func(kind Kind, left, right *Node) *Node {
		return &Node{Kind: kind, Text: keyword, Of: left, Body: right, Start: start, At: left.At, End: p.end()}
	}
	if key := p.peek(0); (key.kind == word || key.kind == literal) && p.peek(1).text == ":" && (p.language != Python || !p.peek(2).startsLine) {
		left := p.primary()
		if p.take(":"); in == Block && p.skipType("=") {
			return join(Assign, left, p.expression())
		}
		return join(Pair, left, p.expression())
	}
	left := p.expression()
	switch next := p.peek(0); {
	case left == nil:
		return nil
	case p.take("=>"):
		return join(Pair, left, p.expression())
	case p.take(":="):
		keyword = ":="
		return join(Assign, left, p.expression())
	case p.take("+="):
		keyword = "+="
		return join(Assign, left, p.expression())
	case !p.take("="):
		return left
	case in == Call && p.language != Script && p.language != PHP, p.language == Script && !next.spaced && keyword == "": // a label, or an attribute in JSX
		return join(Pair, left, p.expression())
	}
	return join(Assign, left, p.nested(func() *Node { return p.entry(List) }))
}

// skipType passes over a type and the mark after it, if they are next on this line.
func (p *parser) skipType(until string) bool {
	angles := 0
	for i, n := p.i, 0; i < p.limit && n < lookahead && !p.tokens[i].startsLine; i, n = i+1, n+1 {
		switch t := p.tokens[i]; {
		case t.text == until && angles == 0 && t.spaced:
			p.i = i + 1
			return true
		case t.text == "<":
			angles++
		case t.text == ">":
			angles--
		case t.text == "[":
			i = t.closer
		case t.kind != word && !t.listed(" . :: | & ? ' ") && (t.text != "," || angles == 0):
			return false
		}
	}
	return false
}

// nested reads something that may hold itself without brackets, unless that has gone too deep.
func (p *parser) nested(read func() *Node) *Node {
	if p.depth > 4*maxDepth {
		return nil
	}
	p.depth++
	n := read()
	p.depth--
	return n
}

func (p *parser) expression() *Node {
	n := p.concatenation()
	var whole *Node
	for asked := 0; n != nil; {
		op := p.peek(0)
		continues := op.listed(" || ?? && ? ") || op.text == ":" && asked > 0
		if !continues && (p.atLineEnd() || !op.listed(" % == != === !== <= >= - * / | & or and ")) {
			break
		}
		if op.text == "?" {
			asked++
		}
		if p.i++; whole == nil {
			whole = &Node{Kind: Phrase, Text: op.text, Items: []*Node{n}, Start: n.Start, At: n.At}
		}
		if p.language == Rust && op.text == "?" { // which has no second operand
			return n
		}
		if n = p.concatenation(); n != nil {
			whole.Items = append(whole.Items, n)
		}
		whole.End = p.end()
	}
	if whole != nil {
		return whole
	}
	return n
}

func (p *parser) concatenation() *Node {
	n := p.chain(true)
	var whole *Node
	for n != nil {
		adjacent := p.language == Python && !p.atLineEnd() && p.peek(0).kind == literal && p.tokens[p.i-1].kind == literal
		if !adjacent && !p.take("+") && (p.language != PHP || !p.take(".")) {
			break
		}
		if whole == nil {
			whole = &Node{Kind: Concat, Items: []*Node{n}, Start: n.Start, At: n.At}
		}
		if n = p.chain(true); n != nil {
			whole.Items = append(whole.Items, n)
		}
		whole.End = p.end()
	}
	if whole != nil {
		return whole
	}
	return n
}

// chain reads an operand with its members, calls and indexes.
func (p *parser) chain(takesBlock bool) *Node {
	for p.peek(0).listed(" await new async move mut & * ! ... ") && !p.peek(1).listed(" . , : = ") || p.language == PHP && p.peek(0).text == `\` {
		p.i++
	}
	n := p.nested(p.primary)
	for links := 0; n != nil && links < 50*maxDepth; links++ {
		next := p.peek(0)
		if p.isDot(next) && p.peek(1).kind == word {
			p.i++
			n = p.name(n)
			continue
		}
		switch callable := n.Kind == Name || n.Kind == Call && n.Body == nil; {
		case next.startsLine && (p.byLines || next.text != "{"):
			return n
		case next.text == "(" && next.kind == opening && (p.language != Ruby || !next.spaced), next.text == "[" && next.kind == opening && p.tokens[p.i-1].text == "!":
			n = applied(n, p.brackets(Call))
		case next.text == "[" && next.kind == opening && !next.spaced:
			n = applied(n, p.brackets(List))
		case next.kind == opening && callable && takesBlock && (next.text == "{" && p.language != Script || next.text == "do" && !p.inCommand):
			n = p.withBlock(n)
		case !next.spaced && (next.text == "!" || next.text == "?" && p.peek(1).text == "."), next.text == "::" && p.peek(1).text == "<":
			p.i++
		case next.text == "<" && !next.spaced && p.skipTypeArguments():
		case next.text == "as" && p.peek(1).kind == word && p.language == Script:
			p.i += 2
		case p.language == Ruby && n.Kind == Name && p.startsArgument():
			return p.nested(func() *Node { return p.command(n) })
		default:
			return n
		}
	}
	return n
}

func (p *parser) isDot(t token) bool {
	if p.language == PHP {
		return t.listed(` -> :: \ `)
	}
	return t.kind == mark && t.listed(" . ?. &. :: ")
}

func applied(to, brackets *Node) *Node {
	brackets.Of, brackets.Start, brackets.At = to, to.Start, to.At
	return brackets
}

func (p *parser) withBlock(n *Node) *Node {
	if n.Kind != Call {
		n = applied(n, &Node{Kind: Call})
	}
	n.Body = p.brackets(Block)
	n.End = p.end()
	return n
}

// skipTypeArguments passes over those of a call.
func (p *parser) skipTypeArguments() bool {
	angles := 0
	for i, n := p.i, 0; i < p.limit-1 && n < lookahead; i, n = i+1, n+1 {
		switch t := p.tokens[i]; {
		case t.text == "<":
			angles++
		case t.text == ">":
			if angles--; angles == 0 {
				if !p.tokens[i+1].listed(" ( :: ") {
					return false
				}
				p.i = i + 1
				return true
			}
		case t.kind == opening && t.text != "(":
			i = t.closer
		case t.kind == mark && !t.listed(" . :: , | & ? * "), t.kind == opening:
			return false
		}
	}
	return false
}

func (p *parser) startsArgument() bool {
	next := p.peek(0)
	isLabel := p.peek(1).text == ":"
	return next.spaced && !next.startsLine && !p.tokens[p.i-1].listed(" else elsif when then and or not ") &&
		(next.kind == literal || next.kind == word && (isLabel || !next.listed(" if unless while until and or then rescue ")) || next.listed(" [ ( -> "))
}

// command reads the arguments of a Ruby call that has no parentheses.
func (p *parser) command(callee *Node) *Node {
	n, outer := applied(callee, &Node{Kind: Call}), p.inCommand
	p.inCommand = true
	for more := true; more; more = p.take(",") {
		if arg := p.entry(List); arg != nil {
			n.Items = append(n.Items, arg)
		}
	}
	p.inCommand, n.End = outer, p.end()
	if next := p.peek(0); next.text == "do" && next.kind == opening && !outer {
		return p.withBlock(n)
	}
	return n
}

func (p *parser) name(of *Node) *Node {
	t := p.peek(0)
	p.i++
	n := &Node{Kind: Name, Text: t.text, Of: of, Start: t.start, At: t.start, End: t.end}
	if of != nil {
		n.Start = of.Start
	}
	return n
}

func (p *parser) primary() *Node {
	t := p.peek(0)
	if f := p.function(); f != nil {
		return f
	}
	wrap := func(kind Kind, body *Node) *Node {
		return &Node{Kind: kind, Body: body, Start: t.start, At: t.start, End: p.end()}
	}
	switch {
	case t.kind == literal:
		p.i++
		return t.node
	case t.text == "return" && !p.peek(1).startsLine:
		p.i++
		return wrap(Return, p.expression())
	case t.kind == word:
		return p.name(nil)
	case t.text == "@" && p.peek(1).kind == word:
		p.i++
		outer := p.byLines
		p.byLines = true
		body := p.chain(false)
		p.byLines = outer
		return wrap(Annotation, body)
	case t.text == "#" && p.peek(1).text == "[" && p.peek(1).kind == opening:
		p.i++
		return phrase(p.attributes(), t.start, p.end())
	case t.text == "::" && p.peek(1).kind == word:
		p.i++
		return p.name(nil)
	case t.kind != opening:
		return nil
	case t.text == "(" || t.text == "[":
		n := p.brackets(List)
		if t.text == "(" && len(n.Items) == 1 && p.tokens[p.i-2].text != "," {
			return n.Items[0]
		}
		return n
	}
	n := p.brackets(Block)
	n.Text = t.text
	return n
}

// function reads one that has no name, if one is next.
func (p *parser) function() *Node {
	t, from := p.peek(0), p.i
	f := &Node{Kind: Function, Start: t.start, At: t.start}
	arrow := [Rust + 1]string{Script: "=>", CSharp: "=>", Java: "->"}[p.language]
	switch {
	case t.kind == word && arrow != "" && p.peek(1).text == arrow && t.text[0]-'A' >= 26: // a capital starts a property or a pattern
		f.Items = []*Node{p.name(nil)}
		p.i++
	case t.kind == opening && t.text == "(" && arrow != "" && t.closer < p.limit:
		p.i = t.closer + 1
		isFunction, body := p.take(arrow) || p.language == Script && !p.peek(0).spaced && p.take(":") && p.skipType(arrow), p.i
		if p.i = from; !isFunction {
			return nil
		}
		f.Items, p.i = p.brackets(Call).Items, body
	case p.language == Rust && t.listed(" | || "):
		f.Items = p.barred()
	case p.language == Python && t.text == "lambda", p.language == Ruby && t.text == "->":
		for p.i++; p.i < p.limit && p.i < from+lookahead && !p.take(":") && !p.peek(0).listed(" { do "); {
			p.i = min(max(p.i, p.peek(0).closer)+1, p.limit)
		}
	case t.kind == word && t.listed(" func function fn ") && p.peek(1).text == "(" && p.peek(1).kind == opening:
		return p.keywordFunction(f)
	default:
		return nil
	}
	f.Body = p.expression()
	f.End = p.end()
	return f
}

func (p *parser) keywordFunction(f *Node) *Node {
	keyword := p.peek(0).text
	if keyword != [Rust + 1]string{Go: "func", Script: "function", PHP: "function"}[p.language] && (keyword != "fn" || p.language != PHP) {
		return nil
	}
	p.i++
	f.Items = p.brackets(Call).Items
	if p.language == Go && p.peek(0).kind == word && p.peek(0).text != "func" && p.peek(1).text == "(" { // that was a method's receiver
		return p.name(nil)
	}
	for n := 0; n < lookahead && p.i < p.limit && !p.peek(0).listed(" { , ; ") && (p.language != Go || !p.peek(0).startsLine) && !p.take("=>"); n++ {
		p.i = min(max(p.i, p.peek(0).closer)+1, p.limit)
	}
	if next := p.peek(0); next.text == "{" && next.kind == opening {
		f.Body = p.brackets(Block)
	} else if keyword == "fn" {
		f.Body = p.expression()
	}
	f.End = p.end()
	return f
}
