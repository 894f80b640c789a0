package typed

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// Checks say which problems can be told in a language.
type Checks struct {
	// Malformed returns what is certainly wrong with source that the grammar rejects at an offset, or "".
	Malformed func(dialect string, src []byte, at uint32) string
	// CountsArguments says that the node of a call has all its arguments. Without it, only
	// what [ir.Writer.Passes] records is judged.
	CountsArguments bool
	// StrictOverrides says that a member which is [ir.Overrides] must override one.
	StrictOverrides bool
	// Familiar are the last names of the library types that have no members but Inheritable.
	// Every type may have those. Each list has a blank before and after every word.
	Familiar, Inheritable string
	// BuiltIn are common names that every file has, and that the prelude lacks.
	BuiltIn string
	// CatchAll are the methods that let a type answer to any name.
	CatchAll []string
}

// A checker finds the problems of an evaluator's file. A macro or a generator may supply any
// name, so one that is missing is only suspected.
type checker struct {
	*evaluator
	infer.Report
	// foreign are the names that the file imports from outside the checkout.
	foreign map[string]bool
}

// problems returns those of the evaluator's file, and whether they could be looked for.
func (e *evaluator) problems() ([]lang.Problem, bool) {
	if e.subject.file.Facts.Problem != "" {
		return nil, false
	}
	c := &checker{evaluator: e, foreign: map[string]bool{}}
	each := func(site compact.Site) ref {
		e.nextSite()
		c.At = site.At
		return ref{e.subject, site.Node}
	}
	for site := range e.subject.Imports() {
		c.checkImport(each(site))
	}
	for site := range e.subject.Sites() {
		switch n := each(site); {
		case site.Access == ir.Declares:
			c.checkOverride(n)
		case n.op() == ir.Call || n.op() == ir.New || n.op() == ir.Reference:
			c.checkCallee(n)
			if e.rules.CountsArguments && n.op() != ir.Reference {
				c.checkArguments(n, argumentsOf(n))
			}
		case site.Access == ir.Names:
			c.checkName(n, wantAny)
		case site.Access != ir.Implies || n.op() == ir.Member:
			c.checkName(n, wantValue)
		}
	}
	for site := range e.subject.Checks() {
		if n := each(site); n.op() == ir.Concrete {
			c.checkConcrete(n.child(0))
		} else if n.op() == ir.Passes {
			c.checkPassed(n)
		}
	}
	if e.Limited || e.other != nil && e.other.Limited { // what was not found may have been cut off
		return nil, false
	}
	return e.subject.Unexcused(c.Problems()), true
}

func (c *checker) checkImport(n ref) {
	switch {
	case n.op() == ir.File && c.rules.Locator != nil:
		if found := c.lookups.Ask(fileLookup(n), c.find); len(found.nodes) == 0 && found.namespace == "" && n.text() != "" {
			c.NoModule(n.text())
		}
	case n.op() == ir.Path && c.isJVM():
		if !slices.ContainsFunc(c.denote(n, wantAny), isDeclared) {
			c.foreign[ir.Last(n.text())] = true
		}
	}
}

func (c *checker) isJVM() bool { return c.rules.FromPeer != nil }

func isDeclared(m referent) bool { return m.decl.exists() }

func (c *checker) checkCallee(call ref) {
	chosen := c.choose(call)
	switch {
	case call.op() == ir.New:
		c.checkName(call.child(callCallee), wantType)
	case len(chosen.all) == 0 && !chosen.constructed.decl.exists() && (chosen.named == nil || !isDeclared(*chosen.named)):
		c.checkName(call.child(callCallee), wantCallee)
	}
}

// checkName reports a name that has no declaration, where the checkout may have had one.
func (c *checker) checkName(n ref, w want) {
	for n.op() == ir.Apply || n.op() == ir.Static {
		n = n.child(0)
	}
	name, op := ir.Last(n.text()), n.op()
	if op != ir.Name && op != ir.TypeName && op != ir.Member && op != ir.TypeMember && op != ir.Path || name == "" || name == ir.Constructor {
		return
	}
	referents := c.denote(n, w)
	if slices.ContainsFunc(referents, func(m referent) bool { return isDeclared(m) || m.value.kind == namespace }) || c.isMacro(name) {
		return
	}
	switch {
	case op == ir.Member || op == ir.TypeMember:
		c.checkMember(c.eval(n.child(1)), name)
	case compact.Listed(c.rules.BuiltIn, name):
	case len(referents) == 0:
		c.undefined(n, name)
	case c.mayBeOwn(referents[0].value.name):
		c.Undefined(lang.Suspected, name, "")
	}
}

