package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The children of an [ir.Call] or [ir.New].
const (
	callExpected = iota
	callCallee
	callGenerics
	callArguments
)

// A choice is what a call runs.
type choice struct {
	// named is what the callee's name denotes if that is no function: a type that is
	// constructed, a variable that is called, or something of a library's.
	named *referent
	// constructed is the instance that a constructor makes.
	constructed value
	// best is the overload that is run, if any is known.
	best *candidate
	// ties are the overloads that cannot be told from best.
	ties []*candidate
	// all are the overloads that were chosen among.
	all []referent
	// called is the function type of a value that is called.
	called value
}

// failed reports whether nothing was found that suits the call.
func (c *choice) failed() bool {
	return (c.best == nil || c.best.mismatched) && !c.called.known() && !c.constructed.known()
}

// An argument is one that a call passes.
type argument struct {
	value       value
	label       string
	byReference bool
}

// choose returns what a Call, a New or a Reference runs. It never looks into a lambda.
func (e *evaluator) choose(call ref) *choice {
	c := e.solve(task{call, choiceJob}, func() outcome {
		if call.op() == ir.Reference {
			return outcome{choice: e.chooseReferred(call.child(callCallee), e.signature(e.eval(call.child(callExpected))))}
		}
		return outcome{choice: e.chooseCalled(call)}
	}).choice
	if c == nil {
		return &choice{}
	}
	return c
}

func (e *evaluator) arguments(call ref) []argument {
	args := make([]argument, max(0, call.len()-callArguments))
	for i, n := range call.children(callArguments) {
		if n.op() == ir.Label {
			args[i].label, n = n.text(), n.child(0)
		}
		if n.op() == ir.Passed {
			args[i].byReference, n = true, n.child(0)
		}
		// What takes its type from its context cannot help to find that context.
		if n.op() != ir.Inferred && (n.op() != ir.New || n.child(callCallee).op() != ir.Inferred) {
			if v := e.eval(n); !v.static {
				args[i].value = v
			} else if owner, _ := ir.Split(v.name); v.nameOnly() && n.op() == ir.Member && owner != "" {
				// A constant of a library's type is most often of that type, as an enum's is.
				args[i].value = e.path(owner).guessedIf(true)
				args[i].value.approximate = true
			}
		}
	}
	return args
}

func (e *evaluator) chooseCalled(call ref) *choice {
	callee, args := call.child(callCallee), e.arguments(call)
	generics := e.evalAll(call.child(callGenerics), 0)
	if call.op() == ir.New {
		return e.construct(e.eval(callee), args)
	}
	referents := e.model.callees(callee, withOverloads(e.denote(callee, wantCallee), args), args)
	c := &choice{}
	switch accessor := slices.IndexFunc(referents, func(m referent) bool { return m.accessor }); {
	case len(referents) == 0:
		if op := callee.op(); op != ir.Name && op != ir.Member {
			c = e.callValue(e.eval(callee), args)
		}
	case accessor == 0 || accessor > 0 && len(args) == 0: // Kotlin allows no other method with a getter's signature
		m := &referents[accessor]
		t := e.evalIn(m.decl.value(), m.env)
		c.named, c.called = m, value{kind: function, args: []value{t, t}, likely: m.likely}
	case referents[0].decl.op() == ir.Function:
		c = e.overload(referents, generics, args)
	case referents[0].decl.op() == ir.Variable:
		c = e.callValue(e.evalIn(referents[0].decl.value(), referents[0].env), args)
		c.named = &referents[0]
	case referents[0].decl.exists():
		m := e.pickType(referents, len(generics))
		c = e.construct(e.typeOf(m, generics), args)
		c.named = &m
	default:
		c.named = &referents[0]
	}
	c = e.model.reconsider(c, callee, generics, args)
	if callee.op() == ir.Member && c.failed() {
		if on := e.eval(callee.child(1)); on.known() && !on.static && on.kind != namespace {
			if other := e.overload(e.extending(callee.child(0), on, callee.text(), args), generics, args); other.best != nil && !other.best.mismatched {
				// A member of the receiver's own would come first.
				other.best.likely = other.best.likely || other.best.fits[0] == Undecided
				return other
			}
		}
	}
	return c
}

