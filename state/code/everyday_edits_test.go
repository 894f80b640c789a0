package code_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/lang"
)

// An editCase is the text of a file in testdata/edits, whose README has the format.
type editCase string

// innermostChoice matches a choice that holds no other.
var innermostChoice = regexp.MustCompile(`«((?:import|file|config|member|super|signature)\.\w+):([^«»]*)»`)

func editCases(t *testing.T) map[string]editCase {
	cases := map[string]editCase{}
	for _, file := range must(filepath.Glob("../../testdata/edits/*.txtar"))(t) {
		cases[strings.TrimSuffix(filepath.Base(file), ".txtar")] = editCase(must(os.ReadFile(file))(t))
	}
	return cases
}

// render returns the files that some choices give, by path, and how many alternatives each
// choice has.
func (c editCase) render(t *testing.T, chosen map[string]int) (files map[string]string, alternatives map[string]int) {
	text, alternatives := string(c), map[string]int{}
	for innermostChoice.MatchString(text) {
		text = innermostChoice.ReplaceAllStringFunc(text, func(choice string) string {
			match := innermostChoice.FindStringSubmatch(choice)
			options := strings.Split(match[2], "¦")
			alternatives[match[1]] = len(options)
			return options[chosen[match[1]]%len(options)]
		})
	}
	if at := strings.IndexAny(text, "«¦»"); at >= 0 {
		t.Fatalf("a malformed choice at %.40q", text[at:])
	}
	files = map[string]string{}
	for _, f := range txtar.Parse([]byte(text)).Files {
		files[f.Name] = string(f.Data)
	}
	return files, alternatives
}

func TestEveryLanguageHasEverydayEdits(t *testing.T) {
	var paths []string
	for _, c := range editCases(t) {
		files, _ := c.render(t, nil)
		paths = slices.AppendSeq(paths, maps.Keys(files))
	}
	for _, language := range code.Languages(t.TempDir()) {
		isSource := func(path string) bool { return language.Role(path) == lang.Source }
		if language.Role("README.md") != lang.Prose && !slices.ContainsFunc(paths, isSource) {
			t.Errorf("%s has no case under testdata/edits", language.Name())
		}
	}
}

// A developer takes a project from one state of an edit case to the next.
type developer struct {
	*project
	*rand.Rand
	onDisk map[string]string
}

// save brings the project's files to a state. With half set, it leaves some for later.
func (d developer) save(files map[string]string, half bool) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(files)), maps.Keys(d.onDisk))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		switch text, wanted := files[path]; {
		case text == d.onDisk[path] && wanted || half && d.IntN(2) == 0:
		case wanted:
			d.write(path, text)
			d.onDisk[path] = text
		default:
			check(d.t, os.Remove(d.path(path)))
			delete(d.onDisk, path)
		}
	}
}

// TestEverydayEditsEqualRebuilt goes through every alternative of every choice, so each edit
// is also undone. Now and then it returns to an earlier state, as a switch of branch does.
func TestEverydayEditsEqualRebuilt(t *testing.T) {
	for name, c := range editCases(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := developer{newProject(t, ""), rand.New(rand.NewPCG(*seed, uint64(lang.KeyOf(name)))), map[string]string{}}
			files, alternatives := c.render(t, nil)
			d.save(files, false)
			if calls := strings.Count(strings.Join(d.graph(), "\n"), string(protocol.Callers)+` [{"Site"`); calls < 3 {
				t.Fatalf("%d definitions have callers, so the test would show little", calls)
			}
			var steps []string
			for _, choice := range slices.Sorted(maps.Keys(alternatives)) {
				steps = append(steps, slices.Repeat([]string{choice}, alternatives[choice])...)
			}
			d.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })

			chosen, history := map[string]int{}, []map[string]string{files}
			for _, choice := range steps {
				if d.IntN(8) == 0 {
					earlier := d.IntN(len(history))
					t.Log("back to state", earlier)
					d.save(history[earlier], false)
					d.wantRebuilt()
				}
				chosen[choice]++
				files, _ = c.render(t, chosen)
				history = append(history, files)
				half, restart := d.IntN(5) == 0, d.IntN(10) == 0
				t.Logf("state %d: %s to %d, half %v, restart %v", len(history)-1, choice, chosen[choice]%alternatives[choice], half, restart)
				if restart {
					d.close()
				}
				if d.save(files, half); restart {
					d.open()
				}
				d.wantRebuilt()
			}
		})
	}
}
