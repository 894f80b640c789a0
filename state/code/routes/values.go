package routes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// maxSteps bounds the work on one value, and longestText its length.
const maxSteps, longestText = 200, 2000

// arguments has the texts that a call gives a function, by the keys of its parameters.
type arguments map[string]string

// meaning returns the definition that a name stands for, unless it is local or a library's.
func (s *source) meaning(n *node) view.Symbol {
	if !n.Is(sketch.Name) {
		return view.Symbol{}
	}
	if def := s.defs[n.At]; def != nil {
		return s.symbol(def)
	}
	b := s.lookup(n)
	switch {
	case b != nil && s.defs[b.node.At] != nil && b.function == "" && !isRequire(b.value()):
		return s.symbol(s.defs[b.node.At])
	case b != nil && n.Of == nil && !isRequire(b.value()):
		return view.Symbol{}
	}
	return s.linked(n.At)
}

func isRequire(n *node) bool {
	return n.Is(sketch.Call) && listed(" require import ", n.Name()) || n.Is(sketch.Name) && n.Of != nil && isRequire(n.Of)
}

// follow returns the expression that a name was given, and its file, or nil. It looks into other files if far is set.
func (s *source) follow(n *node, far bool) (*source, *node) {
	if s.steps++; !n.Is(sketch.Name) || s.steps > maxSteps {
		return s, nil
	}
	if b := s.lookup(n); b != nil && !isRequire(b.value()) {
		return s, b.value()
	}
	if n.Of != nil {
		if in, object := s.resolved(n.Of, false); object.Is(sketch.Block) {
			return in, object.Option(n.Text)
		}
	}
	if !far {
		return s, nil
	}
	if symbol := s.meaning(n); symbol.Def != nil {
		in := s.open(symbol.File)
		if declaration := in.declared[int(symbol.Def.At)]; declaration != nil && !declaration.Is(sketch.Call) {
			return in, declaration.Body
		}
	}
	return s, nil
}

// resolved follows a name as far as it leads.
func (s *source) resolved(n *node, far bool) (*source, *node) {
	for {
		in, value := s.follow(n, far)
		if value == nil {
			return s, n
		}
		s, n = in, value
	}
}

// value is [source.resolved] for a rule.
func (s *source) value(n *node) (*source, *node) {
	s.steps = 0
	return s.resolved(n, true)
}

// textOf returns the string that an expression gives, with a [hole] for each part that cannot be told.
// An absent one gives "".
func (s *source) textOf(n *node) string { return s.textWith(n, nil) }

func (s *source) textWith(n *node, given arguments) string {
	if s.steps = 0; n == nil {
		return ""
	}
	return strings.Clone(s.evaluate(n, given, true))
}

// textsOf returns the strings of a list, or the one of any other expression.
func (s *source) textsOf(n *node) (texts []string) {
	in, list := s.value(n)
	for _, element := range list.Elements() {
		texts = append(texts, in.textOf(element))
	}
	return texts
}

// evaluate looks into other files only for the start of a text, where leads is set, and for constants.
// The rest are nearly always ids.
func (s *source) evaluate(n *node, given arguments, leads bool) string {
	switch {
	case n.Is(sketch.String):
		return n.Text[:min(len(n.Text), longestText)]
	case n == nil || s.steps > maxSteps:
	case n.Kind == sketch.Concat:
		return s.joined(n.Items, "", given, leads)
	case n.Kind == sketch.Name && n.Of == nil && strings.Trim(n.Text, "0123456789") == "":
		return n.Text
	case n.Kind == sketch.Name:
		if b := s.lookup(n); b != nil && b.function != "" {
			if text, ok := given[parameterKey(b.function, b.position)]; ok {
				return text
			}
		}
		if name := s.routeNamed(n); name != "" {
			return name
		}
		if in, value := s.follow(n, leads || isConstant(n)); value != nil {
			return in.evaluate(value, given, leads)
		}
	case n.Kind == sketch.Call:
		s.steps++
		return s.evaluateCall(n, given, leads)
	case n.Kind == sketch.Phrase && n.Text == "%" && len(n.Items) > 1:
		return s.formatted(n.Items[0], n.Items[1].Elements(), given, leads)
	case n.Kind == sketch.Phrase && len(n.Items) > 1 && listed(" ? || ?? or ", n.Text):
		return s.chosen(n.Items[max(0, len(n.Items)-2):], given, leads)
	}
	return hole
}

