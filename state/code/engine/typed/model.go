package typed

// A Model is a language's object model: how its types get members, and how names find them.
type Model uint8

// The models. Each has a file of its name here.
const (
	// Classes extend bases and inherit their members, as in Java, C# and PHP.
	Classes Model = iota
	// Traits says that types extend nothing and convert to nothing, but implement [ir.Abstract]
	// ones, as in Rust. The name of a type is also its only value. Members come from
	// [ir.Extension] nodes, and the Locator is asked about a bare name that no scope has.
	Traits
	// Open says that any file may reopen a class, as in Ruby. A type has its constants in the namespace
	// of its full name, and methods of its own under [ir.Singleton]. An [ir.Abstract] type is a module to mix in.
	Open
	// Receivers says that a bare name may be a member of an implicit receiver, or extend
	// one, and that a type may have an [ir.Companion], as in Kotlin.
	Receivers
	// Headers says that a file sees only what it includes, and that a declaration may be
	// defined elsewhere, as in C++. It needs [Rules.IsHeader].
	Headers
)

// An objectModel is the steps of evaluation in which the models differ. [classes] has them all, and each
// other model embeds it and replaces some. A step is always called through [evaluator.model].
type objectModel interface {
	// bareName returns the referents of a Name or a TypeName, and qualifiedName those of a Member or a TypeMember.
	bareName(n ref, q query) []referent
	qualifiedName(n ref, on value, q query) []referent
	// inScope looks a bare name up from a scope outwards.
	inScope(scope ref, q query) []referent
	// inType looks a bare name up in one type or extension around it. It reports whether
	// that may have the name without being known to.
	inType(scope ref, q query) (found []referent, opaque bool)
	// inNamespace returns what is declared in the namespace with a full name.
	inNamespace(full string, q query) []referent
	// imported tidies what wildcard imports have given a name so far, and reports whether later ones may add to it.
	imported(found []referent) (kept []referent, more bool)

	// member looks a name up on a receiver. What a library's type may have is a referent with only a name.
	member(on value, q query) []referent
	// declaredMember returns the members of a name that a receiver's lineage declares.
	declaredMember(on value, q query) []referent
	// partsOf returns the [supertype.parts] of a type.
	partsOf(t value) []ref
	// inherit appends the lineage of a base.
	inherit(supertypes []supertype, base value) []supertype
	// mayOverride reports whether two members of one name and signature in a lineage are one method.
	mayOverride(a, b ref) bool

	// typeAsValue returns the value of an expression that names a type.
	typeAsValue(t value) value
	// super returns the value of an [ir.Super].
	super(n ref) value
	// join returns the type of a value that has either of two, and whether no third could change it.
	join(a, b value) (v value, final bool)
	// typeArgument returns what a type parameter is bound to, given the argument for it if there is one.
	typeArgument(parameter ref, args []value, env bindings) value

	// callees returns the functions that a call chooses among, given those that its callee names.
	callees(callee ref, referents []referent, args []argument) []referent
	// callEnv returns the bindings of a function's type parameters that its arguments may not change.
	callEnv(m *referent) bindings
	// excludes reports whether a parameter of a type takes only arguments that have it in their lineage.
	excludes(t value) bool
	// breakTie returns a negative order if a is chosen before b, which takes the same arguments.
	breakTie(a, b *candidate) int
	// reconsider returns what a call runs, given the choice among its callees.
	reconsider(c *choice, callee ref, generics []value, args []argument) *choice
	// areVariants reports whether functions of one name are one function, as different builds have it.
	areVariants(all []referent) bool
}

func (m Model) of(e *evaluator) objectModel {
	base := classes{e}
	return [...]objectModel{Classes: base, Traits: traits{base}, Open: openClasses{base}, Receivers: receivers{base}, Headers: headerModel{base}}[m]
}

// classes is the [Classes] model. Its longer steps are in the files of their subjects.
type classes struct{ *evaluator }

func (e classes) qualifiedName(_ ref, on value, q query) []referent { return e.model.member(on, q) }

func (e classes) imported(found []referent) ([]referent, bool) {
	return found, len(found) == 0 || e.rules.Overloads
}

func (classes) mayOverride(_, _ ref) bool                                    { return true }
func (classes) callees(_ ref, referents []referent, _ []argument) []referent { return referents }
func (classes) callEnv(m *referent) bindings                                 { return m.env }
func (e classes) excludes(t value) bool                                      { return e.rules.Overloads && !t.external() }
func (classes) reconsider(c *choice, _ ref, _ []value, _ []argument) *choice { return c }
func (e classes) areVariants(all []referent) bool                            { return e.rules.Loads && areConditional(all) }

func (classes) typeAsValue(t value) value {
	t.static = true
	return t
}

func (e classes) super(n ref) value {
	v, subtype := e.eval(n.child(0)), e.eval(n.child(1))
	if view, ok := e.as(subtype, v); ok && !sameType(v, subtype) {
		return view
	}
	return e.superclass(v)
}
