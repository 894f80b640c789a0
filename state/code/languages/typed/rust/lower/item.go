package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

func isItem(n node) bool { return n.Kind() >= treesitter.FirstOwn && n.Kind() < endOfItems }

// statements lowers the children of a file, a block or a body, and returns the value of the last.
func (l *lowerer) statements(list node) (value id) {
	type attributed struct {
		node
		attributes
	}
	var all []attributed
	l.each(list, func(n node, a attributes) { all = append(all, attributed{n, a}) })
	// Functions need the associated types, and of variants the first is the one that is followed.
	turn := func(s attributed) int {
		switch {
		case s.inactive && isItem(s.node):
			return 2
		case s.Kind() == kAlias:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b attributed) int { return turn(a) - turn(b) })
	for _, s := range all {
		switch {
		case isItem(s.node):
			l.item(s.node, s.attributes)
		case s.Kind() == treesitter.Error:
			l.salvage(s.node)
		case s.Kind() == kStatement && l.Source[s.End()-1] == ';':
			l.expr(s.Nth(0))
			value = 0
		case s.inactive:
			l.expr(s.node)
		default:
			value = l.expr(s.node)
		}
	}
	return value
}

// salvage lowers what is whole within a syntax error. A loose name there could be anything.
func (l *lowerer) salvage(n node) {
	for part := range n.Children() {
		if isItem(part) {
			l.item(part, attributes{})
		} else if len(part) > 1 {
			l.expr(part)
		}
	}
}

func (l *lowerer) decl(n node, a attributes, kind lang.Kind) ir.Decl {
	d := ir.Decl{Name: l.word(n.Child(fName)), Node: n, From: a.first, Kind: kind}
	if a.conditional {
		d.Flags = ir.Conditional
	}
	return d
}

func (l *lowerer) item(n node, a attributes) {
	if l.inRule {
		return
	}
	switch n.Kind() {
	case kFunction:
		l.function(n, a)
	case kStruct, kEnum:
		l.data(n, a)
	case kTrait:
		l.trait(n, a)
	case kImpl:
		l.impl(n, a)
	case kMod:
		l.module(n, a)
	case kForeignMod:
		l.statements(n.Child(fBody))
	case kAlias:
		l.alias(n, a)
	case kConstant:
		l.constant(n, a)
	case kUse:
		l.use(n.Child(fValue), prefix{module: ir.Outer}, "")
	case kExternCrate:
		l.externCrate(n)
	case kMacroRules:
		l.macroRules(n, a)
	}
}

func (l *lowerer) constant(n node, a attributes) {
	d := l.decl(n, a, lang.Const)
	if strings.Contains(l.Source[n.Start():max(n.Start(), d.Name.At)], "static") {
		d.Kind = lang.Var
	}
	if d.Name.Text == "_" {
		d.Name = ir.Word{}
	}
	d.Flags |= l.owner.flags & (ir.Virtual | ir.Overrides)
	l.BeginVariable(d)
	l.Result(l.typ(n.Child(fType)))
	l.Return(l.body(n.Child(fValue)))
	l.End()
}

// body lowers the code of an item, within which other items are no members.
func (l *lowerer) body(n node) id {
	outer := l.owner
	l.owner.node, l.owner.flags = 0, 0
	value := l.expr(n)
	l.owner = outer
	return value
}

func (l *lowerer) alias(n node, a attributes) {
	d := l.decl(n, a, lang.Type)
	d.Flags |= l.owner.flags & (ir.Virtual | ir.Overrides)
	alias := l.BeginAlias(d)
	l.generics(n)
	l.bases(n.Child(fBounds))
	if t := n.Child(fType); t != nil {
		l.Result(l.typ(t))
	}
	l.End()
	if l.owner.node != 0 && l.owner.flags&ir.Overrides != 0 && n.Child(fGenerics) == nil {
		l.owner.associated[d.Name.Text] = alias
	}
}

func (l *lowerer) bases(bounds node) {
	for _, base := range l.types(bounds) {
		if base != 0 {
			l.Base(base)
		}
	}
}

