package search

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/trigram"
)

// matchingLines returns the numbers of the lines that a pattern finds in a text, by
// way of its trigram filter.
func matchingLines(t *testing.T, query string, mode Mode, text graph.Text) (lines []int) {
	t.Helper()
	p, err := compile(query, mode)
	if err != nil {
		t.Fatalf("%q: %v", query, err)
	}
	if !p.needs.allow(trigram.Of(text).MayHave) {
		return nil
	}
	for at := range p.matcher(t.Context()).matches(text) {
		lines = append(lines, text.Lines(0, at))
	}
	return lines
}

func linesWhere(text string, match func(string) bool) (lines []int) {
	for i, line := range slices.Collect(strings.Lines(text)) {
		if trimmed, ok := strings.CutSuffix(line, "\n"); ok {
			line = strings.TrimSuffix(trimmed, "\r")
		}
		if match(line) {
			lines = append(lines, i)
		}
	}
	return lines
}

func TestAgreesWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	join := func(most int, parts ...string) (s string) {
		for range 1 + random.IntN(most) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return join(3, "a", "b", "abc", "Kés", "ask", "zq", ".", `\w`, `\s`, `\b`, `\B`, "^", "$", "[^a]", `\pL`, `\x{FFFD}`, `\n`)
		}
		inner, other := expression(depth-1), expression(depth-1)
		return join(1, inner+other, "("+inner+"|"+other+")", "(?:"+inner+")*", "(?:"+inner+")+"+other, "(?i:"+inner+")", "(?:"+inner+"){2,3}", inner)
	}
	for range 4000 {
		text := join(60, "a", "b", "abc", "ABC", "Kés", "kÉS", "aſ\u212a", "ask", "zq", " ", "\n", "\n", "\r\n", "\r", "\xff", "_")
		query := expression(random.IntN(3))
		want := linesWhere(text, regexp.MustCompile(query).MatchString)
		if got := matchingLines(t, query, Regex, graph.Text(text)); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: lines %v, want %v", query, text, got, want)
		}
		literal := join(3, "a", "b", "abc", "Kés", " ", "zq")
		want = linesWhere(text, func(line string) bool { return strings.Contains(line, literal) })
		if got := matchingLines(t, literal, Text, graph.Text(text)); !slices.Equal(got, want) {
			t.Fatalf("the text %q in %q: lines %v, want %v", literal, text, got, want)
		}
	}
}

func TestMoreStatesThanAreKept(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	text := make([]byte, 200_000)
	for i := range text {
		text[i] = "aaaaaaaaaaaaaaaaaaaabbbbbbbbbbbbbbbbbbbb\n"[random.IntN(41)]
	}
	const query = `a[ab]{14}$`
	if got, want := matchingLines(t, query, Regex, text), linesWhere(string(text), regexp.MustCompile(query).MatchString); !slices.Equal(got, want) {
		t.Errorf("%d lines, want %d", len(got), len(want))
	}
}

func TestACancelledSearchStopsWithinALine(t *testing.T) {
	p, err := compile(`a[ab]{14}$`, Regex)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := p.matcher(ctx)
	states := len(m.automaton.states)
	if at := m.next(graph.Text(strings.Repeat("aabab", 100))); at >= 0 || len(m.automaton.states) > states {
		t.Errorf("it went on to offset %d, through %d states", at, len(m.automaton.states))
	}
}

func TestRareByteThatIsCommon(t *testing.T) {
	text := strings.Repeat("Z", 5000) + "\nZe\n"
	if got := matchingLines(t, "Ze", Text, graph.Text(text)); !slices.Equal(got, []int{1}) {
		t.Errorf("lines %v, want the second", got)
	}
}