func (e *evaluator) construct(t value, args []argument) *choice {
	t.static, t.direct, t.approximate = false, false, false
	on := t
	if len(t.args) == 0 && t.decl.op() == ir.Type { // the arguments may tell the type's own
		on.args = e.own(t.decl).args
	}
	c := e.overload(e.model.declaredMember(on, query{name: ir.Constructor, want: wantCallee, from: t.decl.unit}), nil, args)
	c.constructed = t
	return c
}

func (e *evaluator) callValue(v value, args []argument) *choice {
	if v.kind == closure && v.decl.op() == ir.Lambda {
		return &choice{called: value{kind: function, args: e.evalAll(v.decl, 1)}}
	}
	if v.static && v.kind == instance {
		return e.construct(v, args)
	}
	if found := e.model.declaredMember(v, query{name: ir.Invoke, want: wantCallee}); len(found) > 0 {
		return e.overload(found, nil, args)
	}
	return &choice{called: e.signature(v)}
}

// chooseReferred returns the function that a name stands for, as a value of a function type.
func (e *evaluator) chooseReferred(callee ref, signature value) *choice {
	var args []argument
	for _, parameter := range signature.args[min(1, len(signature.args)):] {
		args = append(args, argument{value: parameter})
	}
	if callee.text() == ir.Constructor {
		c := e.construct(e.eval(callee.child(1)), args)
		if !signature.known() {
			c.chooseWithoutArguments()
		}
		return c
	}
	referents := e.denote(callee, wantCallee)
	if len(referents) == 0 {
		return &choice{}
	} else if referents[0].decl.op() != ir.Function {
		return &choice{named: &referents[0]}
	}
	c := e.overload(referents, nil, args)
	switch on := referents[0].on; {
	case !signature.known():
		c.chooseWithoutArguments()
	case on.static && len(args) > 0 && (c.best == nil || c.best.mismatched || !c.best.decl.is(ir.IsStatic)):
		// A method that is named by its type takes its receiver first.
		if view, ok := e.as(args[0].value, on); ok {
			on = view
		}
		on.static = false
		if unbound := e.overload(e.model.declaredMember(on, query{name: callee.text(), want: wantCallee, from: callee.unit}), nil, args[1:]); unbound.best != nil && !unbound.best.mismatched {
			return unbound
		}
	}
	return c
}

// chooseWithoutArguments takes the nearest overload, and has every other that it does not override for a tie.
func (c *choice) chooseWithoutArguments() {
	c.best, c.ties = nil, nil
	for _, m := range c.all {
		switch other := (&candidate{referent: m, free: m.decl.generics()}); {
		case c.best == nil:
			c.best = other
		case m.depth == c.best.depth || m.decl.inputs().len() != c.best.decl.inputs().len():
			c.ties = append(c.ties, other)
		}
	}
}

// result returns the value of a call.
func (e *evaluator) result(call ref) value {
	c := e.choose(call)
	if c.best == nil {
		if c.called.known() {
			return c.called.arg(0).guessedIf(c.called.likely)
		}
		return c.constructed
	}
	return e.resultOf(c, e.inferred(call, c.best, len(c.best.args)))
}

func (e *evaluator) resultOf(c *choice, env bindings) value {
	if constructed := c.constructed; constructed.known() {
		if len(constructed.args) == 0 {
			for _, parameter := range constructed.decl.generics().children(0) {
				arg, _ := env.of(parameter)
				constructed.args = append(constructed.args, arg)
			}
		}
		return constructed
	}
	v := e.substitute(e.evalIn(c.best.decl.value(), c.best.env), e.bindRest(env, c.best.free))
	v.static, v.direct = v.static && e.rules.Model == Open, false // there a class is a value like any other
	// However unsure the choice of overload, the result is sure if they all have it.
	if slices.ContainsFunc(c.ties, func(r *candidate) bool { return !alike(e.eval(r.decl.value()), e.eval(c.best.decl.value()), 0) }) {
		return value{}
	}
	return v.guessedIf(c.best.likely || c.best.guessed)
}

