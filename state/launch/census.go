package launch

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
)

// The names of the metrics. The first two are followed by a path.
const (
	noTokenCounter     = "spawn.no_token."
	noRowCounter       = "spawn.no_row."
	lookupErrorCounter = "identity.row_lookup_error"
	tokenlessGauge     = "live.tokenless_or_unknown"
	unidentifiedGauge  = "live.unidentified"
)

// A Client is one that is connected to the owner.
type Client struct {
	// AgentUID and RunID are what it says or proves of itself. Either may be "".
	AgentUID, RunID string
	// Confirmed is set if it presented a valid token.
	Confirmed bool
}

// Register counts a client until leave is called.
func (rs *Runs) Register(client Client) (leave func()) { return rs.census.register(client) }

// Confirm notes that a run's token was presented and is valid.
func (rs *Runs) Confirm(runID string) { rs.census.confirm(runID) }

// Metrics returns every counter and gauge, those at zero too.
func (rs *Runs) Metrics(ctx context.Context) (counters, gauges map[string]int64) {
	return rs.census.metrics(ctx, func(id string) bool {
		r, err := rs.find(id)
		return err == nil && (r.ended() || r.inTerminal() && !registry.Alive(r.PID))
	})
}

func (rs *Runs) hasRow(ctx context.Context, agent string) (bool, error) {
	_, err := rs.cfg.Agents.Resolve(ctx, agent)
	if agents.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// A carry says whether a process has a token.
type carry int

const (
	unknown carry = iota
	carried
	notCarried
)

// A registration is a run or a client, as the gauges see it.
type registration struct {
	runID string
	// uid is the one that its process has, and agent the one that it was launched for.
	uid, agent string
	carry      carry
}

// A census counts who carries a token. It is safe for concurrent use, and never holds
// its lock while it asks the store.
type census struct {
	lookUp func(ctx context.Context, agent string) (found bool, err error)

	mu       sync.Mutex
	counters map[string]int64
	runs     map[string]registration // the open ones only
	clients  map[*registration]bool
}

func newCensus(lookUp func(context.Context, string) (bool, error)) *census {
	c := &census{lookUp: lookUp, counters: map[string]int64{lookupErrorCounter: 0}, runs: map[string]registration{}, clients: map[*registration]bool{}}
	for _, path := range provider.Paths() {
		c.counters[noTokenCounter+string(path)], c.counters[noRowCounter+string(path)] = 0, 0
	}
	return c
}

// open registers a run, of whose process nothing is known yet.
func (c *census) open(runID, agent string) {
	c.remember(registration{runID: runID, uid: agent, agent: agent})
}

func (c *census) remember(run registration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if run.runID != "" {
		c.runs[run.runID] = run
	}
}

func (c *census) forget(runID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.runs, runID)
}

// observe remembers what a run's process has in its environment.
func (c *census) observe(runID, agent string, env []string) registration {
	run := registration{runID: runID, uid: process.Getenv(env, protocol.AgentUIDVariable), agent: agent, carry: notCarried}
	if process.Getenv(env, protocol.AgentTokenVariable) != "" {
		run.carry = carried
	}
	c.remember(run)
	return run
}

// spawned counts a process that has started on a path.
func (c *census) spawned(ctx context.Context, path provider.Path, runID, agent string, env []string) {
	if run := c.observe(runID, agent, env); !c.hasRow(ctx, run) {
		c.count(noRowCounter + string(path))
	} else if run.carry != carried {
		c.count(noTokenCounter + string(path))
	}
}

func (c *census) hasRow(ctx context.Context, r registration) bool {
	if r.carry == carried || r.uid != "" {
		return true
	}
	if r.agent == "" {
		return false // there is nothing to ask the store for
	}
	found, err := c.lookUp(ctx, r.agent)
	if err != nil {
		c.count(lookupErrorCounter)
	}
	return found || err != nil // a failed read must not make the count look clean
}

func (c *census) count(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counters[name]++
}

func (c *census) confirm(runID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if run, open := c.runs[runID]; open && run.carry == unknown {
		run.carry = carried
		c.runs[runID] = run
	}
}

func (c *census) register(client Client) (leave func()) {
	entry := &registration{runID: client.RunID, uid: client.AgentUID}
	if client.Confirmed {
		entry.carry = carried
		c.confirm(client.RunID)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	entry.agent = c.runs[client.RunID].agent
	c.clients[entry] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.clients, entry)
	}
}

func (c *census) metrics(ctx context.Context, dead func(runID string) bool) (counters, gauges map[string]int64) {
	c.mu.Lock()
	all := slices.Collect(maps.Values(c.runs))
	for client := range c.clients {
		all = append(all, *client)
	}
	c.mu.Unlock()

	gauges = map[string]int64{tokenlessGauge: 0, unidentifiedGauge: 0}
	for _, r := range all {
		switch {
		case r.carry == carried, r.runID != "" && dead(r.runID):
		case c.hasRow(ctx, r):
			gauges[tokenlessGauge]++
		default:
			gauges[unidentifiedGauge]++
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.counters), gauges
}
