package lower

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

const (
	primitives = " bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize "
	// markers are the traits that say nothing of what a value can do.
	markers = " Send Sync Sized Unpin Copy Clone Debug UnwindSafe RefUnwindSafe "
)

// typ returns an instance of a type.
func (l *lowerer) typ(n node) id {
	switch n.Kind() {
	case kName, kScoped, kGeneric, kSelf, kSuper, kCrate:
		return l.qualifier(n, ir.Outer)
	case kPrimitive:
		return l.Primitive(l.Text(n))
	case kPointer:
		return l.typ(n.Child(fType))
	case kWrapped:
		return l.typ(n.Nth(0))
	case kQualified:
		l.typ(n.Child(fAlias))
		return l.typ(n.Child(fType))
	case kSliceType:
		l.expr(n.Nth(1))
		return l.Apply(l.Path(sliceType), l.typ(n.Child(fType)))
	case kTupleType:
		if n.Nth(0) != nil && n.Nth(1) == nil {
			return l.typ(n.Nth(0))
		}
		return l.Apply(l.Path(tupleType), l.types(n)...)
	case kFunctionType:
		return l.Add(ir.Func, append([]id{l.typ(n.Child(fResult))}, l.types(n.Child(fParameters))...)...)
	case kParameter:
		return l.typ(n.Child(fType))
	case kBinding:
		return l.Named(ir.Label, l.word(n.Child(fName)).Text, l.typ(n.Child(fType)))
	case kOpaque, kDynamic, kBounded:
		return l.opaque(n)
	case kMacro:
		l.macro(n)
	}
	return 0
}

func (l *lowerer) types(list node) (types []id) {
	for n := range list.Children() {
		types = append(types, l.typ(n))
	}
	return types
}

// opaque returns a type that is known only by its traits.
func (l *lowerer) opaque(n node) id {
	var traits []node
	isImpl := false
	var gather func(n node)
	gather = func(n node) {
		switch n.Kind() {
		case kOpaque, kDynamic:
			isImpl = isImpl || n.Kind() == kOpaque
			gather(n.Child(fTrait))
		case kBounded:
			for part := range n.Children() {
				gather(part)
			}
		default:
			traits = append(traits, n)
		}
	}
	gather(n)
	var bounds []id
	var main id
	for _, trait := range traits {
		if bounds = append(bounds, l.typ(trait)); main == 0 && !compact.Listed(markers, l.Text(lastName(trait))) {
			main = bounds[len(bounds)-1]
		}
	}
	if !isImpl || !l.inParameters || len(bounds) == 1 && l.Node(main).Op == ir.Func {
		return main
	}
	parameter := l.TypeParameter("impl")
	for _, bound := range bounds {
		l.Bound("impl", bound)
	}
	return parameter
}

// qualifier returns the type or module that a path names, from a module or [ir.Outer].
func (l *lowerer) qualifier(n node, from id) id {
	if steps := supers(n); steps >= 0 {
		return l.above(steps)
	}
	var args []id
	if n.Kind() == kGeneric {
		args, n = l.types(n.Child(fTypeArguments)), n.Nth(0)
	}
	name := l.word(lastName(n))
	switch bare := n.Kind() == kName && from == ir.Outer; {
	case n.Kind() == kCrate || l.Text(n) == "$crate":
		return l.File("crate")
	case n.Kind() != kName && n.Kind() != kScoped:
		return l.typ(n)
	case bare && name.Text == "_":
		return l.hole
	case bare && name.Text == "Self":
		return l.Self()
	case bare && compact.Listed(primitives, name.Text):
		return l.Primitive(name.Text)
	case bare:
		return l.Type(ir.Bare, name, args...)
	case n.Kind() == kScoped && n.Child(fPath) == nil:
		return l.File(name.Text)
	case l.Text(n.Child(fPath)) == "Self" && l.owner.associated[name.Text] != 0:
		// Other impls of the type may have their own of this name.
		l.Site(name, l.owner.associated[name.Text], ir.Names)
		return l.owner.associated[name.Text]
	}
	return l.Type(l.within(n, from), name, args...)
}

// within returns what the last name of a path is looked up in.
func (l *lowerer) within(path node, from id) id {
	if path.Kind() == kScoped {
		from = l.qualifier(path.Child(fPath), from)
	}
	if from == ir.Outer || from == 0 {
		return from
	}
	return l.Static(from)
}

// generics declares the type parameters of an item, with their bounds.
func (l *lowerer) generics(item node) {
	parameters := item.Child(fGenerics)
	declared := map[uint32]id{}
	for n := range parameters.Children() {
		if name := n.Child(fName); name != nil {
			if declared[n.Start()] = l.TypeParameter(l.word(name).Text); n.Kind() != kTypeParameter {
				l.Local(l.word(name).Text, 0) // a constant
			}
		}
	}
	for n := range parameters.Children() {
		if n.Kind() == kTypeParameter && declared[n.Start()] != 0 {
			l.bound(n.Child(fName), n.Child(fBounds))
			l.Default(declared[n.Start()], l.typ(n.Child(fDefault)))
		}
	}
	for predicate := range item.Find(kWhere).Children() {
		l.typ(predicate.Child(fLeft))
		l.bound(predicate.Child(fLeft), predicate.Child(fBounds))
	}
}

func (l *lowerer) bound(subject, bounds node) {
	for subject.Kind() == kPointer {
		subject = subject.Child(fType)
	}
	for _, bound := range l.types(bounds) {
		if bound != 0 {
			l.Bound(l.word(subject).Text, bound)
		}
	}
}
