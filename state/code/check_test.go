package code_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/state/code/changes"
	checking "github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
)

// TestCheckCases runs each case under testdata/check, whose README has the form.
func TestCheckCases(t *testing.T) {
	for _, file := range must(filepath.Glob("../../testdata/check/*.txtar"))(t) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			var base txtar.Archive
			var want []string
			edits := map[string][]byte{}
			for _, f := range must(txtar.ParseFile(file))(t).Files {
				if name, edited := strings.CutPrefix(f.Name, "after/"); edited {
					edits[name] = f.Data
				} else if name == "want" {
					want = strings.FieldsFunc(string(f.Data), func(r rune) bool { return r == '\n' })
				} else {
					base.Files = append(base.Files, f)
				}
			}
			p := newRepository(t, string(txtar.Format(&base)))
			wantList(t, "as an overlay", p.checked(func(s *graph.Snapshot) (*changes.Pair, error) {
				var files []*graph.File
				var gone []string
				for name, text := range edits {
					if len(text) == 0 {
						gone = append(gone, name)
					} else {
						files = append(files, s.NewFile(name, text))
					}
				}
				return changes.Between(s, s.With(files, gone, nil))
			}), want...)

			for name, text := range edits {
				if p.write(name, string(text)); len(text) == 0 {
					check(t, os.Remove(p.path(name)))
				}
			}
			history, _ := p.workspaces.Locate(p.root)
			tracker, head := changes.NewTracker(history, new(changes.Baselines)), strings.TrimSpace(p.git("rev-parse", "HEAD"))
			sinceHead := func(s *graph.Snapshot) (*changes.Pair, error) { return tracker.Pair(t.Context(), s, head) }
			wantList(t, "on the disk", p.checked(sinceHead), want...)
			p.git("checkout", "-q", ".")
			p.git("clean", "-qfd")
			wantList(t, "undone", p.checked(sinceHead))
		})
	}
}

// checked returns the report on a pair in the form of a case's want.
func (p *project) checked(pairOf func(*graph.Snapshot) (*changes.Pair, error)) (lines []string) {
	p.query(func(s *graph.Snapshot) error {
		pair, err := pairOf(s)
		if err != nil {
			return err
		}
		report, err := checking.Compare(p.t.Context(), pair)
		if err != nil {
			return err
		}
		lines = nil
		for _, problem := range report.Problems {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", problem.Path, problem.Line, problem.Kind, problem.Cause)))
		}
		for _, site := range report.Unchecked {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("unchecked %s:%d", site.Path, site.Line), ":0"))
		}
		return nil
	})
	return lines
}
