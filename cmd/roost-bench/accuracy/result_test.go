package accuracy

import (
	"slices"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/protocol"
)

func at(line int) sample.Site { return sample.Site{Path: "a", Line: line} }

// Each ten lines of the file are one caller.
func judged(uses []oracle.Use, edges []protocol.Edge, peer ...sample.Site) *result {
	f := oracle.Definition{Site: at(1), Name: "f", Key: "f", From: 1, To: 1, Bases: []string{"base"}}
	survey := &oracle.Survey{Files: []string{"a"}, Definitions: []oracle.Definition{f}, Uses: uses}
	for line := 10; line < 100; line += 10 {
		survey.Definitions = append(survey.Definitions, oracle.Definition{Site: at(line), From: line, To: line + 9})
	}
	var r result
	r.add(newTruth(survey).about(f), edges, peer)
	return &r
}

func use(line int, name string, call bool, targets ...string) oracle.Use {
	return oracle.Use{Site: at(line), Name: name, Call: call, Targets: targets}
}

func TestHowAnEdgeCounts(t *testing.T) {
	for _, c := range []struct {
		name      string
		uses      []oracle.Use
		path      string
		certainty protocol.Certainty
		want      counts
	}{
		{"a call", []oracle.Use{use(11, "alias", true, "f")}, "a", protocol.Exact, counts{right: 1}},
		{"passed on", []oracle.Use{use(11, "f", false, "f")}, "a", protocol.Likely, counts{right: 1}},
		{"a namesake", []oracle.Use{use(11, "f", true, "other")}, "a", protocol.Likely, counts{wrong: 1}},
		{"the next line", []oracle.Use{use(12, "f", true, "f")}, "a", protocol.Exact, counts{wrong: 1}},
		{"a base", []oracle.Use{use(11, "f", true, "base")}, "a", protocol.Likely, counts{dispatched: 1}},
		{"a base, as exact", []oracle.Use{use(11, "f", true, "base")}, "a", protocol.Exact, counts{wrong: 1}},
		{"an untyped receiver", []oracle.Use{use(11, "f", true)}, "a", protocol.Exact, counts{unseen: 1}},
		{"another untyped call", []oracle.Use{use(11, "g", true)}, "a", protocol.Exact, counts{wrong: 1}},
		{"a variable", []oracle.Use{use(11, "", true)}, "a", protocol.Likely, counts{unseen: 1}},
		{"a variable beside a namesake", []oracle.Use{use(11, "", true), use(11, "f", true, "other")}, "a", protocol.Likely, counts{wrong: 1}},
		{"outside the build", nil, "b", protocol.Exact, counts{unseen: 1}},
	} {
		r := judged(c.uses, []protocol.Edge{{Path: c.path, Line: 11, Certainty: c.certainty}})
		if r.all != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, r.all, c.want)
		}
	}
}

func TestRow(t *testing.T) {
	r := judged(
		[]oracle.Use{use(11, "f", true, "f"), use(12, "f", true, "f"), use(21, "f", true, "f"), use(31, "f", true, "f"), use(41, "f", false, "f"), use(51, "f", true)},
		[]protocol.Edge{
			{Path: "a", Line: 11, Certainty: protocol.Exact}, {Path: "a", Line: 21, Certainty: protocol.Exact},
			{Path: "a", Line: 51, Certainty: protocol.Exact}, {Path: "a", Line: 61, Certainty: protocol.Likely},
		},
		at(10), at(55), at(70), at(71), at(80), // the peer is not held to the line
	)
	want := []string{"1", "4", "100.00%", "66.66%", "50.00%", "1", "0", "1 + 1", "2 + 2", "1"}
	if got := r.row()[2:]; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(r.findings) != 4 {
		t.Errorf("two misses, an unseen edge and a wrong one should be listed: %+v", r.findings)
	}
}
