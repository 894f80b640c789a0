package typescript

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// A checker finds the problems of one file. The evaluator's values are approximate, so a member
// that they lack is only suspected. What is proven rests on declarations alone.
type checker struct {
	*evaluator
	*infer.Report
}

// Check implements [infer.SiteLinker].
func (l *linker) Check(report *infer.Report) {
	c := checker{l.evaluator, report}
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
		// In JavaScript an assignment declares.
		if site.Access == ir.Key || site.Access == ir.Store && c.current.isUntyped() {
			continue
		}
		n := each(site)
		if n.op() == ir.Typed {
			n = n.kid(0)
		}
		if !imported[n] {
			c.checkName(n)
		}
		if n.op() == ir.From {
			imported[n] = true
		}
	}
	for site := range c.current.Checks() {
		switch n := each(site); n.op() {
		case ir.Passes:
			c.checkCall(n.kid(0), arity.ParseArguments(n.text()))
		case ir.Fills:
			c.checkFilled(n)
		case ir.Sets:
			if c.declaredShape(n.kid(0), 0).id != 0 {
				c.checkMember(c.eval(n.kid(0)), n.text())
			}
		case ir.Concrete:
			c.checkClass(n.kid(0))
		}
	}
}

func (u *unit) isUntyped() bool { return strings.Contains(u.part(ir.FileDialect).text(), ir.Untyped) }

// checkModule only suspects a module, since it may be generated, or be no code.
func (c checker) checkModule(n ref) {
	if specifier := n.text(); specifier != "" {
		if m := c.ask(locate.Module(n.unit.file.Path, specifier)); len(m.Files) == 0 && !m.Foreign {
			c.NoModule(specifier)
		}
	}
}

func (c checker) checkName(n ref) {
	switch name := n.text(); n.op() {
	case ir.From:
		proof := lang.Proven
		// The source that a package is built from is inferred.
		if specifier := n.kid(0).text(); strings.IndexAny(specifier, ".~#$") != 0 && !strings.HasPrefix(specifier, "@/") {
			proof = lang.Suspected
		}
		c.checkExport(c.module(n.kid(0)), name, proof)
	case ir.Attribute:
		if found := c.denote(n); !found.has(declaration) && !found.has(module) {
			c.checkMember(c.eval(n.kid(0)), name)
		}
	case ir.Global, ir.Context, ir.Registered:
		path := n.unit.file.Path
		if component.Of(path) != "" { // a plugin may import a library's names for it
			path = ""
		}
		if len(c.denote(n).known()) == 0 && !strings.HasPrefix(name, component.Prefix) {
			proof := lang.Suspected
			if n.op() == ir.Global && mayBePlatforms(name) {
				proof = lang.Doubtful
			}
			c.Undefined(proof, name, path)
		}
	}
}

// checkExport reports a name that a module does not export, with at most some proof.
func (c checker) checkExport(m value, name string, proof lang.Proof) {
	if m.kind != module || m.likely {
		return
	}
	for _, f := range m.resolution.Files {
		u := c.unit(f)
		if _, ok := u.part(ir.FileExports).lookup(name); ok || f.Facts.Problem != "" {
			return
		}
		if u.part(ir.FileStars).len() > 0 {
			if origin := c.ask(infer.Origin(f, name)); len(origin.Files) > 0 {
				return
			} else if origin.Name != "" {
				proof = lang.Suspected
			}
		}
	}
	// Another file may augment a declaration file, and a bundler may give it a default.
	if f := m.resolution.Files[0]; !locate.IsClosed(m.resolution.Files) || strings.HasPrefix(extensionOf(f), ".d.") {
		if proof = lang.Suspected; name == ir.Default || len(c.members(c.load(c.whole(m)), name)) > 0 {
			return
		}
	}
	c.NoMember(proof, lang.Symbol{File: m.resolution.Files[0]}, name)
}

// checkMember reports a name that none of some values has, if they are all the checkout's.
func (c checker) checkMember(owners set, name string) {
	if owners = c.concrete(owners); len(owners) == 0 || isObjectMember(name) {
		return
	}
	if m := owners[len(owners)-1]; m.kind == module && len(owners) <= 2 {
		c.checkExport(m, name, lang.Suspected)
		return
	}
	proof := lang.Suspected
	for _, v := range owners {
		if v.kind != instance && v.kind != class && v.kind != namespace || v.at.unit.isLibrary() || v.at.unit.file.Facts.Problem != "" {
			return
		}
		found := c.member(v, name)
		if found.has(declaration) {
			return
		}
		if len(found) > 0 || v.likely {
			proof = lang.Doubtful
		}
	}
	if owner := owners[0].at.Symbol(); owner.Def != nil {
		c.NoMember(proof, owner, name)
	} else {
		c.Add(lang.Missing, proof, name, "", "the object has no member "+name)
	}
}

