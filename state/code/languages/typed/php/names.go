package php

import (
	"cmp"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// An alias is a name that a use declaration gives. Its sort is the keyword, which a class lacks.
type alias struct {
	sort treesitter.Kind
	name string
}

const classSort = treesitter.Dropped

func dotted(name string) string { return strings.ReplaceAll(strings.TrimPrefix(name, `\`), `\`, ".") }

func (l *lowerer) namespaceDefinition(n node) {
	if l.Depth() > l.global+1 { // only broken code has one within a declaration
		return
	}
	l.EndTo(l.global)
	l.namespace, l.aliases = dotted(l.Word(n.Child(nameField)).Text), map[alias]string{}
	l.BeginNamespace(l.namespace)
	l.lower(n.Child(bodyField))
}

func (l *lowerer) useDeclaration(n node) {
	prefix := dotted(l.Word(n.Find(namespaceName)).Text)
	for clause := range n.Descendants() {
		if clause.Kind() != useClause {
			continue
		}
		name := clause.Find(qualifiedName)
		if name == nil {
			name = clause.Find(plainName)
		}
		full := ir.Join(prefix, dotted(l.Word(name).Text))
		sort := cmp.Or(clause.Child(typeField).Kind(), n.Child(typeField).Kind())
		l.aliases[alias{sort, cmp.Or(l.Word(clause.Child(aliasField)).Text, ir.Last(full))}] = full
		word, target := wordAt(name, full), l.Path(full)
		l.Site(word, target, ir.Names)
		l.Imports = append(l.Imports, compact.Site{At: word.At, Node: target})
	}
}

// wordAt returns the end of a full name, at the place where n spells it or its alias.
func wordAt(n node, full string) ir.Word {
	if last := n.Find(plainName); last != nil {
		n = last
	}
	return ir.Word{Text: ir.Last(full), At: n.Start()}
}

// fullName returns what a name means in this namespace. It is "" for a function or a
// constant that may be the namespace's or else a global one.
func (l *lowerer) fullName(name string, sort treesitter.Kind) string {
	first, rest, qualified := strings.Cut(name, `\`)
	switch {
	case first == "":
		return dotted(rest)
	case qualified && strings.EqualFold(first, "namespace"):
		return ir.Join(l.namespace, dotted(rest))
	case qualified:
		return ir.Join(cmp.Or(l.aliases[alias{classSort, first}], ir.Join(l.namespace, first)), dotted(rest))
	case sort == classSort:
		return cmp.Or(l.aliases[alias{sort, name}], ir.Join(l.namespace, name))
	}
	return l.aliases[alias{sort, name}]
}

// free returns the function or constant that n names, and the word to link it by.
func (l *lowerer) free(n node, sort treesitter.Kind) (id, ir.Word) {
	word := l.Word(n)
	if full := l.fullName(word.Text, sort); full != "" {
		return l.Path(full), wordAt(n, full)
	}
	return l.Select(ir.Outer, word.Text), word
}

const builtinTypes = " array bool callable false float int iterable mixed never null object resource string true void "

// classNamed returns an instance of a class, and its full name unless a keyword stands for it.
func (l *lowerer) classNamed(name string) (id, string) {
	switch lower := strings.ToLower(name); {
	case lower == "self":
		return l.This(), ""
	case lower == "static" || name == "$this":
		return l.Self(), ""
	case lower == "parent" && l.class.parent != 0:
		return l.Add(ir.Super, l.class.parent, l.This()), ""
	case name == "" || lower == "parent" || compact.Listed(builtinTypes, lower):
		return 0, ""
	}
	full := l.fullName(name, classSort)
	return l.Path(full), full
}

func isName(n node) bool { return n.Kind() == plainName || n.Kind() == qualifiedName }

// typ returns an instance of the type that n spells, or what any other expression gives.
func (l *lowerer) typ(n node) id {
	switch n.Kind() {
	case plainName, qualifiedName, namedType, primitiveType:
		t, full := l.classNamed(l.Word(n).Text)
		l.Site(wordAt(n, full), t, ir.Names)
		return t
	case compoundType:
		var members []id
		for member := range n.Children() {
			if t := l.typ(member); t != 0 {
				members = append(members, t)
			}
		}
		if len(members) > 1 {
			return l.Guess(l.Either(members...))
		}
		return l.Either(members...)
	}
	return l.lower(n)
}

// documented returns the type that the comment above n gives with a tag, and for a
// parameter with its name.
func (l *lowerer) documented(n node, tag, name string) id {
	for line := range strings.Lines(l.Source[compact.CommentStart(l.Source, n.Start()):n.Start()]) {
		_, rest, _ := strings.Cut(line, tag)
		words := strings.Fields(rest)
		if len(words) == 0 || name != "" && (len(words) < 2 || words[1] != name) {
			continue
		}
		for member := range strings.SplitSeq(strings.TrimPrefix(words[0], "?"), "|") {
			member, isArray := strings.CutSuffix(member, "[]")
			member, _, _ = strings.Cut(member, "<")
			if t, _ := l.classNamed(member); t != 0 && isArray {
				return l.Guess(l.Apply(l.Primitive("array"), t))
			} else if t != 0 {
				return l.Guess(t)
			}
		}
	}
	return 0
}

// includedPath returns the path that an expression spells, with "." for the file's folder.
func (l *lowerer) includedPath(n node) (string, bool) {
	switch n.Kind() {
	case text:
		return l.Word(n.Nth(0)).Text, n.Nth(0).Kind() == textContent && n.Nth(1) == nil
	case wrapper, argument:
		return l.includedPath(n.Nth(0))
	case plainName:
		if l.Text(n) == "__FILE__" {
			return "./file", true
		}
		return ".", l.Text(n) == "__DIR__"
	case binary:
		left, ok := l.includedPath(n.Child(leftField))
		right, also := l.includedPath(n.Child(rightField))
		return left + right, ok && also && n.Find(dotToken) != nil
	case functionCall:
		args := n.Find(arguments)
		inner, ok := l.includedPath(args.Nth(0))
		return "./" + path.Join(inner, ".."), ok && args.Nth(1) == nil && dotted(l.Text(n.Child(functionField))) == "dirname"
	}
	return "", false
}
