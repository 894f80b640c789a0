package kotlin

import "github.com/roost/roost/state/code/engine/typed/ir"

func isType(n node) bool { return n.Kind() >= userType && n.Kind() <= functionType }

// typeAfter returns the first type among the children of n that starts at or after an offset.
func typeAfter(n node, at uint32) node {
	for child := range n.Children() {
		if isType(child) && child.Start() >= at {
			return child
		}
	}
	return nil
}

// typeIn lowers the first type among the children of n.
func (l *lowerer) typeIn(n node) id { return l.typ(typeAfter(n, 0)) }

// typ returns an instance of a type. That it may be null makes no difference to its members.
func (l *lowerer) typ(n node) id {
	switch n.Kind() {
	case wrappedType:
		return l.typeIn(n)
	case functionType:
		list := n.Find(parameters)
		kids := []id{l.typ(typeAfter(n, list.End()))}
		for p := range list.Children() {
			if isType(p) {
				kids = append(kids, l.typ(p))
			} else {
				kids = append(kids, l.typeIn(p))
			}
		}
		if receiver := typeAfter(n, 0); receiver != nil && receiver.Start() < list.Start() {
			return l.Add(ir.Receiving, l.Add(ir.Func, kids...), l.typ(receiver))
		}
		return l.Add(ir.Func, kids...)
	case userType:
		t := ir.Bare
		for part := range n.Children() {
			if part.Kind() == identifier && t == ir.Bare {
				t = l.Type(t, l.word(part))
			} else if part.Kind() == identifier {
				t = l.Type(l.Static(t), l.word(part))
			} else if part.Kind() == typeArguments && t != ir.Bare {
				t = l.Apply(t, l.typeArguments(part)...)
			}
		}
		if t != ir.Bare {
			return t
		}
	}
	return 0
}

func (l *lowerer) typeArguments(n node) (types []id) {
	for projection := range n.Children() {
		types = append(types, l.typeIn(projection))
	}
	return types
}

func (l *lowerer) typeParameters(n node) {
	for p := range n.Find(typeParameters).Children() {
		l.TypeParameter(l.word(p.Find(identifier)).Text)
	}
	for _, list := range []node{n.Find(typeParameters), n.Find(constraints)} {
		for p := range list.Children() {
			if bound := l.typeIn(p); bound != 0 {
				l.Bound(l.word(p.Find(identifier)).Text, bound)
			}
		}
	}
}

func (l *lowerer) builtin(name string) id { return l.Path("kotlin." + name) }
