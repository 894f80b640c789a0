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
	for match := range p.matcher(t.Context()).matches(text) {
		lines = append(lines, text.Lines(0, match.at))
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

// checkRegex wants every line that matches alone. From any other line that is found, a match
// must start and go on into the next.
func checkRegex(t *testing.T, query, text string) {
	t.Helper()
	got, alone := matchingLines(t, query, Regex, graph.Text(text)), linesWhere(text, regexp.MustCompile(query).MatchString)
	if !slices.IsSorted(got) || len(slices.Compact(slices.Clone(got))) < len(got) || slices.ContainsFunc(alone, func(n int) bool { return !slices.Contains(got, n) }) {
		t.Fatalf("%q in %q: lines %v, want at least %v", query, text, got, alone)
	}
	across, err := regexp.Compile("(?m)" + query)
	if err != nil || strings.Contains(query, `\A`) || strings.Contains(query, `\z`) { // which hold at every line here
		return
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")))
	for _, n := range got {
		if m := across.FindStringIndex(strings.Join(lines[n:], "")); !slices.Contains(alone, n) && (m == nil || m[0] >= len(lines[n])) {
			t.Fatalf("%q in %q: no match starts on line %d", query, text, n)
		}
	}
}

func TestMatchesCrossLines(t *testing.T) {
	const text = "SELECT id FROM\n\n\tusers, x FROM\n users\nFROM users\nFROM\nelse\n"
	for query, want := range map[string][]int{
		`FROM\s+users`:         {0, 2, 4},
		`(?i)from\s+USERS`:     {0, 2, 4},
		`\w\s+\w+,\s+x`:        {0},
		`M\s+\w+\s*FROM users`: {2},
		`(?s)id.*else`:         {0},
		`^[^#]*else`:           {6}, // the shortest
		`\s+$`:                 nil,
		`^\s*$`:                {1},
		`^\s+FROM`:             nil,
		`else\n`:               {6},
		`\nelse`:               {5},
		`id.*users`:            nil,
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := matchingLines(t, query, Regex, graph.Text(text)); !slices.Equal(got, want) {
				t.Errorf("%q in %q: lines %v, want %v", query, text, got, want)
			}
		}
	}
	if got := matchingLines(t, "a(\nb", Text, graph.Text("a(\r\nc\r\na(\r\nb")); !slices.Equal(got, []int{2}) {
		t.Errorf("a text of two lines is on %v", got)
	}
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
		checkRegex(t, query, text)
		literal := join(3, "a", "b", "abc", "Kés", " ", "zq")
		want := linesWhere(text, func(line string) bool { return strings.Contains(line, literal) })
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
	if at, found := m.next(graph.Text(strings.Repeat("aabab", 100))); found || len(m.automaton.states) > states {
		t.Errorf("it went on to offset %d, through %d states", at, len(m.automaton.states))
	}
}

func TestRareByteThatIsCommon(t *testing.T) {
	text := strings.Repeat("Z", 5000) + "\nZe\n"
	if got := matchingLines(t, "Ze", Text, graph.Text(text)); !slices.Equal(got, []int{1}) {
		t.Errorf("lines %v, want the second", got)
	}
}
