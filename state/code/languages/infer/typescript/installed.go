package typescript

import (
	"strings"

	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// A name from a library is foreign whether or not the library is installed. Its declarations
// are read only when it is called, used as a type or asked for a member, which is where the
// checkout's own values may pass through it.

// Expiry implements [lang.Expiring].
func (r *resolver) Expiry() func() bool {
	if r.installation == nil {
		return func() bool { return false }
	}
	return r.installation.Expired
}

// isModule reports whether a foreign value is a whole library, as an import gives it.
func (v value) isModule() bool { return v.at.id != 0 && v.name == v.at.text() }

// declarations returns what an installed library declares for one of its exports, or for
// its default export if v is the library itself.
func (e *evaluator) declarations(v value) set {
	if v.kind != foreign || v.at.id == 0 || !strings.HasPrefix(v.name, v.at.text()) {
		return nil
	}
	m := value{kind: module, resolution: e.ask(locate.Installed(v.at.unit.file.Path, v.at.text()))}
	whole := func() set { return e.exported(m.resolution, ir.Default).with(e.whole(m)...).known() }
	if v.isModule() {
		return whole()
	}
	name := v.name[len(v.at.text())+1:]
	if found := e.exported(m.resolution, name).known(); len(found) > 0 {
		return found
	}
	return e.members(e.load(whole()), name).known()
}

// revealed returns the concrete values of n, with each export of an installed library as it is declared.
func (e *evaluator) revealed(n ref) set {
	values := e.concrete(e.eval(n))
	if !values.has(foreign) {
		return values
	}
	return values.flatMap(func(v value) set {
		if declared := e.concrete(e.load(e.declarations(v))).known(); len(declared) > 0 {
			return declared
		}
		return set{v}
	})
}
