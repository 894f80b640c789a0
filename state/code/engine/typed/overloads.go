package typed

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// maxOverloads bounds the functions that one call is tried against.
const maxOverloads = 256

// A candidate is a function with the arguments of one call matched to its parameters.
type candidate struct {
	referent
	// free are the type parameters that the arguments must tell.
	free ref
	// args start with the receiver if a parameter takes it. Each has its formal type and its fit.
	args    []argument
	formals []value
	fits    []Fit
	// spread says that a variadic parameter takes its arguments one by one, and
	// omitted how many parameters are left to their defaults.
	spread  bool
	omitted int
	// mismatched marks the only function of its name, which the arguments seem not to suit.
	mismatched bool
	// guessed marks a choice among overloads that the arguments do not prove.
	guessed bool
}

// overload chooses among the functions of a name.
func (e *evaluator) overload(referents []referent, generics []value, args []argument) *choice {
	referents = withOverloads(referents, args)
	c := &choice{all: referents[:min(len(referents), listedOverloads+maxOverloads)]}
	var viable, mismatches []*candidate
	for _, m := range c.all {
		if m.decl.op() != ir.Function {
			continue
		}
		switch k, counts := e.match(m, generics, args); {
		case counts && !slices.Contains(k.fits, Never), !e.rules.Overloads && !m.extends:
			viable = append(viable, k)
		case counts:
			k.mismatched = true
			mismatches = append(mismatches, k)
		}
	}
	if len(viable) == 0 {
		// Code compiles, so the fault is in the types that were worked out, unless a library has another.
		if len(mismatches) == 1 && !mismatches[0].extends && (mismatches[0].decl.text() == ir.Constructor || e.libraryAncestor(mismatches[0].on) == "") {
			c.best, mismatches[0].guessed = mismatches[0], len(c.all) > 1
		}
		return c
	}
	c.best = viable[0]
	for _, k := range viable[1:] {
		if order, _ := e.compare(k, c.best); order < 0 {
			c.best = k
		}
	}
	for _, k := range viable {
		if k == c.best {
			continue
		}
		if order, sure := e.compare(c.best, k); order >= 0 {
			c.ties = append(c.ties, k)
		} else if !sure {
			c.best.guessed = true
		}
	}
	return c
}

// match gives each argument a parameter of a function. It reports whether they all have
// one, and no parameter lacks one.
func (e *evaluator) match(m referent, generics []value, args []argument) (*candidate, bool) {
	parameters := m.decl.inputs()
	k := &candidate{referent: m, free: m.decl.generics()}
	if m.decl.is(ir.Unchecked) {
		return k, true
	}
	counts := len(generics) <= k.free.len() || !k.free.exists() && !e.rules.GenericArity
	if e.rules.GenericArity && (len(generics) > 0 || !parameters.exists()) {
		counts = len(generics) == k.free.len()
	}
	k.env = e.model.callEnv(&k.referent)
	for i, parameter := range k.free.children(0) {
		if i < len(generics) && generics[i].known() {
			k.env = k.env.with(parameter, generics[i])
		}
	}
	if m.decl.text() == ir.Constructor && !k.free.exists() && isAmong(m.on.arg(0), m.on.decl.generics()) {
		k.free = m.on.decl.generics()
	}
	args = m.withReceiver(args)
	n := parameters.len()
	k.args, k.formals, k.fits = args, make([]value, len(args)), make([]Fit, len(args))
	variadic := n > 0 && parameters.child(n-1).is(ir.Variadic)
	if len(args) > n && !variadic && e.rules.Overloads {
		return k, false
	}
	taken := make([]bool, n)
	for i, arg := range args {
		position := i
		if arg.label != "" {
			position = labelled(parameters, arg.label)
		} else if variadic {
			position = min(i, n-1)
		}
		if position >= n {
			counts = false
			continue
		}
		counts = counts && arg.byReference == parameters.child(position).is(ir.ByReference)
		taken[position], k.formals[i] = true, e.evalIn(parameters.child(position).value(), k.env)
	}
	for i, parameter := range parameters.children(0) {
		if !taken[i] && !parameter.is(ir.Variadic) {
			k.omitted++
			counts = counts && parameter.is(ir.Optional)
		}
	}
	if k.spread = variadic; !counts || !e.rules.Overloads && !m.extends {
		return k, counts
	}
	for i, arg := range args {
		k.fits[i] = e.fitFree(arg.value, k.formals[i], k.free, 0)
	}
	if last := len(args) - 1; variadic && len(args) == n && e.rules.Array != "" && args[last].value.known() {
		array := e.path(e.rules.Array)
		array.args = []value{k.formals[last]}
		if fit := e.fitFree(args[last].value, array, k.free, 0); fit <= Widened {
			k.formals[last], k.fits[last], k.spread = array, fit, false
		}
	}
	return k, true
}

// withReceiver returns args with the receiver first, if a parameter of the function takes it.
func (m *referent) withReceiver(args []argument) []argument {
	if m.decl.inputs().child(0).is(ir.Receiver) && m.on.known() && !m.on.static && !m.decl.is(ir.Extending) || m.extends {
		return append([]argument{{value: m.on}}, args...)
	}
	return args
}

