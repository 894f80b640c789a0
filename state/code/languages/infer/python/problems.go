package python

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// A checker finds the problems of one file. Any code may give an object an attribute, so one
// that is missing is only suspected.
type checker struct {
	*evaluator
	*infer.Report
	// probed are the attributes that the file tests for.
	probed map[string]bool
}

// Check implements [infer.SiteLinker].
func (l *linker) Check(report *infer.Report) {
	c := &checker{evaluator: l.evaluator, Report: report, probed: map[string]bool{}}
	for site := range c.current.Checks() {
		if n := (ref{c.current, site.Node}); n.op() == ir.Probes {
			c.probed[n.text()] = true
		}
	}
	each := func(site compact.Site) ref {
		c.Refill()
		c.At = site.At
		return ref{c.current, site.Node}
	}
	for site := range c.current.Imports() {
		c.checkModule(each(site))
	}
	imported := map[ref]bool{} // each use of an imported name has the node of its import
	for site := range c.current.Sites() {
		switch n := each(site); {
		case n.op() == ir.From:
			if !imported[n] {
				c.checkMember(c.denote(n.kid(0)), n.text(), lang.Proven)
			}
			imported[n] = true
		case site.Access == ir.Store:
		case n.op() == ir.Global:
			c.checkGlobal(n, site.Access)
		case n.op() == ir.Attribute && !c.probed[n.text()]:
			c.checkMember(c.eval(n.kid(0)), n.text(), lang.Suspected)
		}
	}
	for site := range c.current.Checks() {
		if n := each(site); n.op() == ir.Passes {
			c.checkCall(n)
		}
	}
}

// checkModule only suspects a module, since it may be generated, compiled or installed.
func (c *checker) checkModule(n ref) {
	if n.op() == ir.From {
		n = n.kid(0)
	}
	top, _, _ := strings.Cut(n.text(), ".")
	if c.locate(n).kind == absent && !isStandard(top) {
		c.NoModule(n.text())
	}
}

// injected are the names that some interpreter or tool gives every module.
const injected = ` _ gettext ngettext copyright credits license reveal_type reveal_locals get_ipython display profile
WindowsError PythonFinalizationError basestring buffer cmp execfile file long raw_input reduce reload unichr unicode xrange `

func (c *checker) checkGlobal(n ref, access ir.Access) {
	name := n.text()
	if compact.Listed(injected, name) || strings.HasPrefix(name, "__") || slices.ContainsFunc(c.denote(n), func(v value) bool { return v.kind != unknown }) {
		return
	}
	// An annotation may never be evaluated, and a file without imports may be run with names of another's.
	file, proof := ref{c.current, ir.Root}, lang.Proven
	if access == ir.Name || file.kid(ir.FileStars).len() > 0 || file.kid(ir.FileOpen).id != 0 || c.isConfiguration() {
		proof = lang.Suspected
	}
	if _, bound := file.kid(ir.FileTable).lookup(name); !bound && (file.kid(ir.FileStars).len() == 0 || c.ask(infer.Origin(c.current.file, name)).file == nil) {
		c.Undefined(proof, name, c.current.file.Path)
	}
}

// isConfiguration reports whether the file may be one that a tool runs with names of its own.
func (c *checker) isConfiguration() bool {
	f := c.current.file
	return strings.HasSuffix(f.Path, "conf.py") || strings.HasSuffix(f.Path, "config.py") && !slices.ContainsFunc(f.Facts.Defs, func(d lang.Def) bool { return d.Kind == lang.Class })
}

// checkMember reports a name that none of some values has, if they are all the checkout's.
func (c *checker) checkMember(owners set, name string, proof lang.Proof) {
	if len(owners) == 0 || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return
	}
	var owner lang.Symbol
	for _, v := range slices.Backward(owners) {
		var least lang.Proof
		switch {
		case v.kind == module && !v.likely:
			owner, least = c.lacksExport(*v.location, name)
		case v.kind == class || v.kind == instance || v.kind == super:
			owner, least = v.at.Symbol(), c.lacksMember(v, name)
		default:
			return
		}
		if proof = max(proof, least); proof == lang.Unjudged {
			return
		}
	}
	if owner.File == nil { // a folder without a file, which has only modules
		c.NoModule(name)
	} else {
		c.NoMember(proof, owner, name)
	}
}

// lacksExport returns how sure it is that a module lacks a name: [lang.Unjudged] if not at all.
func (c *checker) lacksExport(p location, name string) (lang.Symbol, lang.Proof) {
	owner := lang.Symbol{File: p.file}
	if c.submodule(p, name) != nil {
		return owner, lang.Unjudged
	}
	if p.file == nil {
		return owner, lang.Suspected
	}
	file := ref{c.unit(p.file), ir.Root}
	_, bound := file.kid(ir.FileTable).lookup(name)
	_, dynamic := file.kid(ir.FileTable).lookup(ir.Dynamic)
	hasStars := file.kid(ir.FileStars).len() > 0
	switch {
	case bound, p.file.Facts.Problem != "", hasStars && len(c.moduleName(file.unit, name)) > 0:
		return owner, lang.Unjudged
	case dynamic:
		return owner, lang.Doubtful
	case hasStars, p.stubbed, file.kid(ir.FileOpen).id != 0, p.kind != plain: // a package may have a module that is generated
		return owner, lang.Suspected
	}
	return owner, lang.Proven
}

// lacksMember is lacksExport for a class or its instance.
func (c *checker) lacksMember(v value, name string) lang.Proof {
	if slices.ContainsFunc(c.member(v, name), func(m value) bool { return m.kind != unknown && m.kind != foreign }) {
		return lang.Unjudged
	}
	for _, ancestor := range c.order(v.at) {
		if ancestor.kind != class {
			if !addsNoMembers(ancestor.name) && !ir.IsBuiltin(ancestor.name) && !isEnum(ancestor.name) {
				return lang.Doubtful
			}
			continue
		}
		if _, bound := ancestor.at.kid(ir.ClassTable).lookup(name); bound && (v.kind != super || ancestor.at != v.at) || ancestor.at.unit.file.Facts.Problem != "" {
			return lang.Unjudged
		}
		if _, dynamic := ancestor.at.kid(ir.ClassTable).lookup(ir.Dynamic); dynamic || v.likely {
			return lang.Doubtful
		}
	}
	return lang.Suspected
}
