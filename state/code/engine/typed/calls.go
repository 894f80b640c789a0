package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The kids of a [ir.Call] or [ir.New].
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
	named *meaning
	// made is the instance that a constructor makes.
	made value
	// best is the overload that is run, if any is known.
	best *candidate
	// rivals are the overloads that cannot be told from best.
	rivals []*candidate
	// all are the overloads that were chosen among.
	all []meaning
	// called is the function type of a value that is called.
	called value
}

// failed reports whether nothing was found that suits the call.
func (c *choice) failed() bool {
	return (c.best == nil || c.best.misfit) && !c.called.known() && !c.made.known()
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
			return outcome{choice: e.chooseReferred(call.kid(callCallee), e.signature(e.eval(call.kid(callExpected))))}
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
	for i, n := range call.kids(callArguments) {
		if n.op() == ir.Label {
			args[i].label, n = n.text(), n.kid(0)
		}
		if n.op() == ir.Passed {
			args[i].byReference, n = true, n.kid(0)
		}
		// What takes its type from its place cannot help to find that place.
		if n.op() != ir.Inferred && (n.op() != ir.New || n.kid(callCallee).op() != ir.Inferred) {
			if v := e.eval(n); !v.static {
				args[i].value = v
			} else if owner, _ := ir.Split(v.name); v.foreign() && n.op() == ir.Member && owner != "" {
				// A constant of a library's type is most often of that type, as an enum's is.
				args[i].value = e.path(owner).guessedIf(true)
				args[i].value.vague = true
			}
		}
	}
	return args
}

func (e *evaluator) chooseCalled(call ref) *choice {
	callee, args := call.kid(callCallee), e.arguments(call)
	generics := e.evalAll(call.kid(callGenerics), 0)
	if call.op() == ir.New {
		return e.construct(e.eval(callee), args)
	}
	meanings := e.model.callees(callee, withOverloads(e.denote(callee, wantCallee), args), args)
	c := &choice{}
	switch accessor := slices.IndexFunc(meanings, func(m meaning) bool { return m.accessor }); {
	case len(meanings) == 0:
		if op := callee.op(); op != ir.Name && op != ir.Member {
			c = e.callValue(e.eval(callee), args)
		}
	case accessor == 0 || accessor > 0 && len(args) == 0: // Kotlin allows no other method with a getter's signature
		m := &meanings[accessor]
		t := e.evalIn(m.decl.value(), m.env)
		c.named, c.called = m, value{kind: function, args: []value{t, t}, likely: m.likely}
	case meanings[0].decl.op() == ir.Function:
		c = e.overload(meanings, generics, args)
	case meanings[0].decl.op() == ir.Variable:
		c = e.callValue(e.evalIn(meanings[0].decl.value(), meanings[0].env), args)
		c.named = &meanings[0]
	case meanings[0].decl.exists():
		m := e.pickType(meanings, len(generics))
		c = e.construct(e.typeOf(m, generics), args)
		c.named = &m
	default:
		c.named = &meanings[0]
	}
	c = e.model.reconsider(c, callee, generics, args)
	if callee.op() == ir.Member && c.failed() {
		if on := e.eval(callee.kid(1)); on.known() && !on.static && on.kind != namespace {
			if other := e.overload(e.extending(callee.kid(0), on, callee.text(), args), generics, args); other.best != nil && !other.best.misfit {
				// A member of the receiver's own would come first.
				other.best.likely = other.best.likely || other.best.fits[0] == Undecided
				return other
			}
		}
	}
	return c
}

