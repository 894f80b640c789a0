package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/markdown"
)

// outline returns each section as its name and its first and last line.
func outline(t *testing.T, src string) string {
	t.Helper()
	facts, err := markdown.New().Extract([]byte(src))
	if err != nil {
		t.Fatal(err)
	}
	var sections []string
	for _, d := range facts.Defs {
		sections = append(sections, fmt.Sprintf("%s:%d-%d", d.Qualified, d.Line, 1+strings.Count(src[:d.End], "\n")))
	}
	return strings.Join(sections, " ")
}

func TestOutline(t *testing.T) {
	for src, want := range map[string]string{
		"# A\n## B\ntext\n\n### C\n## D ##\n# E\n":            "a:1-6 b:2-5 c:5-5 d:6-6 e:7-7",
		"Top\n===\n\nTwo\nlines\n---\ntext\n":                 "top:1-7 two-lines:4-7",
		"---\ntitle: x\n# comment\n---\n# A\n":                "a:5-5",
		"+++\n# comment\n+++\n# A\n":                          "a:4-4",
		"---\n\n# A\n":                                        "a:3-3",
		"# A\n```sh\n# no\n```\n~~~\n# no\n~~~\n\n    # no\n": "a:1-9",
		"<!--\n# no\n-->\n> # no\n- # no\n\n#no\n#\n# A\n":    "a:9-9",
		"# Fixed\n# Fixed\n":                                  "fixed:1-1 fixed~2:2-2",
		"# [v1.2](http://x/y) of `Vec<T>`, *now*!\n":          "v12-of-vect-now:1-1",
		"# Größe 設定\ncaf\xe9\n# caf\xe9\n# ???\n":             "größe-設定:1-2 caf:3-3 section:4-4",
	} {
		for _, saved := range []string{src, "\uFEFF" + strings.ReplaceAll(src, "\n", "\r\n")} {
			if got := outline(t, saved); got != want {
				t.Errorf("%q has the outline %q, want %q", saved, got, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for _, piece := range []string{">", "- ", "[", "*a ", "{", "1. > "} {
		if got := outline(t, strings.Repeat(piece, 200_000)+"x\n\n# End\n"); got != "end:3-3" {
			t.Errorf("after a long run of %q the outline is %q", piece, got)
		}
	}
}

func FuzzFile(f *testing.F) {
	langtest.Fuzz(f, markdown.New(), "../../../../testdata/lang/markdown", "m.md")
}
