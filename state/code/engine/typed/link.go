package typed

import (
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A linker turns what one site denotes into targets.
type linker struct {
	*evaluator
	sites lang.Sites
	site  compact.Site
	// In a language with headers, expands says that the site names a macro.
	expands  bool
	linkages map[ref]linkage
}

// link returns the targets of every site in the evaluator's file.
func (e *evaluator) link() lang.Sites {
	l := linker{evaluator: e, sites: lang.Sites{}, linkages: map[ref]linkage{}}
	for l.site = range e.subject.Sites() {
		e.nextSite()
		n := ref{e.subject, l.site.Node}
		l.expands = e.headers != nil && l.linkMacros(n) > 0
		switch l.site.Access {
		case ir.Declares:
			if e.headers != nil {
				l.linkDeclaration(n)
			}
		case ir.Load, ir.Store:
			l.linkName(n, wantValue)
		case ir.Names:
			l.linkName(n, wantAny)
		case ir.Calls, ir.Implies:
			if op := n.op(); op == ir.Call || op == ir.New || op == ir.Reference {
				l.linkCall(n)
			} else {
				l.linkName(n, wantValue)
			}
		}
	}
	return l.sites
}

func (l *linker) linkName(n ref, w want) {
	arity := 0
	if n.op() == ir.Apply {
		n, arity = n.child(0), n.len()-1
	}
	referents := l.denote(n, w)
	switch {
	case len(referents) == 0:
		l.unresolved(n, lang.Mention)
	case n.op() == ir.TypeName || n.op() == ir.TypeMember:
		l.linkTo(l.pickType(referents, arity), lang.Mention)
	case w == wantAny:
		for _, m := range referents {
			l.linkTo(m, lang.Mention)
		}
	case referents[0].accessor && l.site.Access == ir.Store:
		l.linkTo(l.setterOf(referents[0]), lang.Call)
	case referents[0].accessor:
		l.linkTo(referents[0], lang.Call)
	case referents[0].decl.op() == ir.Function:
		c := &choice{all: l.distinct(referents)}
		c.chooseWithoutArguments()
		l.linkChoice(c, n, lang.Value)
	case referents[0].decl.op() == ir.Type:
		l.linkTo(l.pickType(referents, arity), lang.Mention)
	case referents[0].decl.is(ir.Computed):
		l.linkTo(referents[0], lang.Call)
	default:
		l.linkTo(referents[0], lang.Mention)
	}
}

func (l *linker) linkCall(call ref) {
	c, callee, use := l.choose(call), call.child(callCallee), lang.Call
	if call.op() == ir.Reference {
		use = lang.Value
	}
	if c.named != nil {
		l.linkTo(*c.named, use)
	}
	switch {
	case c.constructed.decl.op() == ir.Type && callee.op() != ir.Super && callee.op() != ir.Type:
		l.linkTo(referent{decl: c.constructed.decl, likely: c.constructed.likely}, use)
	case c.constructed.nameOnly():
		l.linkTo(referent{value: c.constructed}, use)
	}
	if len(c.all) > 0 || c.named == nil && !c.constructed.known() {
		l.linkChoice(c, callee, use)
	}
}

// linkChoice links the site to the function that was chosen, and to its other declarations.
func (l *linker) linkChoice(c *choice, callee ref, use lang.Use) {
	switch {
	case l.model.areVariants(c.all):
		for _, duplicate := range c.all {
			duplicate.likely = true
			l.linkTo(duplicate, use)
		}
	case len(c.all) > 0 && c.best == nil && l.libraryAncestor(c.all[0].on) != "" && !c.constructed.known():
		l.linkTo(referent{value: value{name: ir.Join(l.libraryAncestor(c.all[0].on), callee.text())}}, use)
	case c.best == nil || len(c.ties) > 0 && !c.best.decl.unit.isPrelude():
		if c.constructed.decl.exists() {
			callee = c.constructed.decl
		}
		if len(c.all) == 0 || c.best != nil || !c.constructed.known() || len(c.all) > 1 {
			l.unresolved(callee, use)
		}
	default:
		best := c.best.referent
		best.likely = best.likely || c.best.guessed
		l.linkTo(best, use)
		for _, other := range c.all {
			joined := other.decl.is(ir.Prototype) != best.decl.is(ir.Prototype) || l.rules.Variants && mayBeVariants(best.decl, other.decl)
			// A generated method has no source, so the one that it overrides is what a reader sees called.
			overridden := other.depth > best.depth && other.decl.is(ir.Virtual) && best.decl.definedName() != other.decl.definedName()
			if l.headers == nil && (other.depth == best.depth && joined || overridden && l.isJava()) && l.sameSignature(best, other) {
				other.likely = best.likely
				l.linkTo(other, use)
			}
		}
	}
}

// areConditional reports whether there are several functions, and each is in only some builds.
func areConditional(all []referent) bool {
	return len(all) > 1 && !slices.ContainsFunc(all, func(m referent) bool { return !m.decl.is(ir.Conditional) })
}

// mayBeVariants reports whether two functions may be one, as different builds have it.
func mayBeVariants(a, b ref) bool {
	return a.is(ir.Conditional) && b.is(ir.Conditional) && a.owner() == b.owner() && a.generics().len() == b.generics().len()
}

// unresolved records that the name in a node has no known target.
func (l *linker) unresolved(n ref, use lang.Use) {
	for n.op() == ir.Apply || n.op() == ir.Imported {
		n = n.child(0)
	}
	if l.headers != nil && l.linkUndeclared(n, use) {
		return
	}
	if name := ir.Last(n.text()); name != "" && l.site.Access != ir.Implies && n.op() != ir.File {
		l.add(lang.Target{Name: name}, use, false)
	}
}

func (l *linker) add(t lang.Target, use lang.Use, likely bool) {
	infer.Link(l.sites, t, lang.Site{At: l.site.At, Use: use, Likely: likely})
}

// linkTo links the site to the definition that a referent has, or to its name in a library.
func (l *linker) linkTo(m referent, use lang.Use) {
	if !m.decl.exists() {
		if name := m.value.name; name != "" && m.value.kind != namespace && l.site.Access != ir.Implies {
			l.add(lang.Target{Name: ir.Last(name), Qualified: name}, use, false)
		}
		return
	}
	s := m.decl.symbol()
	if s.Def == nil || m.decl.unit.isPrelude() && l.site.Access == ir.Implies {
		return
	}
	t := lang.Target{Name: s.Def.Name, Path: s.File.Path, Qualified: s.Def.Qualified}
	if m.decl.unit.isPrelude() {
		t.Qualified = ir.Join(namespacesAround(m.decl)[0], infer.Unnumbered(t.Qualified))
	} else if m.decl.is(ir.Virtual) && !m.on.direct && use != lang.Mention {
		t.Receiver = typeID(m.decl.owner())
		if bounds := l.upperBounds(m.on); len(bounds) == 1 && bounds[0].decl.op() == ir.Type {
			t.Receiver = typeID(bounds[0].decl)
		}
	}
	if l.headers != nil && t.Path != "" {
		l.addDefinitions(m, t, use)
		return
	}
	l.add(t, use, m.likely)
}

// typeID names a type, as a [lang.Target] has it for its Receiver. That of an anonymous
// one holds for as long as its file's content.
func typeID(decl ref) string {
	switch s := decl.symbol(); {
	case decl.is(ir.Partial):
		return decl.text()
	case s.Def != nil:
		return s.ID()
	}
	return lang.ID(decl.unit.file.Path, strconv.Itoa(int(decl.id)))
}