// inferred binds a candidate's free type parameters from its arguments. Only the lambdas before
// an index are looked into, since the parameters of the lambda at that index wait for the result.
func (e *evaluator) inferred(call ref, c *candidate, before int) bindings {
	var env bindings
	if !c.free.exists() {
		return nil
	}
	for i, arg := range c.args {
		env = e.unify(env, c.free, c.formals[i], arg.value, 0)
	}
	if before < len(c.args) {
		result := e.evalIn(c.decl.value(), c.env)
		if c.decl.text() == ir.Constructor {
			result = c.on
		}
		for _, b := range e.unify(nil, c.free, result, e.eval(call.child(callExpected)), 0) {
			if _, ok := env.of(b.parameter); !ok {
				env = env.with(b.parameter, b.to)
			}
		}
	}
	for i, arg := range c.args[:before] {
		if arg.value.kind == closure {
			signature := e.formalSignature(c, i)
			if len(signature.args) > 0 {
				env = e.unify(env, c.free, signature, e.closureType(arg.value.decl, e.substitute(signature, e.bindRest(env, c.free))), 0)
			}
		}
	}
	return env
}

// formalSignature returns the function type of a candidate's parameter, or of its bound.
func (e *evaluator) formalSignature(c *candidate, index int) value {
	signature := e.signature(c.formals[index])
	if isAmong(c.formals[index], c.free) {
		return e.substitute(signature, c.env)
	}
	return signature
}

// closureType returns the function type of a lambda or a named function that is passed where a
// signature is expected. The types of parameters that it takes from that signature are left unknown.
func (e *evaluator) closureType(n ref, signature value) value {
	if n.op() == ir.Lambda {
		t := value{kind: function, args: make([]value, n.len()-1)}
		for i, child := range n.children(1) {
			if i == 0 || child.op() != ir.Given {
				t.args[i] = e.eval(child)
			}
		}
		return t
	}
	if n.op() == ir.Reference {
		n = n.child(callCallee)
	}
	c := e.chooseReferred(n, signature)
	if c.named != nil && c.named.accessor {
		return value{kind: function, args: []value{e.evalIn(c.named.decl.value(), c.named.env)}}
	}
	if c.best == nil {
		return value{kind: function, args: []value{c.constructed}}
	}
	return value{kind: function, args: []value{e.resultOf(c, e.inferred(ref{}, c.best, len(c.best.args)))}}
}

// expected returns the type of the parameter that takes an argument of a call.
func (e *evaluator) expected(call ref, index int) value {
	c := e.choose(call)
	if c.best == nil {
		return c.called.arg(index + 1)
	}
	if index += len(c.best.args) - (call.len() - callArguments); index < 0 || index >= len(c.best.formals) {
		return value{}
	}
	formal := c.best.formals[index]
	if isAmong(formal, c.best.free) { // its bound may be a function type
		if signature := e.formalSignature(c.best, index); signature.known() {
			formal = signature
		}
	}
	formal = e.substitute(formal, e.bindRest(e.inferred(call, c.best, index), c.best.free))
	return formal.guessedIf(c.best.likely)
}

// given returns the type of a lambda's parameter, or of its result.
func (e *evaluator) given(n ref) value {
	index := n.number() + 1
	if n.number() == ir.GivenResult {
		index = 0
	}
	signature := e.signature(e.eval(n.child(0)))
	if n.number() == ir.GivenReceiver {
		receiver, _ := signature.outer.of(ref{})
		return receiver.guessedIf(signature.likely)
	}
	return signature.arg(index).guessedIf(signature.likely)
}

// lambdaArity returns how many parameters a lambda has, or -1 for any other closure.
func lambdaArity(n ref) int {
	if n.op() == ir.Lambda {
		return n.len() - 2
	}
	return -1
}

// givesNothing reports whether a lambda's body returns no value.
func givesNothing(lambda ref) bool {
	result := lambda.child(1)
	return result.op() == ir.Primitive && result.text() == ir.Void
}
