package sketch

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/scan"
)

type tokenKind uint8

const (
	word tokenKind = iota
	literal
	mark
	opening
	closing
)

type token struct {
	text string
	node *Node // of a literal
	// closer is the index of the token that ends what an opening one starts.
	closer     int
	start, end int
	kind       tokenKind
	// startsLine and spaced say what is before it.
	startsLine, spaced bool
}

// maxDepth bounds how deeply brackets and interpolations are read as such.
const maxDepth = 100

type tokenizer struct {
	language Language
	text     string
	at       int
	// heredoc is the word that ends the text which starts on the next line.
	heredoc string
}

var operators = []string{"===", "!==", "...", "=>", "->", "::", ":=", "?.", "&.", "==", "!=", "<=", ">=", "&&", "||", "??", "+=", "-=", "..", "++", "--"}

// run fills an empty slice with the tokens up to the end of the text, or within an interpolation up to its brace.
func (t *tokenizer) run(tokens []token, depth int) []token {
	var open []int
	for {
		from := t.at
		startsLine := t.skipSpace() || len(tokens) == 0
		if t.at >= len(t.text) || depth > 0 && len(open) == 0 && t.text[t.at] == '}' {
			break
		}
		next := token{start: t.at, startsLine: startsLine, spaced: t.at > from}
		previous := token{kind: mark, text: ";"}
		if len(tokens) > 0 {
			previous = tokens[len(tokens)-1]
		}
		t.read(&next, previous, depth)
		next.end = t.at
		switch next.kind {
		case opening:
			if len(open) < maxDepth {
				open = append(open, len(tokens))
			} else {
				next.kind = mark
			}
		case closing:
			i := len(open) - 1
			for i >= 0 && closerOf(tokens[open[i]].text) != next.text {
				i--
			}
			for ; i >= 0 && len(open) > i; open = open[:len(open)-1] {
				tokens[open[len(open)-1]].closer = len(tokens)
			}
		}
		tokens = append(tokens, next)
	}
	for _, i := range open {
		tokens[i].closer = len(tokens)
	}
	return tokens
}

func closerOf(open string) string {
	if i := strings.Index("([{", open); i >= 0 {
		return ")]}"[i : i+1]
	}
	return "end"
}

// skipSpace passes over comments too, and reports whether a line ended.
func (t *tokenizer) skipSpace() (newLine bool) {
	hashes := t.language == Python || t.language == Ruby
	for t.at < len(t.text) {
		switch rest := t.text[t.at:]; {
		case rest[0] == '\n':
			newLine, t.at = true, t.at+1
			t.skipHeredoc()
		case rest[0] <= ' ':
			t.at++
		case rest[0] == '\\' && hashes && strings.TrimSpace(rest[1:min(len(rest), 2)]) == "":
			t.at += scan.Until(rest, 0, "\n")
		case rest[0] == '#' && (hashes || t.language == CSharp || t.language == PHP && !strings.HasPrefix(rest, "#[")),
			!hashes && strings.HasPrefix(rest, "//") && (t.at == 0 || t.text[t.at-1] != ':'):
			t.at += scan.Line(rest)
		case !hashes && strings.HasPrefix(rest, "/*"):
			t.at += scan.Until(rest, 2, "*/")
		case t.language == Ruby && newLine && strings.HasPrefix(rest, "=begin"):
			t.at += scan.Until(rest, 0, "\n=end")
		default:
			return newLine
		}
	}
	return newLine
}

func (t *tokenizer) skipHeredoc() {
	for t.heredoc != "" && t.at < len(t.text) {
		line := t.text[t.at:][:scan.Until(t.text[t.at:], 0, "\n")]
		if code := strings.TrimLeft(line, " \t"); code[:scan.Word(code, "")] == t.heredoc {
			t.at += len(line) - len(code) + len(t.heredoc)
			t.heredoc = ""
			return
		}
		t.at += len(line)
	}
}

