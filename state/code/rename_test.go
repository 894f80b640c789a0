package code_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/rename"
	"github.com/roost/roost/state/code/rewrite"
)

// TestRenameCases runs each case under testdata/rename, whose README has the form.
func TestRenameCases(t *testing.T) {
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, file := range must(filepath.Glob("../../testdata/rename/*.txtar"))(t) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			for _, save := range []func(string) string{
				func(text string) string { return text },
				windows,
				func(text string) string {
					return must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(windows(text)))(t)
				},
			} {
				if !t.Failed() {
					runRenameCase(t, must(txtar.ParseFile(file))(t), save)
				}
			}
		})
	}
}

func runRenameCase(t *testing.T, archive *txtar.Archive, save func(string) string) {
	choice := regexp.MustCompile(`«(.*?)\|(.*?)»`)
	p := newProject(t, "")
	for _, f := range archive.Files {
		p.write(choice.ReplaceAllString(f.Name, "$1"), save(choice.ReplaceAllString(string(f.Data), "$1")))
	}
	for line := range strings.Lines(string(archive.Comment)) {
		words := strings.Fields(line)
		changes, left, err := p.planRename(words[1], words[2])
		switch reason := strings.Join(words[3:], " "); {
		case words[0] == "refuse" && (err == nil || !strings.Contains(err.Error(), reason)), words[0] == "rename" && err != nil:
			t.Errorf("%sgot %v", line, err)
		case words[0] == "rename":
			wantList(t, line, left, words[3:]...)
			check(t, rewrite.Journal(filepath.Join(t.TempDir(), "journal")).Apply(t.Context(), p.root, changes))
		}
	}
	for _, f := range archive.Files {
		name := choice.ReplaceAllString(f.Name, "$2")
		if got, _ := os.ReadFile(p.path(name)); string(got) != save(choice.ReplaceAllString(string(f.Data), "$2")) {
			t.Errorf("%s has become:\n%s", name, got)
		}
	}
	if files := p.files(); len(files) != len(archive.Files) {
		t.Errorf("the checkout has %q", files)
	}
}

func (p *project) planRename(name, to string) (changes []rewrite.Change, left []string, err error) {
	err = p.view().Query(p.t.Context(), func(s *graph.Snapshot) error {
		plan, err := rename.ByName(p.t.Context(), s, name, to)
		if err != nil {
			return err
		}
		left = nil
		for _, mention := range plan.Left {
			left = append(left, fmt.Sprint(mention.File.Path, ":", must(s.Hit(mention.File, mention.At))(p.t).Line))
		}
		changes, err = plan.Changes(s)
		return err
	})
	return changes, left, err
}
