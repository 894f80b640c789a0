package extract

import "github.com/roost/roost/state/code/languages/infer/python/ir"

func (w *walker) match(n node) {
	subject := n.Child(fSubject)
	value := w.value(subject)
	for other := range n.Children() {
		if other.Field() == fSubject && other.Start() != subject.Start() {
			w.value(other)
			subject, value = nil, 0 // the subject is a tuple
		}
	}
	w.alternatives(n.Child(fBody), kCase, func(clause node) {
		for part := range clause.Children() {
			switch part.Kind() {
			case kBlock:
				w.statements(part)
			case kIfClause:
				w.operands(part, ir.Inspect)
				w.assume(part.Nth(0), true)
			default:
				matched := w.pattern(part, value)
				if v := w.bound(w.text(subject)); v != nil && w.Node(matched).Op == ir.Narrow {
					w.set(v, matched)
				}
			}
		}
	}, nothing)
}

// pattern walks a pattern that is matched against subject, and returns the subject
// as the pattern narrows it.
func (w *walker) pattern(n node, subject ir.ID) ir.ID {
	switch n.Kind() {
	case kIdentifier:
		w.assignName(w.scope, n, assignment{value: subject})
	case kPath:
		if n.Nth(1) == nil {
			return w.pattern(n.Nth(0), subject)
		}
		w.path(n)
	case kAs:
		subject = w.pattern(n.Nth(0), subject)
		w.pattern(n.Nth(1), subject)
	case kClassPattern:
		subject = w.Add(ir.Narrow, subject, w.path(n.Nth(0)))
		for argument := range n.Children() {
			if keyword := argument.Find(kKeywordPattern); keyword != nil {
				w.pattern(keyword.Nth(1), w.attribute(subject, keyword.Nth(0), ir.Load))
			} else if argument.Kind() != kPath {
				w.pattern(argument, 0)
			}
		}
	case kKeywordPattern:
		w.pattern(n.Nth(1), 0)
	case kTuple, kList, kSplat:
		for part := range n.Children() {
			w.pattern(part, 0)
		}
	default:
		if n.Nth(1) == nil && n.Nth(0) != nil {
			return w.pattern(n.Nth(0), subject)
		}
		for part := range n.Children() {
			w.pattern(part, 0)
		}
	}
	return subject
}

// path walks a dotted name in a pattern.
func (w *walker) path(n node) ir.ID {
	var id ir.ID
	for name := range n.Children() {
		if name.Start() == n.Start() {
			id = w.use(w.text(name), name.Start(), ir.Name)
		} else {
			id = w.attribute(id, name, ir.Name)
		}
	}
	return id
}