func (t *tokenizer) read(next *token, previous token, depth int) {
	rest := t.text[t.at:]
	if next.node = t.literal(previous, next.spaced, depth); next.node != nil {
		next.kind, next.node.Start, next.node.At, next.node.End = literal, next.start, next.start, t.at
		return
	}
	sigil := 0
	if t.language == Ruby && rest[0] == '@' {
		sigil = 1
	}
	n := sigil + scan.Word(rest[sigil:], "$")
	switch {
	case n > sigil:
		if t.language == Ruby && n < len(rest) && (rest[n] == '?' || rest[n] == '!') && !strings.HasPrefix(rest[n+1:], "=") {
			n++
		}
		if t.language == Ruby && previous.text != "." && !strings.HasPrefix(rest[n:], ":") {
			next.kind = rubyKeyword(rest[:n], rest[n:], next.startsLine || previous.kind == mark && previous.text != "," || previous.kind == opening)
		}
	case strings.IndexByte("([{", rest[0]) >= 0:
		n, next.kind = 1, opening
	case strings.IndexByte(")]}", rest[0]) >= 0:
		n, next.kind = 1, closing
	case rest[0] == ',' || rest[0] == ';':
		n, next.kind = 1, mark
	default:
		n, next.kind = scan.Operator(rest, operators...), mark
	}
	next.text, t.at = rest[:n], t.at+n
}

// rubyKeyword says whether a word starts or ends a block.
func rubyKeyword(name, rest string, startsStatement bool) tokenKind {
	const sample = 200
	switch name {
	case "end":
		return closing
	case "do", "class", "module", "begin", "case":
		return opening
	case "def": // unless it is written with an equals sign
		line := strings.TrimLeft(rest[:scan.Line(rest[:min(len(rest), sample)])], " ")
		if line = line[scan.Word(line, ".?!"):]; strings.HasPrefix(line, "(") {
			line = line[scan.Until(line, 0, ")"):]
		}
		if !strings.HasPrefix(line, " = ") {
			return opening
		}
	case "if", "unless", "while", "until":
		if startsStatement {
			return opening
		}
	}
	return word
}

