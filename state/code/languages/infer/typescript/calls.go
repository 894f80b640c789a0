package typescript

import "github.com/roost/roost/state/code/languages/infer/typescript/ir"

// signatures returns the functions that run when v is called, or constructed.
func (e *evaluator) signatures(v value, construct bool) set {
	var found set
	switch {
	case v.kind == function && !construct:
		return set{v}
	case v.kind == class:
		found = e.constructor(v)
	case v.kind == instance && construct:
		found = e.inherited(v, v, ir.ConstructMember)
	case v.kind == instance:
		found = e.inherited(v, v, ir.CallMember)
	}
	return e.load(found).filter(func(f value) bool { return f.kind == function })
}

// constructor returns the declaration of the constructor that a class has or inherits.
func (e *evaluator) constructor(c value) set {
	own := value{kind: instance, at: c.at, self: true, env: c.env}
	return e.inherited(own, own, ir.Constructor)
}

// signatureFor returns the first of a function's signatures that takes so many
// arguments, or else its last.
func signatureFor(f ref, arguments int) ref {
	if f.op() != ir.Overloads {
		return f
	}
	for i := range f.len() {
		if s := f.kid(i); takes(s, arguments) {
			return s
		}
	}
	return f.kid(f.len() - 1)
}

func takes(signature ref, arguments int) bool {
	end := signature.len() - 1
	return arguments >= signature.number() && (arguments+ir.SignatureParameters <= end+1 || signature.kid(end).op() == ir.Rest)
}

// parameterAt returns the declared type, or the Rest, that takes an argument.
func parameterAt(signature ref, position int) ref {
	i, end := position+ir.SignatureParameters, signature.len()-1
	if i > end && end >= ir.SignatureParameters && signature.kid(end).op() == ir.Rest {
		i = end
	}
	return signature.kid(i)
}

// parameter returns the type that a signature wants at a position.
func (e *evaluator) parameter(signature ref, position int, in *env) set {
	n := parameterAt(signature, position)
	declared := e.apply(e.eval(n), in)
	if n.op() != ir.Rest {
		return declared
	}
	offset := position + ir.SignatureParameters - (signature.len() - 1)
	return e.concrete(declared).flatMap(func(v value) set { return e.item(v, offset) })
}

// signaturePart returns the part of v's signature that a Result, a ParameterOf or a ThisOf asks for.
func (e *evaluator) signaturePart(v value, n ref) set {
	if v.kind == unknown {
		return anything()
	}
	return e.signatures(v, false).flatMap(func(f value) set {
		signature := signatureFor(f.at, -1)
		switch n.op() {
		case ir.ParameterOf:
			return e.parameter(signature, n.number(), f.env)
		case ir.ThisOf:
			return e.apply(e.eval(signature.kid(ir.SignatureThis)), f.env)
		}
		return e.resultOf(f)
	})
}

// resultOf returns what a function gives, whatever it is called with.
func (e *evaluator) resultOf(f value) set {
	return e.apply(e.eval(signatureFor(f.at, -1).kid(ir.SignatureResult)), f.env)
}

// call returns the values of a Call or a New.
func (e *evaluator) call(n ref) set {
	callee := n.kid(ir.CallCallee)
	if name := callee.text(); callee.op() == ir.Attribute && (name == "call" || name == "apply" || name == "bind") {
		if functions := e.concrete(e.eval(callee.kid(0))); functions.has(function) {
			if name == "bind" {
				return functions
			}
			return functions.filter(func(f value) bool { return f.kind == function }).flatMap(e.resultOf)
		}
	}
	construct := n.op() == ir.New
	return e.revealed(callee).flatMap(func(v value) set {
		switch {
		case v.kind == class:
			return e.construct(v, n)
		case v.kind == foreign && construct:
			return e.instanceOf(v, n.kid(ir.CallTypes))
		case v.kind == foreign, v.kind == unknown:
			return anything() // a library may hand back what it was given
		}
		return e.signatures(v, construct).flatMap(func(f value) set {
			signature := e.choose(f, n)
			in := f.env.andThen(e.callScope(f, signature, signature.kid(ir.SignatureTypes), n, -1))
			return e.apply(e.eval(signature.kid(ir.SignatureResult)), in)
		})
	})
}