// isConstant reports whether a name is written as one: in capitals, or as a member of something that has a capital.
func isConstant(n *node) bool {
	dotted := n.Dotted()
	return n.Text == strings.ToUpper(n.Text) || dotted != "" && dotted[0]-'A' < 26
}

// chosen returns the text of the alternative that says most. Within a path it is a hole unless both are a query.
func (s *source) chosen(alternatives []*node, given arguments, leads bool) (best string) {
	for i, alternative := range alternatives {
		text := s.evaluate(alternative, given, leads)
		if !leads && text != "" && text[0] != '?' {
			return hole
		}
		if i == 0 || strings.Count(text, "/") > strings.Count(best, "/") {
			best = text
		}
	}
	return best
}

func (s *source) joined(parts []*node, separator string, given arguments, leads bool) string {
	text := ""
	for i, part := range parts {
		next := s.evaluate(part, given, leads && text == "")
		if i > 0 && separator != "" {
			text, next = strings.TrimSuffix(text, separator)+separator, strings.TrimPrefix(next, separator)
		}
		if text += next; len(text) > longestText {
			return hole
		}
	}
	return text
}

const formatters = " Sprintf sprintf format Format "

var placeholder = lazyRegexp(`%(?:\(\w+\)|\[\d+\])?[\d.#+]*[sdvqx]|\{\{|\}\}|\{[\w.]*(?::[^{}]*)?\}`)

// formatted fills in a format of printf's or of Python's.
func (s *source) formatted(format *node, values []*node, given arguments, leads bool) string {
	text, next := s.evaluate(format, given, leads), 0
	inBraces := !strings.Contains(text, "%s") && !strings.Contains(text, "%d") && !strings.Contains(text, "%v")
	return placeholder().ReplaceAllStringFunc(text, func(mark string) string {
		position, name := next, strings.Trim(mark, "{}")
		switch number, err := strconv.Atoi(name); {
		case mark[0] != '%' && !inBraces:
			return mark
		case mark == "{{" || mark == "}}":
			return mark[:1]
		case err == nil:
			position = number
		case mark[0] == '{' && name != "":
			return s.evaluate(&node{Kind: sketch.Name, Text: name, Start: format.Start, At: format.Start}, given, false)
		}
		if next++; position >= len(values) {
			return hole
		}
		return s.evaluate(values[position], given, leads && position == 0 && strings.HasPrefix(text, mark))
	})
}

func (s *source) evaluateCall(n *node, given arguments, leads bool) string {
	args, receiver := n.Args(), n.Receiver()
	if name := s.routeNamed(n); name != "" {
		return name
	}
	switch name := n.Name(); {
	case listed(" format formatted ", name) && receiver != nil && receiver.Name() != "String":
		return s.formatted(receiver, args, given, leads)
	case listed(formatters, name) && args != nil:
		return s.formatted(args[0], args[1:], given, leads)
	case listed(" concat join ", name) && receiver.Is(sketch.List):
		return s.joined(receiver.Items, strings.Trim(s.evaluate(n.Arg(0), given, false), hole), given, leads)
	case listed(" Join JoinPath urljoin ", name) && receiver.Name() != "strings", name == "join" && listed(" path posix ", receiver.Name()):
		return s.joined(args, "/", given, leads)
	case listed(" replace replaceAll Replace toString ToString to_string to_owned as_str into freeze trim rstrip toUriString build buildAndExpand ", name) && receiver != nil:
		return s.evaluate(receiver, given, leads)
	case listed(" url secure_url URL Uri URI Request str String encodeURI fromPath fromUriString ", name) && receiver.Name() != "self" && args != nil,
		listed(" create parse ", name) && receiver.Name() == "URI":
		return s.evaluate(n.Arg(0), given, leads)
	}
	if !leads {
		return hole
	}
	text := hole
	if in, function := s.callee(n); function != nil {
		if results := in.results(function); len(results) > 0 {
			text = in.chosen(results, s.bindArguments(n, in.symbol(function).ID(), given), true)
		}
	}
	// A function that is given a path, and whose result cannot be told, most often puts a base before it.
	if strings.Trim(text, hole+"/") == "" && len(args) == 1 {
		if last := s.evaluate(args[0], given, false); strings.HasPrefix(last, "/") {
			return hole + last
		}
	}
	return text
}

