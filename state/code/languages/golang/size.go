package golang

import (
	"go/ast"
)

// A size estimates how many nodes go/types visits when it walks a type as a tree.
//
// Types share their parts, so forty lines can declare one whose tree has 2^40 nodes, and
// go/types can be neither told to skip such a walk nor interrupted in it. Sizes are therefore
// measured on the syntax first, by [nestedSizes] and [spelledSizes], and the syntax is changed
// where a limit is passed. Real code stays far below the limits.
type size struct {
	nodes int
	// params counts the nodes that are each type parameter. Later parameters share the counts.
	params [4]int
	// depth is the number of named types that lie one within another.
	depth int
	// bytes is the length of a string constant.
	bytes int
}

var leaf = size{nodes: 1}

// plus returns s with n copies of t added.
func (s size) plus(n int, t size) size {
	if n > 0 {
		s.nodes, s.depth = s.nodes+n*t.nodes, max(s.depth, t.depth)
		for i := range s.params {
			s.params[i] += n * t.params[i]
		}
	}
	return s
}

func larger(a, b size) size {
	if b.nodes > a.nodes || b.bytes > a.bytes {
		return b
	}
	return a
}

// instantiate returns the size of a generic type whose parameters are replaced by n
// arguments. It asks for the size of those arguments only that the type uses.
func (s size) instantiate(n int, argument func(i int) size) size {
	var replaced size
	for i := range n {
		if uses := s.params[i%len(s.params)]; uses > 0 {
			replaced = replaced.plus(uses, argument(i))
		}
	}
	replaced.nodes, replaced.depth = replaced.nodes+s.nodes, replaced.depth+s.depth
	return replaced
}

// A sizeTable is one kind of size of the names that a declaration can see.
type sizeTable struct {
	*packageSizes
	file   *fileImports
	locals map[string]size
	// isNested tells the table of [nestedSizes] from that of [spelledSizes].
	isNested bool
}

func (t *sizeTable) kind(p *packageSizes) map[string]size {
	if t.isNested {
		return p.nested
	}
	return p.spelled
}

// compute measures a top-level declaration, in a scope of its own.
func (t *sizeTable) compute(d topLevel) size {
	if t.isNested {
		return t.nestedIn(d).declaration(d.node)
	}
	return t.spelledIn(d).topLevel(d)
}

func (t *sizeTable) lookup(name string) size {
	if s, ok := t.locals[name]; ok {
		return s
	}
	known := t.kind(t.packageSizes)
	if s, ok := known[name]; ok {
		return s
	}
	if d, ok := t.declarations[name]; ok {
		known[name] = leaf // which is the answer within a cycle
		s := t.compute(d)
		if s != leaf {
			known[name] = s
		}
		return s
	}
	s := leaf
	for _, pkg := range t.file.dotted {
		s = larger(s, t.kind(pkg)[name])
	}
	return s
}

// qualified returns the size of pkg.Name, or false if the selector names no import.
func (t *sizeTable) qualified(e *ast.SelectorExpr) (size, bool) {
	if x, ok := e.X.(*ast.Ident); ok && t.file.named[x.Name] != nil {
		return larger(leaf, t.kind(t.file.named[x.Name])[e.Sel.Name]), true
	}
	return leaf, false
}

// declareLocal gives a name a size for the rest of the declaration. Blocks are not told
// apart, so a name keeps the largest size that it has had.
func (t *sizeTable) declareLocal(name string, s size) {
	if t.locals == nil {
		t.locals = map[string]size{}
	}
	t.locals[name] = larger(s, t.locals[name])
}

func (t *sizeTable) declareParameters(names []string) {
	for i, name := range names {
		s := leaf
		s.params[i%len(s.params)] = 1
		t.declareLocal(name, s)
	}
}

func parameterNames(list *ast.FieldList) (names []string) {
	if list != nil {
		for _, field := range list.List {
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// indexed splits G[A, B] into G and pointers to its arguments.
func indexed(e ast.Expr) (generic ast.Expr, arguments []*ast.Expr) {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X, []*ast.Expr{&e.Index}
	case *ast.IndexListExpr:
		for i := range e.Indices {
			arguments = append(arguments, &e.Indices[i])
		}
		return e.X, arguments
	}
	return e, nil
}

// instanceOf is indexed for a type that may also be a pointer.
func instanceOf(typ ast.Expr) (generic ast.Expr, arguments []*ast.Expr) {
	if star, ok := ast.Unparen(typ).(*ast.StarExpr); ok {
		typ = star.X
	}
	return indexed(ast.Unparen(typ))
}

// typeArguments returns the names A and B of a receiver such as *G[A, B].
func typeArguments(receiver ast.Expr) (names []string) {
	_, arguments := instanceOf(receiver)
	for _, argument := range arguments {
		if name, ok := (*argument).(*ast.Ident); ok {
			names = append(names, name.Name)
		}
	}
	return names
}
