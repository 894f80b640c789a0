package code_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/search"
)

// Files that come in bulk are searched by their blocks, and edited ones whole.
func TestSearchFindsTheLinesThatPackageRegexpDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	rare := []string{"alpha", "Alpha", "bravoCharlie", "as\u212a\u017fFor", "askSFor", "zulu9", "é_delta", strings.Repeat("echoFoxtrot", 6)}
	prose := func(size int) string {
		var text strings.Builder
		lineLength := []int{5, 20, 3000}[random.IntN(3)]
		for text.Len() < size {
			switch {
			case random.IntN(1500) == 0:
				text.WriteString(strings.ReplaceAll(rare[random.IntN(len(rare))], "\u212a\u017f", []string{"kS", "\u212a\u017f"}[size%7/6]))
			case random.IntN(lineLength) == 0:
				text.WriteString([]string{"\n", "\r\n"}[random.IntN(2)])
			default:
				text.WriteString([]string{"if ", "err", "(x)", "return ", " "}[random.IntN(5)])
			}
		}
		return text.String()
	}
	p, texts := newProject(t, ""), map[string]string{}
	write := func(n int) {
		for i := range n {
			name := fmt.Sprintf("%03d.txt", i)
			texts[name] = prose(random.IntN([]int{1, 300, 300, 300, 9000, 9000, 9000, 120_000}[random.IntN(8)]))
			p.write(name, texts[name])
		}
	}
	compare := func(when string) {
		queries := []search.Query{{Text: "(x)err(x)err", Mode: search.Text}, {Text: "lu9", Mode: search.Text}}
		for _, s := range rare {
			queries = append(queries, search.Query{Text: s, Mode: search.Text})
		}
		for _, s := range []string{`(?i)asksfor`, `alpha|zulu\d`, `alpha|9`, `^if .*bravo`, `zulu9.*Alpha`, `\bAlpha\b`, `delta.{0,9}$`, `[0-9]`} {
			queries = append(queries, search.Query{Text: s, Mode: search.Regex})
		}
		for _, q := range queries {
			expression := regexp.MustCompile(map[search.Mode]string{search.Text: regexp.QuoteMeta(q.Text), search.Regex: q.Text}[q.Mode])
			var got, want []string
			for _, name := range slices.Sorted(maps.Keys(texts)) {
				for i, line := range strings.Split(strings.ReplaceAll(texts[name], "\r\n", "\n"), "\n") {
					if expression.MatchString(line) {
						want = append(want, fmt.Sprint(name, ":", i+1))
					}
				}
			}
			q.Limit = len(want) + 1
			p.query(func(s *graph.Snapshot) error {
				hits, err := search.Run(t.Context(), s, q)
				for _, hit := range hits.Hits {
					got = append(got, fmt.Sprint(hit.Path, ":", hit.Line))
				}
				if hits.Total != len(want) || !slices.Equal(got, want) {
					t.Errorf("%s, %q has %d lines: %v, want %v", when, q.Text, hits.Total, got, want)
				}
				return err
			})
		}
	}
	write(120)
	p.write("a.py", "x = True\n")
	p.close()
	p.open()
	p.settle()
	compare("at first")
	write(20)
	compare("after edits")
	p.workspaces.Rest()
	compare("after a rest")
}