// isObjectMember reports whether every object has a name.
func isObjectMember(name string) bool {
	return compact.Listed(" constructor hasOwnProperty isPrototypeOf propertyIsEnumerable prototype toLocaleString toString valueOf ", name)
}

// declarations returns what a name is declared as, through the variables that only name another.
// It returns nothing unless all of that is certain.
func (c checker) declarations(n ref, aliases int) (all set) {
	for _, v := range c.denote(n) {
		switch {
		case v.kind != declaration || v.likely || v.at.unit.isLibrary() || v.at.unit.file.Facts.Problem != "":
			return nil
		case v.at.op() == ir.Alias || v.at.op() == ir.Copy:
			if aliases == infer.MaxAliases || c.Exhausted() || v.at.kid(0).op() == ir.Wrap {
				return nil
			}
			named := c.declarations(v.at.kid(0), aliases+1)
			if len(named) == 0 {
				return nil
			}
			all = append(all, named...)
		default:
			all = append(all, v)
		}
	}
	return all
}

// A callable is one signature by which a definition may be called.
type callable struct{ definition, signature ref }

// isOpaque reports whether a value may have members that roost cannot see.
func (v value) isOpaque() bool {
	return v.kind == foreign || v.kind == unknown || v.kind == instance && locate.IsInstalled(v.at.unit.file.Path)
}

// callables returns all the signatures that a call of n may mean, or nothing if they are not certain.
func (c checker) callables(n ref) (all []callable) {
	if n.op() == ir.Attribute && slices.ContainsFunc(c.concrete(c.eval(n.kid(0))), value.isOpaque) {
		return nil
	}
	for _, v := range c.declarations(n, 0) {
		declared := set{v}
		switch v.at.op() {
		case ir.Interface, ir.TypeAlias, ir.Namespace: // of the same name
			continue
		case ir.Class:
			declared = c.constructor(value{kind: class, at: v.at})
		}
		if len(declared) == 0 {
			return nil
		}
		for _, d := range declared {
			if d.kind != declaration || d.likely || d.at.unit.isLibrary() || d.at.unit.isUntyped() {
				return nil
			}
			t := d.at
			if op := t.op(); op == ir.Function || op == ir.Variable || op == ir.Local {
				t = c.declaredType(t.kid(0), 0)
			}
			switch t.op() {
			case ir.Signature:
				all = append(all, callable{d.at, t})
			case ir.Overloads:
				for i := range t.len() {
					all = append(all, callable{d.at, t.kid(i)})
				}
			default:
				return nil
			}
		}
	}
	return all
}

func (c checker) checkCall(callee ref, passed arity.Arguments) {
	all := c.callables(callee)
	if len(all) == 0 {
		return
	}
	var reason string
	for _, f := range slices.Backward(all) {
		if takes(f.signature, passed.Positional) && !passed.Spread {
			return
		}
		if reason = c.parameters(f.signature).Misfit(passed); reason == "" {
			break
		}
	}
	symbol, name := all[0].definition.Symbol(), "the function"
	if symbol.Def != nil {
		name = symbol.Def.Name
	}
	switch {
	case reason != "" && name == ir.Constructor:
		c.Add(lang.Arguments, lang.Proven, name, symbol.ID(), symbol.Def.Qualified+" "+reason)
	case reason != "":
		c.Misfit(lang.Proven, name, symbol, reason)
	case passed.Spread:
		c.Unjudged(name, symbol)
	}
}

// parameters returns those of a signature. The last may be left out if their types can be void.
func (c checker) parameters(signature ref) arity.Parameters {
	required := signature.number()
	for ; required > 0; required-- {
		declared := parameterAt(signature, required-1)
		if op := declared.op(); op != ir.Reference && op != ir.Conditional && op != ir.Index {
			break
		}
		if types := c.eval(declared); len(types) > 0 && !types.has(variable) && !types.has(deferred) {
			break
		}
	}
	items := make([]string, max(0, signature.len()-ir.SignatureParameters))
	for i := range items {
		switch items[i] = "_"; {
		case parameterAt(signature, i).op() == ir.Rest:
			items[i] = arity.Rest
		case i >= required:
			items[i] += arity.Optional
		}
	}
	return arity.Takes(items...)
}
