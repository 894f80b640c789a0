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
func (rs *Runs) Register(client Client) (leave func()) { return rs.metrics.register(client) }

// Confirm notes that a run's token was presented and is valid.
func (rs *Runs) Confirm(runID string) { rs.metrics.confirm(runID) }

// Metrics returns every counter and gauge, those at zero too.
func (rs *Runs) Metrics(ctx context.Context) (counters, gauges map[string]int64) {
	return rs.metrics.snapshot(ctx, func(id string) bool {
		r, err := rs.get(id)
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

// A tokenState says whether a process has a token.
type tokenState int

const (
	tokenUnknown tokenState = iota
	hasToken
	noToken
)

// A registration is a run or a client, as the gauges see it.
type registration struct {
	runID string
	// uid is the one that its process has, and agent the one that it was launched for.
	uid, agent string
	token      tokenState
}

// tokenMetrics counts the runs and clients with and without a token. It is safe for concurrent use, and never holds
// its lock while it asks the store.
type tokenMetrics struct {
	lookUp func(ctx context.Context, agent string) (found bool, err error)

	mu       sync.Mutex
	counters map[string]int64
	runs     map[string]registration // the open ones only
	clients  map[*registration]bool
}

func newTokenMetrics(lookUp func(context.Context, string) (bool, error)) *tokenMetrics {
	m := &tokenMetrics{lookUp: lookUp, counters: map[string]int64{lookupErrorCounter: 0}, runs: map[string]registration{}, clients: map[*registration]bool{}}
	for _, path := range provider.Paths() {
		m.counters[noTokenCounter+string(path)], m.counters[noRowCounter+string(path)] = 0, 0
	}
	return m
}

// open registers a run, of whose process nothing is known yet.
func (m *tokenMetrics) open(runID, agent string) {
	m.remember(registration{runID: runID, uid: agent, agent: agent})
}

func (m *tokenMetrics) remember(run registration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if run.runID != "" {
		m.runs[run.runID] = run
	}
}

func (m *tokenMetrics) forget(runID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.runs, runID)
}

// observe remembers what a run's process has in its environment.
func (m *tokenMetrics) observe(runID, agent string, env []string) registration {
	run := registration{runID: runID, uid: process.Getenv(env, protocol.AgentUIDVariable), agent: agent, token: noToken}
	if process.Getenv(env, protocol.AgentTokenVariable) != "" {
		run.token = hasToken
	}
	m.remember(run)
	return run
}

// spawned counts a process that has started on a path.
func (m *tokenMetrics) spawned(ctx context.Context, path provider.Path, runID, agent string, env []string) {
	if run := m.observe(runID, agent, env); !m.hasRow(ctx, run) {
		m.count(noRowCounter + string(path))
	} else if run.token != hasToken {
		m.count(noTokenCounter + string(path))
	}
}

func (m *tokenMetrics) hasRow(ctx context.Context, r registration) bool {
	if r.token == hasToken || r.uid != "" {
		return true
	}
	if r.agent == "" {
		return false // there is nothing to ask the store for
	}
	found, err := m.lookUp(ctx, r.agent)
	if err != nil {
		m.count(lookupErrorCounter)
	}
	return found || err != nil // a failed read must not make the count look clean
}

func (m *tokenMetrics) count(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counters[name]++
}

func (m *tokenMetrics) confirm(runID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if run, open := m.runs[runID]; open && run.token == tokenUnknown {
		run.token = hasToken
		m.runs[runID] = run
	}
}

func (m *tokenMetrics) register(client Client) (leave func()) {
	entry := &registration{runID: client.RunID, uid: client.AgentUID}
	if client.Confirmed {
		entry.token = hasToken
		m.confirm(client.RunID)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	entry.agent = m.runs[client.RunID].agent
	m.clients[entry] = true
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.clients, entry)
	}
}

func (m *tokenMetrics) snapshot(ctx context.Context, dead func(runID string) bool) (counters, gauges map[string]int64) {
	m.mu.Lock()
	all := slices.Collect(maps.Values(m.runs))
	for client := range m.clients {
		all = append(all, *client)
	}
	m.mu.Unlock()

	gauges = map[string]int64{tokenlessGauge: 0, unidentifiedGauge: 0}
	for _, r := range all {
		switch {
		case r.token == hasToken, r.runID != "" && dead(r.runID):
		case m.hasRow(ctx, r):
			gauges[tokenlessGauge]++
		default:
			gauges[unidentifiedGauge]++
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.counters), gauges
}
