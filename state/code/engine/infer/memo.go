package infer

import "sync"

// A Memo remembers a pure function. Goroutines that race may each compute it.
type Memo[K comparable, V any] struct {
	// Limit, if set, is how many values it gathers before it forgets those that it has not
	// been asked for since the last time.
	Limit int

	mu            sync.RWMutex
	values, older map[K]V
}

// Get returns compute(key).
func (m *Memo[K, V]) Get(key K, compute func(K) V) V {
	m.mu.RLock()
	value, ok := m.values[key]
	older := m.older
	m.mu.RUnlock()
	if ok {
		return value
	}
	if value, ok = older[key]; !ok {
		value = compute(key)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) == m.Limit {
		m.values, m.older = map[K]V{}, m.values
	}
	m.values[key] = value
	return value
}
