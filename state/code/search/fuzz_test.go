package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"path"

	"github.com/roost/roost/protocol"
)

func FuzzRegex(f *testing.F) {
	f.Add(`(?i)\bkés(a|b+)?$`, "KÉS\r\nkésbb\n\xff")
	f.Add(`^\s*$|[^a]{2,3}\B`, "\n \r\nabc")
	f.Add(`func \w+\(`, "func a(\nfunc (\n")
	f.Fuzz(func(t *testing.T, query, text string) {
		_, invalid := regexp.Compile(query)
		if _, err := compile(query, Regex); err != nil {
			if invalid == nil && protocol.AsRefusal(err).Code != protocol.TooLarge && !strings.Contains(err.Error(), "would hold at every line") {
				t.Errorf("%q is refused: %v", query, err)
			}
			return
		}
		checkRegex(t, query, text)
	})
}

func FuzzClues(f *testing.F) {
	f.Add("Traceback (most recent call last):\n  File \"C:\\app\\é.py\", line 99999999999999999999, in A.run\nKeyError: 'no such key here'")
	f.Add("panic: boom\n\ngoroutine 1 [running]:\nmain.f()\n\t/src/a.go:5 +0x1d")
	f.Add("Crash in `DB.Close`\n    at Object.<anonymous> (./a.js:1:2)\xff")
	var report strings.Builder
	for i := range 700 {
		fmt.Fprintf(&report, "a%d.go b%[1]d.go:1 c_%[1]d one two three %s: ", i, strings.Repeat("x", i%90+1))
	}
	f.Add(report.String())
	f.Fuzz(func(t *testing.T, query string) {
		c := readClues(query)
		if len(c.names) > mostNames || len(c.paths) > mostNames+mostPaths || len(c.phrases) > mostPhrases+1 {
			t.Errorf("%d names, %d paths and %d phrases", len(c.names), len(c.paths), len(c.phrases))
		}
		quoted := slices.Clone(c.phrases)
		for _, clue := range c.names {
			quoted = append(quoted, strings.TrimPrefix(clue.outer+"."+clue.name, "."))
		}
		for _, clue := range c.paths {
			quoted = append(quoted, clue.function, path.Base("x/"+clue.path))
		}
		for _, clue := range quoted {
			if !strings.Contains(query, clue) {
				t.Errorf("%q is not in the query", clue)
			}
		}
	})
}
