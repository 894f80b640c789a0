package overview

import (
	"path"
	"regexp"
	"strings"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
)

const purposeWidth = 110

// purpose returns the first sentence that a folder says of itself, in the package
// comment of one of its files or else in its README.
func purpose(s *graph.Snapshot, own []*graph.File, dir string) (string, error) {
	var reader files.Reader
	for _, f := range own {
		structure := s.Structure(f.Path)
		if f.Facts == nil || structure == nil || path.Dir(f.Path) != dir || s.Foreign(f) {
			continue
		}
		text, err := s.Skim(f, &reader)
		if err != nil {
			return "", err
		}
		if sentence := firstSentence(structure.Preamble(f.Path, text)); sentence != "" {
			return sentence, nil
		}
	}
	for _, name := range []string{"README.md", "README.rst", "README.txt", "README"} {
		if f := s.File(path.Join(dir, name)); f != nil && f.Unread() == nil {
			text, err := s.Text(f)
			return firstSentence(string(text)), err
		}
	}
	return "", nil
}

var (
	blankLine = regexp.MustCompile(`\n\s*\n`)
	// heading matches a line that starts with #, or one with a rule under it.
	heading = regexp.MustCompile(`(?m)^#.*$|^.*\n[=~*-]{3,}\s*$`)
	link    = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	// prose matches a paragraph that is no badge, directive, table or HTML.
	prose = regexp.MustCompile("^[*`_]*\\pL")
)

func firstSentence(text string) string {
	for _, paragraph := range blankLine.Split(text[:min(len(text), 8<<10)], -1) {
		paragraph = link.ReplaceAllString(heading.ReplaceAllString(paragraph, ""), "$1")
		if paragraph = strings.Join(strings.Fields(paragraph), " "); prose.MatchString(paragraph) {
			sentence, _, _ := strings.Cut(paragraph+" ", ". ")
			return graph.Clip([]byte(strings.TrimSpace(sentence)), purposeWidth)
		}
	}
	return ""
}