// literal reads a string, a symbol or a regular expression, if one is next.
func (t *tokenizer) literal(previous token, spaced bool, depth int) *Node {
	rest := t.text[t.at:]
	switch c := rest[0]; {
	case c == '/' && (t.language == Script || t.language == Ruby):
		if previous.kind == opening || previous.kind == mark && previous.text != "<" && previous.text != ">" || previous.text == "return" {
			return t.regexp()
		}
	case c == ':' && t.language == Ruby && (spaced || previous.kind == mark || previous.kind == opening):
		if n := scan.Word(rest[1:], "?!"); n > 0 {
			t.at += 1 + n
			return &Node{Kind: String, Text: rest[1 : 1+n]}
		}
	case c == '%' && t.language == Ruby && len(rest) > 2 && strings.IndexByte("wWiIrqQ", rest[1]) >= 0 && strings.IndexByte("([{", rest[2]) >= 0:
		return t.percent()
	case c == '<' && (t.language == PHP || t.language == Ruby):
		if opener := scan.Operator(rest, "<<<", "<<~", "<<-"); opener > 1 {
			name := strings.TrimLeft(rest[opener:], `"'`)
			t.heredoc = name[:scan.Word(name, "")]
			t.at += opener + 2*(len(rest)-opener-len(name)) + len(t.heredoc)
			t.at = min(t.at, len(t.text))
			return &Node{}
		}
	case c == '\'' && t.language == Script && !spaced && previous.kind == word: // in the text of JSX
	case c == '\'' && t.language == Rust && !strings.HasPrefix(rest[1:], `\`) && !strings.HasPrefix(rest[min(2, len(rest)):], "'"): // a lifetime
	default:
		return t.quoted(depth)
	}
	return nil
}

func (t *tokenizer) regexp() *Node {
	const longest = 400
	rest, inClass := t.text[t.at:], false
	for i := 1; i < min(len(rest), longest) && rest[i] != '\n'; i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			t.at += i + 1 + scan.Word(rest[i+1:], "")
			return &Node{Kind: Regexp, Text: rest[1:i]}
		}
	}
	return nil
}

// percent reads one of Ruby's literals such as %w[a b].
func (t *tokenizer) percent() *Node {
	rest, end := t.text[t.at:], 3
	for open := 1; end < len(rest); end++ {
		if rest[end] == rest[2] {
			open++
		} else if rest[end] == closerOf(rest[2:3])[0] {
			if open--; open == 0 {
				break
			}
		}
	}
	n := &Node{Kind: String, Text: rest[3:end]}
	switch rest[1] | 0x20 {
	case 'r':
		n.Kind = Regexp
	case 'w', 'i':
		n.Kind = List
		for text := range strings.FieldsSeq(n.Text) {
			n.Items = append(n.Items, &Node{Kind: String, Text: text, Start: t.at, At: t.at, End: t.at + end})
		}
	}
	t.at += min(end+1, len(rest))
	return n
}

// A quoting is how one string is written.
type quoting struct {
	close string
	// interpolations start code, which a brace ends. A lone $ starts a name.
	interpolations []string
	raw, multiline bool
}

// opens returns the quoting of the string that is next, and the length of its opening.
func (t *tokenizer) opens() (q quoting, length int) {
	rest := t.text[t.at:]
	letters := [Rust + 1]string{Python: "fFrRbBuU", CSharp: "$@", Rust: "rb#"}[t.language]
	for length < min(3, len(rest)-1) && strings.IndexByte(letters, rest[length]) >= 0 {
		length++
	}
	if c := rest[length]; c != '"' && c != '\'' && c != '`' {
		return q, 0
	}
	prefix := strings.ToLower(rest[:length])
	q.close, q.raw = rest[length:length+1], strings.ContainsAny(prefix, "r@")
	if triple := strings.Repeat(q.close, 3); strings.HasPrefix(rest[length:], triple) && q.close != "`" {
		q.close = triple
	}
	length += len(q.close)
	q.multiline = len(q.close) == 3 || q.close == "`" || t.language == PHP || t.language == Rust || strings.Contains(prefix, "@")
	switch double := q.close[0] == '"'; {
	case strings.ContainsAny(prefix, "f$"):
		q.interpolations = []string{"{"}
	case t.language == Rust:
		q.close += strings.Repeat("#", strings.Count(prefix, "#"))
	case t.language == Go:
		q.raw = q.close == "`"
	case q.close == "`":
		q.interpolations = []string{"${"}
	case t.language == Ruby && double:
		q.interpolations = []string{"#{"}
	case t.language == Kotlin && double:
		q.interpolations = []string{"${", "$"}
	case t.language == PHP && double:
		q.interpolations = []string{"{$", "$"}
	}
	return q, length
}

func (t *tokenizer) quoted(depth int) *Node {
	q, length := t.opens()
	if length == 0 {
		return nil
	}
	t.at += length
	var parts []*Node
	from := t.at
	flush := func() {
		text := t.text[from:t.at]
		if !q.raw {
			text = strings.ReplaceAll(text, `\\`, `\`)
		}
		parts = append(parts, &Node{Kind: String, Text: text, Start: from, At: from, End: t.at})
	}
	for t.at < len(t.text) && !strings.HasPrefix(t.text[t.at:], q.close) && (q.multiline || t.text[t.at] != '\n') {
		rest := t.text[t.at:]
		i := slices.IndexFunc(q.interpolations, func(start string) bool { return strings.HasPrefix(rest, start) })
		switch {
		case rest[0] == '\\' && (!q.raw || t.language == Python), i >= 0 && strings.HasPrefix(rest, "{{"):
			t.at += min(2, len(rest))
		case i >= 0 && depth < maxDepth && (q.interpolations[i] != "$" || scan.Word(rest[1:], "") > 0):
			flush()
			parts = append(parts, t.interpolation(q.interpolations[i], depth))
			from = t.at
		default:
			t.at++
		}
	}
	if flush(); strings.HasPrefix(t.text[t.at:], q.close) {
		t.at += len(q.close)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &Node{Kind: Concat, Items: parts}
}

func (t *tokenizer) interpolation(opener string, depth int) *Node {
	if opener == "$" {
		return t.interpolatedName()
	}
	t.at += len(strings.TrimSuffix(opener, "$"))
	start := t.at
	p := parser{language: t.language, tokens: t.run(nil, depth+1)}
	t.at = min(t.at+1, len(t.text))
	return phrase(p.items(len(p.tokens), List), start, t.at)
}

// interpolatedName reads Kotlin's $name, or PHP's $name->member.
func (t *tokenizer) interpolatedName() *Node {
	name := func(of *Node, skip int) *Node {
		start := t.at + skip
		t.at = start + scan.Word(t.text[start:], "$")
		return &Node{Kind: Name, Text: t.text[start:t.at], Of: of, Start: start, At: start, End: t.at}
	}
	if t.language == Kotlin {
		return name(nil, 1)
	}
	n := name(nil, 0)
	if strings.HasPrefix(t.text[t.at:], "->") {
		return name(n, 2)
	}
	return n
}

// listed reports whether a token is one of some words or marks, which spaces part and surround.
func (t token) listed(list string) bool { return t.text != "" && compact.Listed(list, t.text) }
