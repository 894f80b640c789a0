package code_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestLoneCarriageReturns runs the marker cases of the languages in which a carriage return
// ends a line, with every second line so ended.
func TestLoneCarriageReturns(t *testing.T) {
	for name, parsed := range markerCases(t) {
		if !slices.Contains([]string{"python", "typescript", "java", "csharp", "kotlin", "php", "c", "cpp", "markdown"}, path.Dir(name)) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "")
			for _, f := range parsed.Files {
				lines := strings.SplitAfter(strings.ReplaceAll(string(f.Data), "\r\n", "\n"), "\n")
				for i := 0; i+1 < len(lines); i += 2 {
					if lines[i+1] != "\n" { // which would make a CRLF of two line ends
						lines[i] = strings.TrimSuffix(lines[i], "\n") + "\r"
					}
				}
				p.write(f.Name, strings.Join(lines, ""))
			}
			readMarkers(t, string(txtar.Format(parsed))).check(p)
		})
	}
}

func TestCarriageReturnInShellString(t *testing.T) {
	const archive = "-- a.sh --\ntr -d '\r'\nf() { :; } # @def a.sh#f function\n"
	readMarkers(t, archive).check(newProject(t, archive))
}
