package extract

import "github.com/roost/roost/state/code/languages/infer/python/ir"

// flow tracks what each variable holds as the walk goes through branches and loops.
// A branch is undone from a trail, so it costs what it changes, however many
// variables there are.
type flow struct {
	trail   []change // old values, to undo a branch
	history []change // new values, for code that may run after any of them
	dead    bool     // whether this point cannot be reached
	stamps  int
	// budget bounds the steps that are not linear in the size of the file.
	budget int

	tests    map[uint32]typeTest // by the offset at which the call ends
	lastTest uint32
}

type change struct {
	variable *variable
	value    ir.ID
}

// A typeTest is a call of isinstance.
type typeTest struct {
	subject *variable
	class   ir.ID
}

// An outcome is what a branch left in the variables that it changed.
type outcome struct {
	changes []change
	dead    bool
}

func (f *flow) set(v *variable, value ir.ID) {
	f.trail = append(f.trail, change{v, v.current})
	v.current = value
}

// update is set for an assignment, as opposed to an inference.
func (f *flow) update(v *variable, value ir.ID) {
	f.history = append(f.history, change{v, value})
	f.set(v, value)
}

func (f *flow) spend(steps int) bool {
	f.budget -= steps
	return f.budget >= 0
}

// branch walks some code and undoes its effect.
func (f *flow) branch(walk func()) outcome {
	mark, wasDead := len(f.trail), f.dead
	f.dead = false
	walk()
	out := outcome{dead: f.dead}
	f.stamps++
	for i := len(f.trail) - 1; i >= mark; i-- {
		v := f.trail[i].variable
		if v.stamp != f.stamps {
			v.stamp = f.stamps
			out.changes = append(out.changes, change{v, v.current})
		}
		v.current = f.trail[i].value
	}
	f.trail, f.dead = f.trail[:mark], wasDead
	return out
}

// isolated walks code that does not run here, such as a function's body.
func (f *flow) isolated(walk func()) {
	mark := len(f.history)
	f.branch(walk)
	f.history = f.history[:mark]
}

// fork walks two alternatives and goes on with what either may leave.
func (w *walker) fork(first, second func()) {
	a, b := w.branch(first), w.branch(second)
	if !w.spend(len(a.changes) + len(b.changes)) {
		return
	}
	if a.dead != b.dead {
		if a.dead {
			a = b
		}
		for _, c := range a.changes {
			w.set(c.variable, c.value)
		}
		return
	}
	w.dead = w.dead || a.dead
	w.stamps++
	for _, c := range b.changes {
		c.variable.stamp, c.variable.other = w.stamps, c.value
	}
	for _, c := range a.changes {
		v, other := c.variable, c.variable.current
		if v.stamp == w.stamps {
			v.stamp, other = 0, v.other
		}
		w.join(v, c.value, other)
	}
	for _, c := range b.changes {
		if v := c.variable; v.stamp == w.stamps {
			w.join(v, v.current, c.value)
		}
	}
}

// join sets v to either of two values. Two sides of a type test cancel out.
func (w *walker) join(v *variable, a, b ir.ID) {
	aTested, aNarrowed := w.tested(a, v.current)
	bTested, bNarrowed := w.tested(b, v.current)
	switch {
	case aTested && bTested && (!aNarrowed || !bNarrowed):
	case a == 0 || b == 0:
		w.set(v, max(a, b))
	default:
		w.set(v, w.Union(a, b))
	}
}

// tested reports whether value is origin after nothing but type tests, and whether
// one of them held.
func (w *walker) tested(value, origin ir.ID) (tested, narrowed bool) {
	for value != origin {
		d := w.Node(value)
		if d.Op != ir.Narrow && d.Op != ir.Exclude || !w.spend(1) {
			return false, false
		}
		value, narrowed = d.Kids[0], narrowed || d.Op == ir.Narrow
	}
	return true, narrowed
}

