package typescript

import (
	"bytes"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// Entry implements [lang.Runtime]. A test is a whole file, since its cases are
// callbacks without names.
func (r *resolver) Entry(s lang.Symbol) (lang.Entry, error) {
	if s.Def != nil {
		return lang.ByName, nil
	}
	src, err := r.Tree.Read(s.File)
	switch {
	case isTest(s.File, src):
		return lang.Test, err
	case bytes.HasPrefix(src, []byte("#!")):
		return lang.Program, err
	}
	return lang.ByName, err
}

// RunsOnLoad implements [lang.Runtime].
func (*resolver) RunsOnLoad(holder lang.Symbol, site lang.Site) bool {
	switch {
	case holder.Def == nil:
		for s := range compact.Open(holder.File.Facts.Private).Sites() {
			if s.At >= site.At {
				return s.Access != ir.Name
			}
		}
	case holder.Def.Kind == lang.Component: // its code runs when it is rendered
		return false
	case holder.Def.Kind.Callable():
		return site.Use == lang.Call && site.At < holder.Def.At // a decorator
	}
	return site.Use == lang.Call && holder.Def != nil && holder.Def.Kind != lang.Field
}

// LoadedWith implements [lang.Runtime].
func (*resolver) LoadedWith(*lang.File) ([]*lang.File, bool) { return nil, true }

// EntryFiles implements [lang.Exporting].
func (r *resolver) EntryFiles(folder string) ([]*lang.File, bool) {
	return r.locator.EntryFiles(folder)
}