func (c *checker) undefined(n ref, name string) {
	if n.op() != ir.Name || c.seesAll(n.child(0), name) {
		c.Undefined(lang.Suspected, name, c.importer(n.child(0)))
	} else {
		c.Undefined(c.inheritedProof(), name, "")
	}
}

// inheritedProof is that for a name which a library's type may supply. Where an override
// says that it is one, the loss of any other member is enough.
func (c *checker) inheritedProof() lang.Proof {
	if c.rules.StrictOverrides {
		return lang.Suspected
	}
	return lang.Doubtful
}

// importer returns the file's path if a scope can have a library's name only by an import that spells it.
func (c *checker) importer(scope ref) string {
	for ; scope.exists(); scope = scope.owner() {
		if scope.child(ir.DeclWildcards).exists() {
			return ""
		}
	}
	if !c.isJVM() && c.rules.Model != Traits {
		return ""
	}
	return c.subject.file.Path
}

func (c *checker) isMacro(name string) bool {
	found := false
	if c.headers != nil {
		c.visible(name, c.subject, func(d declarer, _ bool) { found = found || len(d.macros) > 0 })
	}
	return found
}

// mayBeOwn reports whether a full name is in or below one of the checkout's namespaces. On the
// JVM the first word of one says nothing, since it is a domain's last.
func (c *checker) mayBeOwn(full string) bool {
	owner, _ := ir.Split(full)
	if owner == "" {
		return c.rules.Loads
	}
	for depth := strings.Count(owner, "."); depth > 0 || depth == 0 && !c.isJVM(); depth-- {
		if c.ask(ir.NamespaceKey+owner).fingerprint == ownNamespace {
			return true
		}
		owner, _ = ir.Split(owner)
	}
	return false
}

// seesAll reports whether no type around a scope can have a name from a library.
func (c *checker) seesAll(scope ref, name string) bool {
	for ; scope.exists() && !c.rules.ExplicitSelf; scope = scope.owner() {
		if scope.hasMembers() && !c.showsAll(c.eval(scope), name) {
			return false
		}
	}
	return true
}

func (c *checker) checkMember(on value, name string) {
	switch {
	case on.kind == namespace && on.decl.exists():
		c.NoMember(lang.Suspected, on.decl.symbol(), name)
		return
	case on.kind == namespace:
		c.Undefined(lang.Suspected, name, "")
		return
	}
	bounds := c.upperBounds(on)
	if len(bounds) == 0 || bounds[0].decl.op() != ir.Type || bounds[0].external() {
		return
	}
	proof := lang.Suspected
	switch {
	case on.likely, c.rules.Model == Open && bounds[0].decl.is(ir.Abstract): // a module's host may have it
		proof = lang.Doubtful
	case !c.showsAll(on, name):
		proof = c.inheritedProof()
	}
	if owner := bounds[0].decl.symbol(); owner.Def != nil {
		c.NoMember(proof, owner, name)
	} else {
		c.Undefined(proof, name, "")
	}
}

// showsAll reports whether the checkout declares every member of a name that a value can have.
func (c *checker) showsAll(on value, name string) bool {
	bounds := c.upperBounds(on)
	if len(bounds) == 0 || on.approximate || compact.Listed(c.rules.Inheritable, name) {
		return false
	}
	for _, t := range bounds {
		lineage := c.lineage(t)
		if len(lineage) == 0 || len(lineage) > maxLineage || slices.ContainsFunc(lineage, c.hidesMembers) {
			return false
		}
	}
	return true
}

// hidesMembers reports whether a supertype may have members that it is not seen to declare.
func (c *checker) hidesMembers(f supertype) bool {
	switch {
	case f.as.external() || f.as.kind != instance:
		// A library's trait adds only what a type's own method of that name comes before.
		return (c.rules.Model != Traits || f.depth == 0) && !compact.Listed(c.rules.Familiar, ir.Last(f.as.fullName()))
	case f.as.likely || f.scope.unit.file.Facts.Problem != "":
		return true
	case slices.Contains(c.noted(f, ir.Inherited), ref{}):
		return true
	}
	return slices.ContainsFunc(c.rules.CatchAll, func(name string) bool { return len(c.membersOf(f, name)) > 0 })
}