// choose returns the signature of f that a call means: the first that takes its
// arguments, as far as their number and their literals and callbacks show.
func (e *evaluator) choose(f value, call ref) ref {
	count := call.len() - ir.CallArguments
	if call.op() == ir.Render {
		count = 1
	}
	for i := 0; f.at.op() == ir.Overloads && f.at.len() > 1 && i < f.at.len(); i++ {
		if s := f.at.kid(i); takes(s, count) && e.accepts(s, call) {
			return s
		}
	}
	return signatureFor(f.at, count)
}

func (e *evaluator) accepts(signature, call ref) bool {
	for i := range call.len() - ir.CallArguments {
		given := call.kid(ir.CallArguments + i)
		if op := given.op(); op != ir.Literal && op != ir.Signature {
			continue
		}
		wanted := e.parameter(signature, i, nil)
		if given.op() == ir.Signature && !wanted.has(function) && !wanted.has(variable) && !wanted.has(unknown) &&
			len(e.concrete(wanted).flatMap(func(t value) set { return e.signatures(t, false) })) == 0 {
			return false
		}
		if given.op() == ir.Literal && e.fits(e.eval(given)[0], e.concrete(wanted)) == never {
			return false
		}
	}
	return true
}

func (e *evaluator) construct(c value, call ref) set {
	parameters := c.at.kid(ir.ShapeParameters)
	made := value{kind: instance, at: c.at, env: c.env}
	if parameters.len() > 0 {
		f, signature := value{}, ref{c.at.unit, 0}
		if constructors := e.signatures(c, true); len(constructors) > 0 {
			f = constructors[0]
			signature = e.choose(f, call)
		}
		made.arguments, made.env = parameters, c.env.andThen(e.callScope(f, signature, parameters, call, -1))
	}
	return set{made}
}

// expected returns the type that a call wants at a position.
func (e *evaluator) expected(call ref, position int) set {
	return e.revealed(call.kid(ir.CallCallee)).flatMap(func(v value) set {
		if v.kind == unknown || v.kind == foreign {
			return anything()
		}
		return e.signatures(v, call.op() == ir.New).flatMap(func(f value) set {
			signature := e.choose(f, call)
			parameters := signature.kid(ir.SignatureTypes)
			if v.kind == class {
				parameters = v.at.kid(ir.ShapeParameters)
			}
			return e.parameter(signature, position, f.env.andThen(e.callScope(f, signature, parameters, call, position)))
		})
	}).orAnything()
}

// callScope returns the environment that binds type parameters for a call of f. The
// argument at position skip, if any, is the one whose type is being asked for: it is
// no evidence, and nor is a later one that needs a type itself.
func (e *evaluator) callScope(f value, signature, parameters, call ref, skip int) *env {
	if parameters.len() == 0 {
		return nil
	}
	find := func(parameter ref, position int) set {
		if written := call.kid(ir.CallTypes); written.len() > 0 {
			return e.eval(written.kid(position))
		}
		for i := range call.len() - ir.CallArguments {
			given := call.kid(ir.CallArguments + i)
			if skip >= 0 && (i == skip || i > skip && (given.op() == ir.Signature || given.op() == ir.Object)) {
				continue
			}
			if found := e.match(parameter, e.parameter(signature, i, f.env), func() set { return e.eval(given) }, 0); len(found) > 0 {
				return found
			}
		}
		// A callback may take its type from where the call's result goes.
		if expected := call.kid(ir.CallExpected); skip >= 0 && expected.id != 0 {
			result := e.apply(e.eval(signature.kid(ir.SignatureResult)), f.env)
			return e.match(parameter, result, func() set { return e.eval(expected) }, 0)
		}
		return nil
	}
	return &env{parameters: parameters, inference: &inference{find: find, outer: f.env}}
}
