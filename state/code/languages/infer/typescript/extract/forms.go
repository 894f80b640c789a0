package extract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
)

// FormsIn returns how source in a dialect writes a word.
func (e *Extractor) FormsIn(dialect string, src []byte, word string) (lang.Forms, error) {
	if !bytes.Contains(src, []byte(word)) {
		return lang.Forms{}, nil
	}
	f := formFinder{word: word, inHost: func(at uint32) (uint32, bool) { return at, true }}
	if framework := component.Of(dialect); framework != "" {
		file := component.Translate(framework, "", src)
		f.Shorthands, src, dialect, f.inHost = file.Shorthands(word), file.Code, scriptDialect(file), file.Start
	}
	tree, _, err := e.parseDialect(dialect, src)
	f.src = string(src)
	f.visit(tree.Root, nil, nil)
	return f.Forms, err
}

// scriptDialect returns the dialect of a component's translation.
func scriptDialect(file *component.File) string {
	switch file.Lang {
	case "ts", "typescript":
		return TypeScript
	case "tsx":
		return TSX
	}
	return JavaScript
}

type formFinder struct {
	lang.Forms
	src, word string
	inHost    func(uint32) (uint32, bool)
}

func (f *formFinder) text(n node) string {
	if len(n) == 0 {
		return ""
	}
	return f.src[n.Start():n.End()]
}

// at returns a node's offset in the file, if the node is the word.
func (f *formFinder) at(n node) (int, bool) {
	if f.text(n) != f.word {
		return 0, false
	}
	at, ok := f.inHost(n.Start())
	return int(at), ok
}

func (f *formFinder) visit(n, parent, grandparent node) {
	if !strings.Contains(f.text(n), f.word) {
		return
	}
	// CommonJS's imports and exports pass a name on as it is.
	passesOn := parent.Kind() == declarator && strings.HasPrefix(f.text(parent.Child(valueField)), "require(") ||
		parent.Kind() == assignment && f.text(parent.Child(leftField)) == "module.exports"
	if (n.Kind() == object || n.Kind() == objectPattern) && !passesOn {
		f.shorthands(n)
	}
	if n.Kind() != objectPattern && !passesOn {
		f.shape(n, parent, grandparent)
	}
	f.overloads(n)
	if n.Kind() == stringLiteral && f.isKey(n, parent, grandparent) {
		if at, ok := f.inHost(n.Start() + 1); ok {
			f.Keys = append(f.Keys, int(at))
		}
	}
	for child := range n.Children() {
		f.visit(child, n, parent)
	}
}

// isKey reports whether a string is the word, and has that for its type: in a type, in a constant list, or perhaps through keyof.
func (f *formFinder) isKey(n, parent, grandparent node) bool {
	return len(f.text(n)) == len(f.word)+2 &&
		(parent.Kind() == literalType || strings.HasSuffix(f.text(grandparent), "as const") || strings.Contains(f.src, "keyof "))
}

func (f *formFinder) shorthands(n node) {
	for item := range n.Children() {
		if item.Kind() == defaulted {
			item = item.Child(leftField)
		}
		if at, ok := f.at(item); ok && item.Kind() == identifier {
			f.Shorthands = append(f.Shorthands, lang.Shorthand{At: at, Start: at, End: at + len(f.word), Long: "%s: %s", Binds: n.Kind() == objectPattern})
		}
	}
}

func (f *formFinder) overloads(scope node) {
	var names []int
	overloaded := false
	for item := range scope.Children() {
		for (item.Kind() == exportStatement || item.Kind() == ambient) && last(item) != nil {
			item = last(item)
		}
		signature := item.Kind() == functionSignature || item.Kind() == methodSignature
		if at, ok := f.at(item.Child(nameField)); ok && (signature || item.Kind() == functionDeclaration || item.Kind() == method) {
			names, overloaded = append(names, at), overloaded || signature
		}
	}
	if overloaded && len(names) > 1 {
		f.Overloads = append(f.Overloads, names)
	}
}

func (f *formFinder) shape(n, parent, grandparent node) {
	var shape lang.Shape
	switch kind := parent.Kind(); {
	case kind == classDeclaration || kind == class:
		shape.Kind = lang.ClassBody
	case kind == interfaceDeclaration || kind == aliasDeclaration:
		shape.Kind = lang.NamedType
	case parent.Field() == argumentsField && (grandparent.Kind() == call || grandparent.Kind() == construct):
		shape.Kind = lang.Argument
	}
	var offsets []int
	for _, name := range f.memberNames(n) {
		shape.Members = append(shape.Members, f.text(name))
		if at, ok := f.at(name); ok {
			offsets = append(offsets, at)
		}
	}
	if shape.Kind >= lang.NamedType {
		// A stand-in counts for the members that it has from a base.
		for _, base := range f.bases(parent, extends) {
			shape.Members = append(shape.Members, "extends "+base)
		}
		shape.Standard = slices.ContainsFunc(append(f.bases(parent, extends), f.bases(parent, implements)...), f.isStandardMember)
	}
	slices.Sort(shape.Members)
	shape.Members = slices.Compact(shape.Members)
	for _, shape.At = range offsets {
		f.Shapes = append(f.Shapes, shape)
	}
}

// bases returns the names of the types in one clause of a class or an interface.
func (f *formFinder) bases(declaration node, clause treesitter.Kind) (names []string) {
	if clauses := declaration.Find(heritage); clauses != nil {
		declaration = clauses
	}
	for base := range declaration.Find(clause).Children() {
		name, _, _ := strings.Cut(f.text(base), "<")
		names = append(names, name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// isStandardMember reports whether the word is a member of a standard type that is often implemented.
func (f *formFinder) isStandardMember(base string) bool {
	var members string
	switch strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(base, "Readonly"), "Weak"), "Like") {
	case "Map", "Set":
		members = " get set has add delete clear size keys values entries forEach union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom "
	case "Promise":
		members = " then catch finally "
	case "Iterator", "IterableIterator", "AsyncIterator", "AsyncIterableIterator":
		members = " next return throw "
	case "Error":
		members = " name message stack cause "
	case "EventTarget":
		members = " addEventListener removeEventListener dispatchEvent "
	case "Storage":
		members = " getItem setItem removeItem clear key length "
	}
	return compact.Listed(members, f.word)
}

func (f *formFinder) memberNames(n node) (names []node) {
	for item := range n.Children() {
		switch kind := item.Kind(); {
		case n.Kind() == object && kind == identifier:
			names = append(names, item)
		case n.Kind() == object && kind == pair:
			names = append(names, first(item))
		case kind == method && f.text(item.Child(nameField)) == "constructor":
			for p := range item.Child(parametersField).Children() {
				if p.Find(modifier) != nil {
					names = append(names, p.Find(identifier))
				}
			}
		case kind == method || kind == methodSignature || kind == property:
			names = append(names, item.Child(nameField))
		}
	}
	return names
}