func (e *evaluator) construct(t value, args []argument) *choice {
	t.static, t.direct, t.vague = false, false, false
	on := t
	if len(t.args) == 0 && t.decl.op() == ir.Type { // the arguments may tell the type's own
		on.args = e.own(t.decl).args
	}
	c := e.overload(e.model.declaredMember(on, query{name: ir.Constructor, want: wantCallee, from: t.decl.unit}), nil, args)
	c.made = t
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
		c := e.construct(e.eval(callee.kid(1)), args)
		if !signature.known() {
			c.settleBlind()
		}
		return c
	}
	meanings := e.denote(callee, wantCallee)
	if len(meanings) == 0 {
		return &choice{}
	} else if meanings[0].decl.op() != ir.Function {
		return &choice{named: &meanings[0]}
	}
	c := e.overload(meanings, nil, args)
	switch on := meanings[0].on; {
	case !signature.known():
		c.settleBlind()
	case on.static && len(args) > 0 && (c.best == nil || c.best.misfit || !c.best.decl.is(ir.IsStatic)):
		// A method that is named by its type takes its receiver first.
		if view, ok := e.as(args[0].value, on); ok {
			on = view
		}
		on.static = false
		if unbound := e.overload(e.model.declaredMember(on, query{name: callee.text(), want: wantCallee, from: callee.unit}), nil, args[1:]); unbound.best != nil && !unbound.best.misfit {
			return unbound
		}
	}
	return c
}

// settleBlind chooses with nothing known of the arguments.
func (c *choice) settleBlind() {
	c.best, c.rivals = nil, nil
	for _, m := range c.all {
		switch other := (&candidate{meaning: m, free: m.decl.generics()}); {
		case c.best == nil:
			c.best = other
		case m.depth == c.best.depth || m.decl.inputs().len() != c.best.decl.inputs().len():
			c.rivals = append(c.rivals, other)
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
		return c.made
	}
	return e.resultOf(c, e.inferred(call, c.best, len(c.best.args)))
}

func (e *evaluator) resultOf(c *choice, env bindings) value {
	if made := c.made; made.known() {
		if len(made.args) == 0 {
			for _, parameter := range made.decl.generics().kids(0) {
				arg, _ := env.of(parameter)
				made.args = append(made.args, arg)
			}
		}
		return made
	}
	v := e.substitute(e.evalIn(c.best.decl.value(), c.best.env), e.bindRest(env, c.best.free))
	v.static, v.direct = false, false
	// However unsure the choice of overload, the result is sure if they all have it.
	if slices.ContainsFunc(c.rivals, func(r *candidate) bool { return !alike(e.eval(r.decl.value()), e.eval(c.best.decl.value()), 0) }) {
		return value{}
	}
	return v.guessedIf(c.best.likely || c.best.guessed)
}

// inferred binds a candidate's free type parameters from its arguments, with the
// lambdas that come before one of them.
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
		for _, b := range e.unify(nil, c.free, result, e.eval(call.kid(callExpected)), 0) {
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

// closureType returns the function type of a lambda or a named function, in a place
// that expects a signature. The parameters that it takes from there are left unknown.
func (e *evaluator) closureType(n ref, signature value) value {
	if n.op() == ir.Lambda {
		t := value{kind: function, args: make([]value, n.len()-1)}
		for i, kid := range n.kids(1) {
			if i == 0 || kid.op() != ir.Given {
				t.args[i] = e.eval(kid)
			}
		}
		return t
	}
	if n.op() == ir.Reference {
		n = n.kid(callCallee)
	}
	c := e.chooseReferred(n, signature)
	if c.named != nil && c.named.accessor {
		return value{kind: function, args: []value{e.evalIn(c.named.decl.value(), c.named.env)}}
	}
	if c.best == nil {
		return value{kind: function, args: []value{c.made}}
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
	signature := e.signature(e.eval(n.kid(0)))
	if n.number() == ir.GivenReceiver {
		receiver, _ := signature.outer.of(ref{})
		return receiver.guessedIf(signature.likely)
	}
	return signature.arg(index).guessedIf(signature.likely)
}

// arity returns how many parameters a lambda has, or -1 for any other closure.
func arity(n ref) int {
	if n.op() == ir.Lambda {
		return n.len() - 2
	}
	return -1
}

// givesNothing reports whether a lambda's body returns no value.
func givesNothing(lambda ref) bool {
	result := lambda.kid(1)
	return result.op() == ir.Primitive && result.text() == ir.Void
}
