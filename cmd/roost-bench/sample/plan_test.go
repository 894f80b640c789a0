package sample

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// chain has packages p0, p1 and so on. Each calls the next, and has a function named common.
func chain(t *testing.T) *Source {
	t.Helper()
	archive := "-- go.mod --\nmodule m\n"
	for i := range 40 {
		archive += fmt.Sprintf("-- p%d/p.go --\npackage p%[1]d\nimport \"m/p%d\"\nfunc F%[1]d() { p%[2]d.F%[2]d(); common(1) }\nfunc common(int) { F%[1]d() }\n", i, i+1)
	}
	return scan(t, archive)
}

func draw(t *testing.T, s *Source, seed uint64) Plan {
	t.Helper()
	plan, err := s.Plan(seed, Sizes{Symbols: 20, Edits: 3, Texts: 30})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestTheSeedAloneDecidesThePlan(t *testing.T) {
	plan := draw(t, chain(t), 1)
	if !reflect.DeepEqual(plan, draw(t, chain(t), 1)) {
		t.Error("one seed gave two plans")
	}
	if reflect.DeepEqual(plan.Callers, draw(t, chain(t), 2).Callers) {
		t.Error("two seeds gave one sample")
	}
}

func TestNoNameIsAskedAboutTwice(t *testing.T) {
	plan := draw(t, chain(t), 1)
	names := map[string]bool{plan.First.Name: true}
	for _, q := range plan.Callers {
		names[q.Name] = true
	}
	for _, d := range plan.WarmUp {
		names[d.Name] = true
	}
	for _, edit := range plan.Edits {
		names[edit.Name] = true
	}
	if want := 1 + 20 + 2 + 3; len(names) != want || !names["common"] {
		t.Errorf("got %v, want %d names with common among them", names, want)
	}
}

func TestAnEditIsAnsweredOnlyByItsNewCall(t *testing.T) {
	s := chain(t)
	edit := draw(t, s, 1).Edits[0]
	before, _, _ := strings.Cut(edit.Text, "\t"+edit.Name+"()")
	if added := (Site{edit.Path, strings.Count(before, "\n") + 1}); !edit.AnsweredBy([]Site{added}) {
		t.Errorf("the new call at %v is not accepted", added)
	}
	if old := s.calls[edit.Name][0].Site; edit.AnsweredBy([]Site{old}) {
		t.Errorf("the old call at %v is accepted", old)
	}
}

func TestTheSignatureThatMostFoldersCallIsChanged(t *testing.T) {
	archive := "-- go.mod --\nmodule m\n-- lib/lib.go --\npackage lib\nfunc Narrow() {}\nfunc Wide(n int) {}\n"
	for i, calls := range []string{"lib.Narrow(); lib.Narrow(); lib.Narrow()", "lib.Wide(1)", "lib.Wide(2)"} {
		archive += fmt.Sprintf("-- p%d/p.go --\npackage p%[1]d\nimport \"m/lib\"\nfunc F%[1]d() { %s }\n", i, calls)
	}
	plan, err := scan(t, archive).Plan(1, Sizes{Symbols: 1, Signatures: 2})
	if err != nil || len(plan.Signatures) != 1 {
		t.Fatalf("got %v and %v, want one edit of the one file", plan.Signatures, err)
	}
	if edit := plan.Signatures[0]; edit.Folders != 2 || !strings.Contains(edit.Text, "func Narrow() {}\nfunc Wide(added int, n int) {}") {
		t.Errorf("got %+v", edit)
	}
}

func TestNamesakesAnswerOnlyAsAFullPage(t *testing.T) {
	s := chain(t)
	q := s.lookup(s.named["common"][0])
	var others []Site
	for _, f := range s.named["common"][1:] {
		others = append(others, f.Site)
	}
	if q.AnsweredBy(nil) || q.AnsweredBy(others[:fullPage-1]) {
		t.Error("a short answer without the definition is accepted")
	}
	if !q.AnsweredBy(others[:fullPage]) || !q.AnsweredBy([]Site{q.Site}) {
		t.Error("a right answer is rejected")
	}
}

func TestExpressionsCompile(t *testing.T) {
	expressions := 0
	for _, text := range draw(t, chain(t), 1).Texts {
		if text.Regex {
			expressions++
			if _, err := regexp.Compile(text.Pattern); err != nil {
				t.Error(err)
			}
		}
	}
	if expressions != 6 {
		t.Errorf("got %d expressions in 30 searches, want 6", expressions)
	}
}
