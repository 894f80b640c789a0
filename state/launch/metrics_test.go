package launch

import (
	"context"
	"errors"
	"maps"
	"testing"

	"github.com/roost/roost/state/launch/provider"
)

// testMetrics has a store in which "ada" has a row and a lookup of "faulty" fails.
func testMetrics() (c *tokenMetrics, lookups *int) {
	lookups = new(int)
	return newTokenMetrics(func(_ context.Context, agent string) (bool, error) {
		if *lookups++; agent == "faulty" {
			return false, errors.New("the disk is gone")
		}
		return agent == "ada", nil
	}), lookups
}

type counts = map[string]int64

func nonZero(all counts) counts {
	maps.DeleteFunc(all, func(_ string, n int64) bool { return n == 0 })
	return all
}

func noneDead(string) bool { return false }

func TestSpawnIsJudgedByItsEnvironment(t *testing.T) {
	const token, uid = "ROOST_AGENT_TOKEN=secret", "ROOST_AGENT_UID=u"
	for name, c := range map[string]struct {
		agent   string
		env     []string
		want    counts
		lookups int
	}{
		"a token says yes without the store": {"faulty", []string{token}, counts{}, 0},
		"a uid says yes without the store":   {"faulty", []string{uid}, counts{"spawn.no_token.acp": 1}, 0},
		"the last value counts":              {"ada", []string{uid, token, "ROOST_AGENT_TOKEN="}, counts{"spawn.no_token.acp": 1}, 0},
		"blank values are absent":            {"ada", []string{"ROOST_AGENT_UID= ", "ROOST_AGENT_TOKEN=\t"}, counts{"spawn.no_token.acp": 1}, 1},
		"the store has no row":               {"gone", nil, counts{"spawn.no_row.acp": 1}, 1},
		"there is no agent":                  {"", nil, counts{"spawn.no_row.acp": 1}, 0},
		"a fault is not clean":               {"faulty", nil, counts{"spawn.no_token.acp": 1, "identity.row_lookup_error": 1}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			metrics, lookups := testMetrics()
			metrics.spawned(t.Context(), provider.ACP, "", c.agent, c.env)
			counters, _ := metrics.snapshot(t.Context(), noneDead)
			if len(counters) != 11 {
				t.Errorf("got %d counters, want two for each path and one more", len(counters))
			}
			if !maps.Equal(nonZero(counters), c.want) || *lookups != c.lookups {
				t.Errorf("got %v after %d lookups, want %v after %d", counters, *lookups, c.want, c.lookups)
			}
			if len(metrics.runs) != 0 {
				t.Errorf("an empty run id recorded %v", metrics.runs)
			}
		})
	}
}

func TestGauges(t *testing.T) {
	c, _ := testMetrics()
	dead := noneDead
	expect := func(when string, tokenless, unidentified int64) {
		t.Helper()
		if _, got := c.snapshot(t.Context(), dead); !maps.Equal(got, counts{tokenlessGauge: tokenless, unidentifiedGauge: unidentified}) {
			t.Fatalf("%s: got %v, want %d tokenless and %d unidentified", when, got, tokenless, unidentified)
		}
	}
	c.open("old", "ada")
	expect("a process from before this owner", 1, 0)
	leaveOld := c.register(Client{AgentUID: "ada", RunID: "old", Confirmed: true})
	expect("it presents its token", 0, 0)
	c.observe("old", "ada", nil)
	c.confirm("old")
	expect("its last process is known to have none", 1, 0)

	leaveStripped := c.register(Client{RunID: "old"})
	expect("a client with no uid, whose agent is in the store", 2, 0)
	dead = func(id string) bool { return id == "old" }
	expect("their run is dead", 0, 0)
	leaveOld()
	leaveStripped()
	c.forget("old")
	c.confirm("old")
	if len(c.runs)+len(c.clients) != 0 {
		t.Fatalf("after their release there are still %v and %v", c.runs, c.clients)
	}

	c.register(Client{})
	c.observe("alone", "", nil)
	c.observe("deleted", "gone", nil)
	expect("the user's client, a provider alone and a deleted agent", 0, 3)
	c.register(Client{AgentUID: "u"})
	c.observe("unsure", "faulty", nil)
	expect("a uid alone, and a fault", 2, 3)
	if counters, _ := c.snapshot(t.Context(), dead); !maps.Equal(nonZero(counters), counts{lookupErrorCounter: 2}) {
		t.Errorf("got %v, want only an error for each failed lookup", counters)
	}
}