// labelled returns the position of the parameter with a name, or one past the last.
func labelled(parameters ref, label string) int {
	for i, parameter := range parameters.children(0) {
		if parameter.text() == label || label == ir.Trailing && i == parameters.len()-1 {
			return i
		}
	}
	return parameters.len()
}

// phase ranks a candidate by the most that its arguments need: nothing, a conversion, or spreading.
func (k *candidate) phase() int {
	switch {
	case k.spread:
		return 2
	case slices.Contains(k.fits, Converted):
		return 1
	}
	return 0
}

// compare returns a negative order if a is chosen before b, and whether that is proven.
func (e *evaluator) compare(a, b *candidate) (order int, sure bool) {
	if len(a.fits) != len(b.fits) || !e.rules.Overloads && !a.extends {
		return cmp.Or(a.depth-b.depth, e.model.breakTie(a, b)), true
	}
	if nearer := a; e.rules.NearestOverloads && a.depth != b.depth && !a.extends {
		if b.depth < a.depth {
			nearer = b
		}
		// An override counts as its base's.
		if !nearer.decl.is(ir.Overrides) && !slices.Contains(nearer.fits, Undecided) || nearer.decl.unit.isPrelude() {
			return a.depth - b.depth, true
		}
	}
	var better, worse, doubt, differ bool
	for i := range a.fits {
		x, y := a.fits[i], b.fits[i]
		if x == y && alike(e.numbered(a, i), e.numbered(b, i), 0) {
			continue
		}
		differ = true
		doubt = doubt || (x == Undecided || y == Undecided) && min(x, y) != Same || a.args[i].value.likely
		o := int(x) - int(y)
		if x == y && x != Undecided {
			o = e.narrower(a, b, i)
		}
		better, worse = better || o < 0, worse || o > 0
	}
	switch byPhase := a.phase() - b.phase(); {
	case a.extends && a.depth != b.depth && !a.decl.unit.isPrelude() && !b.decl.unit.isPrelude():
		return a.depth - b.depth, !doubt
	case byPhase != 0 && (!e.rules.GenericArity || better == worse):
		return byPhase, !doubt
	case better && !worse:
		return -1, !doubt
	case worse && !better:
		return 1, !doubt
	case doubt:
		return 0, false
	}
	order = cmp.Or(min(a.free.len(), 1)-min(b.free.len(), 1), a.omitted-b.omitted, b.decl.inputs().len()-a.decl.inputs().len())
	if order != 0 || differ {
		return order, true
	}
	return cmp.Or(a.depth-b.depth, e.model.breakTie(a, b)), true
}

// breakTie orders functions with one signature: a body before a prototype, then the
// nearest, then the first in its file.
func (e classes) breakTie(a, b *candidate) int {
	if a.decl.is(ir.Prototype) != b.decl.is(ir.Prototype) {
		if a.decl.is(ir.Prototype) {
			return 1
		}
		return -1
	}
	if a.decl.unit == b.decl.unit && e.rules.Overloads || a.decl == b.decl {
		return cmp.Or(int(a.decl.id)-int(b.decl.id), -1)
	}
	return nearness(e.subject, b.decl.unit) - nearness(e.subject, a.decl.unit)
}

// numbered returns a formal type with its free type parameters named by their positions,
// so that those of two functions compare.
func (e *evaluator) numbered(k *candidate, index int) value {
	return e.substitute(k.formals[index], byPosition(nil, k.free))
}

func byPosition(env bindings, parameters ref) bindings {
	for i, parameter := range parameters.children(0) {
		env = env.with(parameter, value{kind: instance, name: strconv.Itoa(i)})
	}
	return env
}

// narrower returns a negative order if a's formal type at an index is the more specific.
func (e *evaluator) narrower(a, b *candidate, index int) int {
	x, y := a.formals[index], b.formals[index]
	if a.args[index].value.kind == closure {
		return 0
	}
	order := 0
	if e.fitFree(x, y, b.free, 0) <= Widened {
		order--
	}
	if e.fitFree(y, x, a.free, 0) <= Widened {
		order++
	}
	if order == 0 && e.rules.Prefers != nil {
		return e.rules.Prefers(x.fullName(), y.fullName())
	}
	return order
}

// sameSignature reports whether two functions take the same parameters.
func (e *evaluator) sameSignature(a, b referent) bool {
	x, y := a.decl.inputs(), b.decl.inputs()
	if !e.rules.Overloads || a.decl.op() != ir.Function || b.decl.op() != ir.Function {
		return a.decl.op() == b.decl.op()
	}
	if x.len() != y.len() || a.decl.onConstant() != b.decl.onConstant() {
		return false
	}
	envA, envB := byPosition(a.env, a.decl.generics()), byPosition(b.env, b.decl.generics())
	for i, parameter := range x.children(0) {
		if e.rules.Variants && parameter.is(ir.Variadic) != y.child(i).is(ir.Variadic) || !alike(e.evalIn(parameter.value(), envA), e.evalIn(y.child(i).value(), envB), 0) {
			return false
		}
	}
	return true
}