func (l *lowerer) trait(n node, a attributes) {
	d := l.decl(n, a, lang.Interface)
	d.Flags |= ir.Abstract
	trait := l.BeginType(d)
	l.generics(n)
	l.bases(n.Child(fBounds))
	for predicate := range n.Find(kWhere).Children() {
		if l.Text(predicate.Child(fLeft)) == "Self" {
			l.bases(predicate.Child(fBounds))
		}
	}
	l.members(n, owner{node: trait, flags: ir.Virtual})
}

func (l *lowerer) impl(n node, a attributes) {
	o := owner{node: l.BeginExtension(n), flags: ir.Inherent, associated: map[string]id{}}
	l.generics(n)
	target, trait := n.Child(fType), n.Child(fTrait)
	l.Extends(l.typ(target), cmp.Or(l.word(lastName(target)).Text, l.word(lastName(trait)).Text))
	if trait != nil {
		o.flags = ir.Overrides
		if base := l.typ(trait); base != 0 {
			l.Base(base)
		}
		if !hasMacro(n.Child(fBody)) && !strings.Contains(l.Source[n.Start():trait.Start()], "!") && (a.first == nil || a.conditional) {
			l.Concrete(trait.Start())
		}
	}
	if a.conditional {
		o.flags |= ir.Conditional
	}
	l.members(n, o)
}

// hasMacro reports whether a macro may write some of the items in a body.
func hasMacro(body node) bool { return body.Find(kMacro) != nil || body.Find(kStatement) != nil }

// members lowers and ends the body of a trait or an impl.
func (l *lowerer) members(n node, o owner) {
	l.Body()
	o, l.owner = l.owner, o
	l.statements(n.Child(fBody))
	l.owner = o
	l.End()
}

func (l *lowerer) function(n node, a attributes) {
	d, parameters := l.decl(n, a, lang.Function), n.Child(fParameters)
	isSelf := func(p node) bool { return p.Kind() == kSelfParameter || p.Child(fPattern).Kind() == kSelf }
	hasSelf := slices.ContainsFunc(slices.Collect(parameters.Children()), isSelf)
	switch d.Flags |= l.owner.flags; {
	case l.owner.node != 0:
		if d.Kind = lang.Method; !hasSelf {
			d.Flags |= ir.IsStatic
		}
	case a.test:
		d.Flags |= ir.Test
	case d.Name.Text == "main" && l.Depth() == 1:
		d.Flags |= ir.Program
	case !l.prelude && !strings.HasPrefix(l.Text(n), "pub"):
		d.Flags |= ir.FileLocal
	}
	if decl := l.BeginFunction(d); l.owner.flags&ir.Virtual != 0 && n.Child(fBody) == nil && !a.conditional {
		l.Require(decl)
	}
	if l.inMacro || slices.ContainsFunc(slices.Collect(parameters.Children()), func(p node) bool { return p.Kind() == kAttribute || l.Text(p) == "..." }) {
		l.Takes(arity.Takes(arity.Rest)) // a macro or a build may give it others
	}
	l.generics(n)
	for p := range parameters.Children() {
		switch {
		case p.Kind() == kSelfParameter:
			l.Parameter("self", l.Self(), ir.Receiver)
		case isSelf(p):
			l.Parameter("self", l.typ(p.Child(fType)), ir.Receiver)
		case p.Kind() == kParameter:
			l.inParameters = true
			t := l.typ(p.Child(fType))
			l.inParameters = false
			l.pattern(p.Child(fPattern), l.Parameter("", t, 0))
		}
	}
	if l.owner.node != 0 && !hasSelf {
		l.InheritGenerics()
	}
	result := l.Path(tupleType)
	if t := n.Child(fResult); t != nil {
		result = cmp.Or(l.typ(t), l.Inferred())
	}
	if strings.Contains(l.Text(n.Find(kModifiers)), "async") {
		result = l.future(result)
	}
	l.Result(result)
	l.Return(l.body(n.Child(fBody)))
	l.End()
}

func (l *lowerer) future(output id) id {
	return l.Apply(l.Path(futureType), l.Named(ir.Label, "Output", output))
}
