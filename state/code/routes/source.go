package routes

import (
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/sketch"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

type node = sketch.Node

// A source is a file as one reading sees it.
type source struct {
	*reading
	*tree
}

// A tree is a parsed file, with what its names are bound to. It is immutable.
type tree struct {
	file     *view.File
	text     string
	language sketch.Language
	root     *node
	// defs has the definitions by the offsets of their names, and declared the node that is named there.
	defs     map[int]*lang.Def
	declared map[int]*node
	// outer has for each definition the index of the one around it, or -1.
	outer []int
	// bindings are by their dotted names, in the order of the file.
	bindings map[string][]*binding
	// functions has the key of each that has no name of its own.
	functions map[*node]string
	// calls and annotations are in the order of the file.
	calls, annotations []*node
}

// A binding gives a name a value between two offsets.
type binding struct {
	from, to int
	// node is an assignment, or else the parameter at position of the function with a key.
	node     *node
	function string
	position int
}

func (b *binding) value() *node {
	if b == nil || b.function != "" {
		return nil
	}
	return b.node.Body
}

func parameterKey(function string, position int) string {
	return function + "/" + strconv.Itoa(position)
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func newTree(f *view.File, text string) *tree {
	t := &tree{
		file: f, text: text, language: sketch.LanguageOf(f.Path), root: &node{},
		defs: map[int]*lang.Def{}, declared: map[int]*node{}, bindings: map[string][]*binding{}, functions: map[*node]string{},
	}
	if t.language == sketch.None {
		return t
	}
	for i := 0; f.IsCode() && text != "" && i < len(f.Facts.Defs); i++ {
		at, outer := int(f.Facts.Defs[i].At), i-1
		for outer >= 0 && f.Facts.Defs[outer].End < f.Facts.Defs[i].End {
			outer = t.outer[outer]
		}
		t.outer = append(t.outer, outer)
		if t.defs[at] = &f.Facts.Defs[i]; at > 0 && text[at-1] == '$' {
			t.defs[at-1] = t.defs[at]
		}
	}
	t.root = sketch.Parse(t.language, codeOf(f.Path, text))
	t.bind(t.root, t.root)
	slices.SortStableFunc(t.calls, func(a, b *node) int { return a.At - b.At })
	return t
}

// codeOf returns a template with blanks for all but its code, and any other file as it is.
func codeOf(file, text string) string {
	syntax := lexer.ForTemplate(file)
	if syntax == nil || !syntax.IsMarkup {
		return text
	}
	code := []byte(text)
	syntax.Scan([]byte(text), func(span lexer.Span) {
		if span.Kind != lexer.Markup && span.Kind != lexer.Comment {
			return
		}
		for i := span.Start; i < span.End; i++ {
			code[i] = '\n'
		}
	})
	return strings.NewReplacer("<%=", "\n\n\n", "<%", "\n\n", "-%>", "\n\n\n", "%>", "\n\n").Replace(string(code))
}

// bind notes what is declared in a node, whose innermost block is scope.
func (t *tree) bind(n, scope *node) {
	if n == nil {
		return
	}
	switch def := t.defs[n.At]; n.Kind {
	case sketch.Block:
		scope = n
	case sketch.Annotation:
		t.annotations = append(t.annotations, n)
	case sketch.Function:
		if t.functions[n] == "" {
			t.functions[n] = t.key(n)
		}
		t.bindParameters(n, t.functions[n], n.Start, n.End)
	case sketch.Call:
		switch {
		case def != nil && n.Of.Is(sketch.Name) && def.Kind.Callable():
			t.declared[n.At] = n
			t.bindParameters(n, lang.ID(t.file.Path, def.Qualified), int(def.Start), int(def.End))
		case n.Name() == "let" && n.Body != nil && n.Arg(0).Is(sketch.String): // RSpec's
			t.add(n.Arg(0).Text, &binding{from: scope.Start, to: scope.End, node: &node{Start: n.Start, End: n.End, Body: n.Body.Arg(-1)}})
		default:
			t.calls = append(t.calls, n)
		}
	case sketch.Assign, sketch.Pair:
		if def != nil {
			t.declared[int(def.At)] = n
		}
		if f := functionIn(n.Body); f != nil && def != nil {
			t.functions[f] = lang.ID(t.file.Path, def.Qualified)
		}
		if name := n.Of.Dotted(); n.Kind == sketch.Assign && name != "" && n.Text != "+=" {
			from, to := t.scopeOf(n, scope)
			t.add(name, &binding{from: from, to: to, node: n})
		}
	}
	t.bind(n.Of, scope)
	for _, item := range n.Items {
		t.bind(item, scope)
	}
	t.bind(n.Body, scope)
}

// functionIn returns a function, or the one that a call wraps.
func functionIn(n *node) *node {
	if n.Is(sketch.Call) {
		n = n.Arg(0)
	}
	if n.Is(sketch.Function) {
		return n
	}
	return nil
}

func (t *tree) add(name string, b *binding) { t.bindings[name] = append(t.bindings[name], b) }

func (t *tree) scopeOf(assignment, block *node) (from, to int) {
	isMember := assignment.Of.Of != nil || strings.HasPrefix(assignment.Of.Text, "@")
	if !isMember && t.language == sketch.Script && assignment.Text == "" && t.defs[assignment.At] == nil {
		return 0, len(t.text)
	}
	if !isMember && t.language != sketch.Python && t.language != sketch.PHP {
		return block.Start, block.End
	}
	if def := t.around(assignment.Start, func(k lang.Kind) bool { return k.IsType() || !isMember && k.Callable() }); def != nil {
		return int(def.Start), int(def.End)
	}
	return 0, len(t.text)
}

// around returns the innermost definition at an offset that is of some kinds, or nil.
func (t *tree) around(at int, fits func(lang.Kind) bool) *lang.Def {
	if len(t.defs) == 0 {
		return nil
	}
	defs := t.file.Facts.Defs
	for i := sort.Search(len(defs), func(i int) bool { return int(defs[i].Start) > at }) - 1; i >= 0; i = t.outer[i] {
		if at < int(defs[i].End) && fits(defs[i].Kind) {
			return &defs[i]
		}
	}
	return nil
}

func (t *tree) bindParameters(function *node, key string, from, to int) {
	position := 0
	for _, parameter := range function.Items {
		head, _, _ := strings.Cut(t.code(parameter), "=")
		words := strings.FieldsFunc(head, func(r rune) bool { return r < 0x80 && !scan.IsWordByte(byte(r)) && r != '$' })
		if words = slices.DeleteFunc(words, func(w string) bool { return listed(" mut self cls private public readonly val ", w) }); len(words) == 0 {
			continue
		}
		switch {
		case parameter.Is(sketch.Block) || parameter.Is(sketch.List): // which is taken apart
		case t.language == sketch.Java || t.language == sketch.CSharp || t.language == sketch.PHP:
			words = words[len(words)-1:]
		default:
			words = words[:1]
		}
		for _, name := range words {
			t.add(name, &binding{from, to, parameter, key, position})
		}
		position++
	}
}

// lookup returns the binding of a name where it is used: of those in the innermost scope, the
// last one before it in the same function, or else the first.
func (t *tree) lookup(n *node) (found *binding) {
	const most = 256 // of one name, around the use
	name := n.Dotted()
	all := t.bindings[name]
	if owner, member, _ := strings.Cut(name, "."); all == nil && listed(" self this $this static cls ", owner) {
		all = slices.DeleteFunc(slices.Concat(t.bindings[member], t.bindings["$"+member]), func(b *binding) bool { return t.defs[b.node.At] == nil })
	}
	next := sort.Search(len(all), func(i int) bool { return all[i].node.Start > n.Start })
	for _, b := range slices.Concat(all[:min(1, max(0, next-most))], all[max(0, next-most):min(len(all), next+most)]) {
		switch before := b.node.End <= n.Start; {
		case n.Start < b.from || n.Start >= b.to || !before && b.node.Start <= n.Start && b.node.At != n.At:
		case found == nil || b.from > found.from && (before || b.node.At == n.At):
			found = b
		case t.language == sketch.Python && b.from == 0 && b.node.Start > 0 && t.text[b.node.Start-1] == ' ': // under some condition
		case b.from == found.from && before && t.around(b.node.Start, lang.Kind.Callable) == t.around(n.Start, lang.Kind.Callable):
			found = b
		}
	}
	return found
}

// key returns one for a node, which no other has.
func (t *tree) key(n *node) string {
	return t.file.Path + "@" + strconv.Itoa(n.At) + "-" + strconv.Itoa(n.End)
}

func (t *tree) code(n *node) string {
	if n == nil || n.End < n.Start {
		return ""
	}
	return t.text[n.Start:n.End]
}

func (t *tree) symbol(def *lang.Def) view.Symbol { return view.Symbol{File: t.file, Def: def} }

// header returns a definition's code from its name up to its body.
func (t *tree) header(def *lang.Def) string {
	const longest = 600
	code := t.text[min(int(def.At), len(t.text)):min(len(t.text), int(def.At)+longest, int(max(def.At, def.End)))]
	if t.language == sketch.Ruby || t.language == sketch.Python && !def.Kind.Callable() {
		return code[:scan.Line(code)]
	}
	return code[:scan.Until(code, 0, "{")]
}

// callsIn returns the calls between two offsets.
func (t *tree) callsIn(start, end int) []*node {
	at := func(offset int) int {
		return sort.Search(len(t.calls), func(i int) bool { return t.calls[i].At >= offset })
	}
	return t.calls[at(start):at(max(start, end))]
}

// annotationsOf returns the calls and names that a definition is annotated with.
func (t *tree) annotationsOf(def *lang.Def) (bodies []*node) {
	if def == nil {
		return nil
	}
	i := sort.Search(len(t.annotations), func(i int) bool { return t.annotations[i].End > int(def.Start) })
	for ; i < len(t.annotations) && t.annotations[i].Start < int(def.At); i++ {
		bodies = append(bodies, t.annotations[i].Body)
	}
	return bodies
}

// annotation returns the first of a definition's that has one of some names.
func (t *tree) annotation(def *lang.Def, names string) *node {
	for _, a := range t.annotationsOf(def) {
		if listed(names, a.Name()) {
			return a
		}
	}
	return nil
}

// definitions returns those of some kinds.
func (t *tree) definitions(fits func(lang.Kind) bool) (defs []*lang.Def) {
	for i := 0; len(t.defs) > 0 && i < len(t.file.Facts.Defs); i++ {
		if def := &t.file.Facts.Defs[i]; fits(def.Kind) {
			defs = append(defs, def)
		}
	}
	return defs
}

// ownerOf returns the type whose source has a definition, or nil.
func (t *tree) ownerOf(def *lang.Def) *lang.Def {
	return t.around(int(def.Start), lang.Kind.IsType)
}

// bases returns the types of the checkout that a type's header names, or that Ruby includes in it.
func (s *source) bases(def *lang.Def) (bases []view.Symbol) {
	spans := [][2]int{{int(def.At) + len(def.Name), int(def.At) + len(s.header(def))}}
	for _, call := range s.callsIn(int(def.At), int(def.End)) {
		if s.language == sketch.Ruby && call.Name() == "include" {
			spans = append(spans, [2]int{call.Start, call.End})
		}
	}
	for _, span := range spans {
		for at := span[0]; at < span[1]; at++ {
			n := scan.Word(s.text[at:span[1]], "")
			if n > 0 && s.text[at]-'A' < 26 && !strings.HasPrefix(s.text[at+n:], "::") && !strings.ContainsAny(s.text[span[0]:at], "[") {
				if base := s.linked(at); base.Def != nil && base.Def != def && s.open(base.File) != nil && base.Def.Kind.IsType() {
					bases = append(bases, base)
				}
			}
			at += n
		}
	}
	return bases
}

// lineage returns a type and its bases, nearest first.
func (s *source) lineage(class view.Symbol) []view.Symbol {
	const most = 24
	all := []view.Symbol{class}
	for i := 0; i < len(all) && i < most; i++ {
		for _, base := range s.open(all[i].File).bases(all[i].Def) {
			if !slices.Contains(all, base) {
				all = append(all, base)
			}
		}
	}
	return all
}

// member returns the method that a class has or inherits, if the checkout defines it.
func (s *source) member(class view.Symbol, name string) view.Symbol {
	own := func(class view.Symbol) view.Symbol {
		return view.Symbol{File: class.File, Def: s.open(class.File).file.Facts.Def(class.Def.Qualified + "." + name)}
	}
	if class.Def == nil {
		return view.Symbol{}
	}
	if found := own(class); found.Def != nil {
		return found
	}
	for _, base := range s.lineage(class)[1:] {
		if found := own(base); found.Def != nil {
			return found
		}
	}
	return view.Symbol{}
}

func (t *tree) isComponent() bool { return listed(" .vue .svelte .astro ", path.Ext(t.file.Path)) }
