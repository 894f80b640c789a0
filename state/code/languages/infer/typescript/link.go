package typescript

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// A linker turns what one site denotes into targets.
type linker struct {
	*evaluator
	*infer.Linker
}

// LinkSite implements [infer.SiteLinker]. A name that may mean something unknown is also unresolved.
func (l *linker) LinkSite() {
	n := ref{l.current, l.Site.Node}
	denoted := l.denote(n)
	l.linkAll(denoted, false, 0)
	if l.Site.Access == ir.Key && !l.isHiddenProp(n) || len(denoted) > 0 && !denoted.has(unknown) {
		return
	}
	if n.op() == ir.Typed {
		n = n.kid(0)
	}
	if op := n.op(); op == ir.Attribute || op == ir.From || op == ir.Global || op == ir.Context || op == ir.Registered {
		l.Add(lang.Target{Name: n.text()}, l.use(false), false)
	}
}

// isHiddenProp reports whether a key is an attribute of an element whose component the checkout
// declares, but makes with a function that is unknown, as in "connect(…)(Row)". It may be any prop.
func (l *linker) isHiddenProp(key ref) bool {
	if key.op() != ir.Attribute || key.kid(0).op() != ir.Argument || key.kid(0).kid(0).op() != ir.Render {
		return false
	}
	tag := key.kid(0).kid(0).kid(0)
	return l.denote(tag).has(declaration) && len(l.eval(tag).known()) == 0
}

// linkAll links the site to each thing that it denotes, through so many aliases.
func (l *linker) linkAll(denoted set, likely bool, aliases int) {
	denoted = denoted.filter(func(v value) bool { return l.means(v, denoted) })
	likely = likely || ambiguous(denoted)
	for _, v := range denoted {
		v.likely = v.likely || likely
		switch {
		case v.kind == declaration:
			l.linkDeclaration(v, aliases)
		case v.kind == foreign && aliases == 0:
			name := v.name[strings.LastIndexByte(v.name, '.')+1:]
			l.Add(lang.Target{Name: name, Qualified: v.name}, l.use(false), false)
		}
	}
}

// means reports whether the site is about v, of all that its name stands for.
func (l *linker) means(v value, all set) bool {
	if v.kind != declaration || len(all) == 1 || l.Site.Access == ir.Name {
		return v.kind != module
	}
	has := func(op compact.Op) bool {
		return slices.ContainsFunc(all, func(w value) bool { return w.kind == declaration && w.at.op() == op })
	}
	switch v.at.op() {
	case ir.Interface, ir.TypeAlias, ir.Typedef, ir.Object:
		return false
	case ir.Namespace:
		return l.Site.Access != ir.Invoke
	case ir.Getter:
		return l.Site.Access != ir.Store || !has(ir.Setter)
	case ir.Setter:
		return l.Site.Access == ir.Store || !has(ir.Getter)
	}
	return true
}

// ambiguous reports whether a site could mean several things. The declarations of one
// name in one file are merged into one thing.
func ambiguous(denoted set) bool {
	return len(denoted) > 1 && slices.ContainsFunc(denoted, func(v value) bool {
		first := denoted[0]
		switch {
		case v.kind != declaration || first.kind != declaration:
			return v.kind == unknown
		case v.at == first.at, v.at.op() == ir.Object, first.at.op() == ir.Object:
			return false
		case v.at.unit != first.at.unit || !v.at.op().Defines() || !first.at.op().Defines():
			return true
		}
		a, b := v.at.def(), first.at.def()
		return a != b && (v.at.op() == first.at.op() && a.Kind.Callable() || infer.Unnumbered(a.Qualified) != infer.Unnumbered(b.Qualified))
	})
}

func (l *linker) linkDeclaration(v value, aliases int) {
	switch access := l.Site.Access; v.at.op() {
	case ir.Function:
		l.linkTo(v, l.use(true))
	case ir.Getter, ir.Setter:
		if runs := (access == ir.Store) == (v.at.op() == ir.Setter); runs && access != ir.Name && access != ir.Key {
			l.linkTo(v, lang.Call)
		} else {
			l.linkTo(v, lang.Mention)
		}
	case ir.Class:
		l.linkClass(v)
	case ir.Alias, ir.Copy:
		l.linkVariable(v)
		if (access == ir.Invoke || access == ir.Indirect || access == ir.Load) && aliases < infer.MaxAliases && !l.Exhausted() {
			l.linkAll(l.denote(v.at.kid(0)).filter(l.follows), v.likely, aliases+1)
		}
	default:
		l.linkVariable(v)
	}
}

// follows reports whether a use of an alias is also one of v, which the alias names.
func (l *linker) follows(v value) bool {
	if v.kind != declaration {
		return v.kind == unknown
	}
	switch v.at.op() {
	case ir.Function, ir.Alias, ir.Copy:
		return true
	case ir.Class, ir.Variable, ir.Local:
		return l.Site.Access == ir.Invoke
	}
	return false
}

func (l *linker) linkVariable(v value) {
	isAlias := (v.at.op() == ir.Alias || v.at.op() == ir.Copy) && v.at.kid(0).op() != ir.Wrap
	if l.Site.Access == ir.Invoke && !isAlias {
		l.linkHeld(l.load(set{v}))
	}
	if !v.at.op().Defines() {
		return
	}
	if l.Site.Access == ir.Indirect && l.concrete(l.load(set{v})).has(function) {
		l.linkTo(v, lang.Call)
	} else {
		l.linkTo(v, l.use(false))
	}
}

// linkHeld links a call to the classes that its callee was inferred to hold.
func (l *linker) linkHeld(held set) {
	for _, v := range held {
		if v.kind == class && v.at.op().Defines() && l.Findable(v.at.def()) {
			v.likely = true
			l.linkClass(v)
		}
	}
}

func (l *linker) linkClass(c value) {
	if c.at.def().Kind.Callable() { // a function with a prototype is its own constructor
		l.linkTo(c, l.use(true))
		return
	}
	if l.linkTo(c, l.use(false)); l.Site.Access != ir.Invoke {
		return
	}
	for _, constructor := range l.constructor(c).guessedIf(c.likely) {
		if constructor.kind == declaration && !constructor.isExternal() {
			l.linkTo(constructor, lang.Call)
		}
	}
}

// use returns what the site does with its target.
func (l *linker) use(isFunction bool) lang.Use {
	switch access := l.Site.Access; {
	case access == ir.Invoke, access == ir.Indirect && isFunction:
		return lang.Call
	case access == ir.Load && isFunction:
		return lang.Value
	}
	return lang.Mention
}

// linkTo links the site to the definition that a declaration is, if it is one.
func (l *linker) linkTo(v value, use lang.Use) {
	if !v.at.op().Defines() {
		return
	}
	if file := v.at.unit.file.Path; locate.IsInstalled(file) {
		if def := v.at.def(); l.Site.Access != ir.Key {
			l.Add(lang.Target{Name: def.Name, Qualified: locate.PackageOf(file) + "." + def.Qualified}, use, false)
		}
		return
	}
	receiver := ""
	if v.receiver.id != 0 && !v.isExternal() && use != lang.Mention {
		receiver = v.receiver.shapeID()
	}
	l.AddSymbol(v.at.Symbol(), receiver, use, v.likely)
}
