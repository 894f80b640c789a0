package breaks

import (
	"testing"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/protocol"
)

func TestTallyTellsMissesFromFalseProblems(t *testing.T) {
	var got tally
	differences := got.add([]protocol.Problem{
		{Path: "a.go", Line: 3, Kind: protocol.ArgumentsProblem},
		{Path: "a.go", Line: 9, Kind: protocol.MissingProblem},
		{Path: "skipped.go", Line: 1},
	}, checker.Verdict{
		Errors:  map[checker.Site]checker.Errors{{Path: "a.go", Line: 5}: {Count: 1, Message: "at the end of the call"}, {Path: "a.go", Line: 10}: {Count: 1, Message: "another"}},
		Skipped: map[string]bool{"skipped.go": true},
	})
	if want := (tally{wanted: 2, found: 1, reported: 2, right: 1, beyond: 1}); got != want || len(differences) != 2 {
		t.Errorf("got %+v and %q, want %+v and two differences", got, differences, want)
	}
}
