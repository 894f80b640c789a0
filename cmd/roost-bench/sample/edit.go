package sample

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// LongPage is the most rows that every contestant will put on one page.
const LongPage = 100

// An Edit gives a file a new text, which ends in a new caller of the function that its Question is about.
type Edit struct {
	Question
	Text string
	// Folders is how many evidently call the function.
	Folders int
}

func (s *Source) addCaller(f function, text, caller string) Edit {
	form := "\nfunc %s() {\n\t%s()\n}\n"
	if s.Language == Python {
		form = "\ndef %s():\n    %s()\n"
	}
	first := strings.Count(text, "\n") + 2
	proofs := map[Site]bool{{f.Path, first}: true, {f.Path, first + 1}: true}
	return Edit{Question{Definition: f.Definition, proofs: proofs}, text + fmt.Sprintf(form, caller, f.Name), s.callingFolders(f)}
}

func (s *Source) callingFolders(f function) int {
	folders := map[string]bool{}
	for _, c := range s.evidentCalls(f) {
		folders[path.Dir(c.Path)] = true
	}
	return len(folders)
}

// signatures adds a first parameter to each of the n functions that most folders call, in files
// that are not yet edited. Each has its name to itself, and its calls fit on a long page.
func (s *Source) signatures(n int, edited map[string]bool) (edits []Edit, _ error) {
	var candidates []function
	folders := map[Site]int{}
	for _, f := range s.functions {
		if f.Owner == "" && len(s.named[f.Name]) == 1 && !s.unbuilt[f.Name] && len(s.calls[f.Name]) < LongPage*9/10 {
			candidates, folders[f.Site] = append(candidates, f), s.callingFolders(f)
		}
	}
	slices.SortStableFunc(candidates, func(a, b function) int { return cmp.Compare(folders[b.Site], folders[a.Site]) })
	parameter := "added int, "
	if s.Language == Python {
		parameter = "added, "
	}
	for _, f := range candidates {
		if len(edits) == n || folders[f.Site] == 0 {
			break
		}
		text, err := fs.ReadFile(s.files, f.Path)
		if err != nil {
			return nil, err
		}
		lines := strings.SplitAfter(string(text), "\n")
		if before, after, found := strings.Cut(lines[f.Line-1], f.Name+"("); found && !edited[f.Path] {
			lines[f.Line-1] = before + f.Name + "(" + parameter + after
			edits, edited[f.Path] = append(edits, s.addCaller(f, strings.Join(lines, ""), fmt.Sprint("afterSignature", len(edits)))), true
		}
	}
	return edits, nil
}