// widen lets each variable also hold what it was assigned in changes.
func (w *walker) widen(changes []change) {
	if !w.spend(len(changes)) {
		return
	}
	var order []*variable
	values := map[*variable][]ir.ID{}
	for _, c := range changes {
		if values[c.variable] == nil {
			order = append(order, c.variable)
		}
		values[c.variable] = append(values[c.variable], c.value)
	}
	for _, v := range order {
		if v.current != 0 {
			values[v] = append(values[v], v.current)
		}
		w.set(v, w.Union(values[v]...))
	}
}

// loop walks the body of the loop statement n. A variable that the body assigns
// enters it as a union, which gains the assigned values once they are known.
func (w *walker) loop(n node, body func()) {
	carried := map[*variable]ir.ID{}
	var carry func(target node)
	carry = func(target node) {
		if target.Kind() == kTuple {
			for item := range target.Children() {
				carry(item)
			}
		}
		if v := w.scope.variables[w.text(target)]; v != nil && v.current != 0 && carried[v] == 0 {
			carried[v] = w.Add(ir.Union, v.current)
			w.set(v, carried[v])
		}
	}
	if w.spend(len(n)) {
		for d := range n.Descendants() {
			if d.Kind() == kAssignment || d.Kind() == kWalrus {
				carry(d.Nth(0))
			}
		}
	}
	mark := len(w.history)
	w.branch(body)
	var others []change
	for _, c := range w.history[mark:] {
		if union := carried[c.variable]; union != 0 {
			w.Node(union).Kids = append(w.Node(union).Kids, c.value)
		} else {
			others = append(others, c)
		}
	}
	w.widen(others)
}

// noteTypeTest remembers the call isinstance(subject, class) for assume.
func (w *walker) noteTypeTest(call, subject node, class ir.ID) {
	if subject = bare(subject); subject.Kind() == kWalrus {
		subject = subject.Nth(0)
	}
	v := w.bound(w.text(subject))
	if v == nil {
		reference := w.reference(subject)
		if reference == 0 {
			return
		}
		v = w.refinable(reference)
	}
	w.tests[call.End()], w.lastTest = typeTest{v, class}, call.End()
}

// reference returns the unrefined node of a name that was just walked, or of a chain of its
// attributes and of its items under literal keys. For anything else it returns 0.
func (w *walker) reference(n node) ir.ID {
	if n.Kind() == kAttribute || n.Kind() == kSubscript {
		object, key := w.refinement(w.reference(n.Nth(0))), n.Nth(1)
		switch {
		case object == 0:
			return 0
		case n.Kind() == kAttribute:
			return w.attributeNode(object, w.text(key))
		case key.Kind() == kNumber:
			return w.attributes[attributeKey{object, w.text(key)}]
		case key.Kind() == kString:
			return w.attributes[attributeKey{object, w.key(key)}]
		}
	}
	if n.Kind() != kIdentifier {
		return 0
	}
	if v := w.bound(w.text(n)); v != nil {
		return v.current
	}
	return w.placeholder(w.scope.frame, w.text(n))
}

// assume applies the type tests of a condition that has been walked.
func (w *walker) assume(condition node, holds bool) {
	n := bare(condition)
	if w.lastTest <= n.Start() || !w.spend(1) {
		return
	}
	switch n.Kind() {
	case kNot:
		w.assume(n.Nth(0), !holds)
	case kBoolean:
		left, right := n.Child(fLeft), n.Child(fRight)
		if (w.operator(left, right) == "and") == holds {
			w.assume(left, holds)
			w.assume(right, holds)
		} else {
			w.fork(func() { w.assume(left, holds) }, func() { w.assume(right, holds) })
		}
	case kCall:
		if t, ok := w.tests[n.End()]; ok && t.subject.current != 0 {
			op := ir.Exclude
			if holds {
				op = ir.Narrow
			}
			w.set(t.subject, w.Add(op, t.subject.current, t.class))
		}
	}
}

// either walks the two sides of a condition that has been walked.
func (w *walker) either(condition node, then, otherwise func()) {
	w.fork(
		func() { w.assume(condition, true); then() },
		func() { w.assume(condition, false); otherwise() },
	)
}

func nothing() {}