// callee returns the function of the checkout that a call runs, and its file.
func (s *source) callee(call *node) (*source, *lang.Def) {
	symbol := s.meaning(call.Of)
	if symbol.Def == nil {
		return s, nil
	}
	if in := s.open(symbol.File); in.isFunction(symbol.Def) {
		return in, symbol.Def
	}
	return s, nil
}

func (t *tree) isFunction(def *lang.Def) bool {
	declaration := t.declared[int(def.At)]
	return def.Kind.Callable() || declaration != nil && functionIn(declaration.Body) != nil
}

func (s *source) bindArguments(call *node, function string, given arguments) arguments {
	const most = 4
	bound := arguments{}
	for i, arg := range call.Args()[:min(most, len(call.Args()))] {
		if method := methodNamed(arg); method != "" {
			bound[parameterKey(function, i)] = method
		} else {
			bound[parameterKey(function, i)] = s.evaluate(arg, given, false)
		}
	}
	return bound
}

// results returns what a function returns, but for that of the functions within it.
func (t *tree) results(def *lang.Def) (found []*node) {
	declaration := t.declared[int(def.At)]
	var own *node
	if declaration != nil && !declaration.Is(sketch.Call) {
		if own = functionIn(declaration.Body); own != nil && !own.Body.Is(sketch.Block) {
			return []*node{own.Body}
		}
	}
	var last *node
	var visit func(n *node)
	visit = func(n *node) {
		switch {
		case n == nil || n.End <= int(def.At) || n.Start >= int(def.End) || n.Is(sketch.Function) && n != own:
			return
		case n.Is(sketch.Return) && n.Body != nil:
			found = append(found, n.Body)
		case n.Is(sketch.Block) && n.End == int(def.End) && n != t.root && len(n.Items) > 0:
			last = n.Items[len(n.Items)-1]
		}
		visit(n.Of)
		from, _ := slices.BinarySearchFunc(n.Items, int(def.At), func(item *node, at int) int { return item.End - at })
		for i := from; i < len(n.Items) && n.Items[i].Start < int(def.End); i++ {
			visit(n.Items[i])
		}
		visit(n.Body)
	}
	if visit(t.root); last != nil && last != declaration && (t.language == sketch.Ruby || t.language == sketch.Rust) {
		found = append(found, last)
	}
	return found
}

// methodNamed returns the HTTP method that a string or a constant such as http.MethodGet names, or "".
func methodNamed(n *node) string {
	if !n.Is(sketch.String) && !n.Is(sketch.Name) {
		return ""
	}
	method := strings.ToUpper(strings.TrimPrefix(n.Text, "Method"))
	if !listed(methodsOfHTTP, method) || n.Is(sketch.Name) && n.Of == nil && n.Text != method {
		return ""
	}
	return strings.Clone(method)
}

// methodsIn returns the methods that an expression or a list of them names.
func (s *source) methodsIn(n *node) (found []string) {
	in, list := s.value(n)
	for _, element := range list.Elements() {
		if method := methodNamed(element); method != "" {
			found = append(found, method)
		} else if _, value := in.value(element); methodNamed(value) != "" {
			found = append(found, methodNamed(value))
		}
	}
	return found
}
