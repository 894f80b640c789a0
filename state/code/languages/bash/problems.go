package bash

import (
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

// problems returns those of a script with some uses, and whether they could be looked for. Any
// command may be a program on the path, and a function takes any arguments.
func (s *scripts) problems(f *lang.File, all []lang.Uses) ([]lang.Problem, bool) {
	if f.Facts.Problem != "" {
		return nil, false
	}
	var report infer.Report
	for _, uses := range all {
		proof := lang.Doubtful // the function may have wrapped the program of its name
		if strings.ContainsAny(uses.Name, "_:") {
			proof = lang.Suspected
		}
		for _, site := range uses.Sites {
			if report.At = site.At; uses.Unresolved() {
				report.Undefined(proof, uses.Name, "")
			}
		}
	}
	ir := compact.Open(f.Facts.Private)
	for site := range ir.Imports() {
		if file, _ := s.locate(f, ir.Text(site.Node)); file == nil && !strings.Contains(path.Base(ir.Text(site.Node)), unknown) {
			report.At = site.At
			report.NoModule(path.Base(ir.Text(site.Node)))
		}
	}
	return report.Problems(), true
}
