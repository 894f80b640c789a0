package breaks

import (
	"testing"

	"github.com/roost/roost/protocol"
)

func TestTallyTellsMissesFromFalseProblems(t *testing.T) {
	var got tally
	differences := got.add([]protocol.Problem{
		{Path: "a.go", Line: 3, Kind: protocol.ArgumentsProblem},
		{Path: "a.go", Line: 9, Kind: protocol.MissingProblem},
		{Path: "skipped.go", Line: 1},
	}, verdict{
		errors:  map[site]string{{"a.go", 5}: "at the end of the call", {"a.go", 10}: "another"},
		skipped: map[string]bool{"skipped.go": true},
	})
	if want := (tally{wanted: 2, found: 1, reported: 2, right: 1, beyond: 1}); got != want || len(differences) != 2 {
		t.Errorf("got %+v and %q, want %+v and two differences", got, differences, want)
	}
}
