package lang_test

import (
	"slices"
	"testing"

	"github.com/roost/roost/state/code/lang"
)

func TestFactsSurviveTheirEncoding(t *testing.T) {
	facts := &lang.Facts{
		Defs: []lang.Def{
			{Name: "Close", Qualified: "DB.Close", Start: 3, At: 8, End: 40, Line: 2, Kind: lang.Method},
			{Name: "", Qualified: "DB.", Start: 41, At: 41, End: 50, Line: 5},
			{Name: "", Qualified: "", Start: 51, At: 51, End: 52, Line: 6},
			{Name: "init", Qualified: "init~2", Start: 60, At: 65, End: 70, Line: 8},
		},
		Names: []lang.NameKey{1, 7}, Aliases: []lang.Alias{{Name: "a", Of: "b"}}, Problem: "problem", Private: "private",
		Problems: []lang.Problem{{At: 9, Message: "expected )"}},
	}
	got := lang.DecodeFacts(facts.Encode())
	if !slices.Equal(got.Defs, facts.Defs) || !slices.Equal(got.Names, facts.Names) || !slices.Equal(got.Aliases, facts.Aliases) ||
		got.Problem != facts.Problem || got.Private != facts.Private || !slices.Equal(got.Problems, facts.Problems) {
		t.Errorf("got %+v, want %+v", got, facts)
	}
}

func TestProblemsSurviveTheEncodingOfLinks(t *testing.T) {
	links := &lang.Links{Checked: true, Inputs: "inputs", Problems: []lang.Problem{
		{At: 300, Kind: lang.Unimplemented, Name: "Close", Message: "DB lacks Close", Cause: "a.go#Closer.Close"},
		{At: 310, Kind: lang.Arguments, Proof: lang.Unjudged, Name: "open"},
	}}
	if got := lang.DecodeLinks(links.Encode()); !slices.Equal(got.Problems, links.Problems) || !got.Checked || got.Inputs != links.Inputs {
		t.Errorf("got %+v, want %+v", got, links)
	}
}
