package graph_test

import (
	"fmt"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/graph/graphtest"
	"github.com/roost/roost/state/code/graph/view"
)

func query(t *testing.T, ask func(*graph.Snapshot)) {
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), map[string]string{
		"a.toy": "top middle\nmiddle bottom unknown\ntwice\n", "a_test.toy": "check bottom\n", "b.toy": "bottom top\ntwice\nzed bottom\n", "notes.txt": "bottom\n",
	})
	if err := c.Query(t.Context(), func(s *graph.Snapshot) error { ask(s); return nil }); err != nil {
		t.Fatal(err)
	}
}

func TestFind(t *testing.T) {
	query(t, func(s *graph.Snapshot) {
		for name, want := range map[string]string{
			"middle": "a.toy#middle", "b.toy#twice": "b.toy#twice", "a.toy:2": "a.toy#middle", "./b.toy": "b.toy",
			"twice": "ambiguous [a.toy#twice b.toy#twice]", "midle": "not-found [a.toy#middle]", "a.toy:9": "not-found []", "../a.toy": "forbidden []",
		} {
			var got string
			if symbol, err := s.Find(name); err != nil {
				got = fmt.Sprintf("%s %v", protocol.AsRefusal(err).Code, protocol.AsRefusal(err).Candidates)
			} else {
				got = symbol.ID()
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	})
}

func TestTrace(t *testing.T) {
	query(t, func(s *graph.Snapshot) {
		for _, c := range []struct {
			from       string
			relation   protocol.Relation
			depth      int
			want       string
			unresolved int
		}{
			{"bottom", protocol.Callers, 1, "1 middle, 1 zed, 1 check, ", 0}, // tests come last
			{"top", protocol.Callees, 1, "1 middle, ", 0},
			{"top", protocol.Callees, 9, "1 middle, 2 bottom, 3 top, ", 1}, // and the cycle ends
		} {
			from, _ := s.Find(c.from)
			trace, err := s.Trace(t.Context(), from, c.relation, c.depth)
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, e := range trace.Edges {
				got += fmt.Sprintf("%d %s, ", e.Depth, e.Other().Def.Name)
			}
			if got != c.want || len(trace.Unresolved) != c.unresolved {
				t.Errorf("%s of %s: got %s and %d unresolved, want %s", c.relation, c.from, got, len(trace.Unresolved), c.want)
			}
		}
		if _, err := s.Trace(t.Context(), graph.Symbol{File: s.File("notes.txt")}, protocol.Callees, 1); err == nil {
			t.Error("plain text was traced")
		}
	})
}

func TestDependents(t *testing.T) {
	query(t, func(s *graph.Snapshot) {
		of, _ := s.Find("middle")
		if found, err := s.Dependents(t.Context(), of); err != nil || len(found) != 1 || found[0].ID() != "a.toy#top" || found[0].Likely {
			t.Errorf("got %+v, %v", found, err)
		}
	})
}

func TestOneStateIsOnePointer(t *testing.T) {
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), map[string]string{"a.toy": "a\n"})
	wrappers := map[*view.Snapshot]*graph.Snapshot{}
	c.Settle()
	for range 5 {
		if err := c.Query(t.Context(), func(s *graph.Snapshot) error {
			if earlier := wrappers[s.Snapshot]; earlier != nil && earlier != s {
				t.Error("callers that remember their last snapshot would not know it again")
			}
			wrappers[s.Snapshot] = s
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
}
