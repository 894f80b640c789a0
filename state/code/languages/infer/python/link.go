package python

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// A linker turns what one site denotes into targets.
type linker struct {
	*evaluator
	*infer.Linker
}

// LinkSite implements [infer.SiteLinker]. A name that may mean something unknown is also unresolved.
func (l *linker) LinkSite() {
	n := ref{l.current, l.Site.Node}
	if n.op() == ir.Request {
		l.linkRequest(n)
		return
	}
	denoted := l.denote(n)
	switch l.Site.Access {
	case ir.Implicit:
		l.linkSpecial(denoted)
		return
	case ir.Raise:
		if l.Site.Access = ir.Load; slices.ContainsFunc(l.load(denoted), isClass) {
			l.Site.Access = ir.Invoke
		}
	}
	l.linkAll(denoted, false, 0)
	if len(denoted) == 0 || slices.ContainsFunc(denoted, value.isUnknown) {
		if name := spelling(n, 0); name != "" {
			l.Add(lang.Target{Name: name}, l.use(false), false)
		}
	}
}

func isClass(v value) bool { return v.kind == class }

// linkSpecial links a statement to the special methods that it runs. Nearly every loop is over
// something unknown, so those are not counted as unresolved.
func (l *linker) linkSpecial(denoted set) {
	likely := l.ambiguous(denoted)
	for _, v := range denoted {
		if v.kind == function && v.bound != nil && v.bound.receiver.kind == instance {
			v.likely = v.likely || likely
			l.linkTo(v, v.code(), lang.Call)
		}
	}
}

// spelling returns the name that a site looks up, through the branches and type
// tests around it. A local variable has none.
func spelling(n ref, depth int) string {
	switch n.op() {
	case ir.Attribute, ir.From, ir.Global:
		return n.text()
	case ir.Narrow, ir.Exclude, ir.Union:
		for i := 0; depth <= maxNesting && i < min(n.len(), maxNesting) && (i == 0 || n.op() == ir.Union); i++ {
			if name := spelling(n.kid(i), depth+1); name != "" {
				return name
			}
		}
	}
	return ""
}

// linkAll links the site to each thing that it denotes, through so many aliases.
func (l *linker) linkAll(denoted set, likely bool, aliases int) {
	likely = likely || l.ambiguous(denoted)
	for _, v := range denoted {
		v.likely = v.likely || likely
		switch v.kind {
		case function:
			l.linkTo(v, v.code(), l.use(true))
		case property:
			l.linkProperty(v)
		case class:
			if n := (ref{l.current, l.Site.Node}); n.op() == ir.Attribute && n.text() == "__class__" {
				l.linkHeld(set{v})
			} else {
				l.linkClass(v)
			}
		case variable:
			l.linkVariable(v, aliases)
		case local:
			if l.Site.Access == ir.Invoke {
				l.linkHeld(l.load(set{v}))
			}
		case foreign:
			if i := strings.LastIndexByte(v.name, '.'); i >= 0 && aliases == 0 {
				l.Add(lang.Target{Name: v.name[i+1:], Qualified: v.name}, l.use(false), v.likely)
			}
		}
	}
}

// ambiguous reports whether a site could mean several things at run time. Overloads
// are one function, and the fields that classes of one ancestry assign are one slot.
func (l *linker) ambiguous(denoted set) bool {
	if len(denoted) < 2 {
		return false
	}
	var first value
	for _, v := range denoted {
		switch {
		case v.isUnknown():
			return true
		case v.kind == variable && v.bound == nil && v.at.kid(0).op() == ir.None:
			// The stand-in for an import that failed is never what is used.
		case first.kind == unknown:
			first = v
		case !sameThing(first, v):
			return true
		}
	}
	return false
}

func sameThing(a, b value) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.kind == variable && a.bound != nil && b.bound != nil && a.bound.receiver == b.bound.receiver:
		return true
	case a.kind == variable:
		return a.at.def() == b.at.def() && a.at.unit == b.at.unit
	case a.kind == function && a.at.unit == b.at.unit && a.overloads != 0:
		return a.overloads == b.overloads
	}
	return a.at == b.at && a.name == b.name
}

// use returns what the site does with its target.
func (l *linker) use(isFunction bool) lang.Use {
	switch {
	case l.Site.Access == ir.Invoke:
		return lang.Call
	case l.Site.Access == ir.Load && isFunction:
		return lang.Value
	}
	return lang.Mention
}

// linkTo links the site to the definition at n, which v stands for.
func (l *linker) linkTo(v value, n ref, use lang.Use) {
	if !n.op().Defines() {
		return
	}
	receiver := ""
	if v.bound != nil && v.bound.dynamic && v.kind != variable {
		receiver = v.bound.receiver.at.symbolID()
	}
	l.AddSymbol(lang.Symbol{File: n.unit.file, Def: n.def()}, receiver, use, v.likely)
}

// linkProperty links to the accessor that the site runs.
func (l *linker) linkProperty(v value) {
	accessor, use := v.at.kid(int(ir.Load)), lang.Call
	switch access := l.Site.Access; {
	case access == ir.Name || v.bound == nil:
		use = lang.Mention
	case access == ir.Store || access == ir.Delete:
		if own := v.at.kid(int(access)); own.id != 0 {
			accessor = own
		} else {
			use = lang.Mention
		}
	}
	l.linkTo(v, accessor, use)
}

func (l *linker) linkClass(c value) {
	l.linkTo(c, c.at, l.use(false))
	if l.Site.Access == ir.Invoke {
		for _, constructor := range l.constructors(c).guessedIf(c.likely) {
			l.linkTo(constructor, constructor.code(), lang.Call)
		}
	}
}

// linkVariable links to a variable, and to the function or class that it holds when
// the site calls that or passes it on.
func (l *linker) linkVariable(v value, aliases int) {
	l.linkTo(v, v.at, l.use(false))
	switch access := l.Site.Access; {
	case v.at.op() == ir.Alias && (access == ir.Invoke || access == ir.Load):
		if aliases == infer.MaxAliases || l.Exhausted() {
			return
		}
		named := slices.DeleteFunc(slices.Clone(l.denote(v.at.kid(0))), func(n value) bool {
			return n.kind != function && n.kind != class && (n.kind != variable || n.at.op() != ir.Alias)
		})
		overridable := v.bound != nil && v.bound.dynamic && slices.ContainsFunc(named, func(n value) bool { return n.kind == class })
		l.linkAll(named, v.likely || overridable, aliases+1)
	case access == ir.Invoke:
		l.linkHeld(l.load(set{v}))
	}
}

// linkHeld links a call to the classes that its callee was inferred to hold.
func (l *linker) linkHeld(held set) {
	if l.Site.Access != ir.Invoke {
		return
	}
	for _, v := range held {
		if v.kind == class && l.Findable(v.at.def()) {
			v.likely = v.likely || !v.self || len(held) > 1
			l.linkClass(v)
		}
	}
}
