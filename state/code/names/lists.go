package names

import (
	"iter"
	"math/bits"
)

// lists is an immutable hash table. It groups values by the top bits of their keys,
// in two arrays without pointers.
type lists[V any] struct {
	shift int
	// List i is values[starts[i]:starts[i+1]].
	starts []uint32
	values []V
}

// bitsFor returns how many bits of a key leave a few of n values in each list.
func bitsFor(n int) int { return bits.Len(uint(n / 4)) }

// listsOf sorts the values that all yields, which it asks for twice. Each list keeps
// their order.
func listsOf[V any](width int, all iter.Seq2[uint32, V]) lists[V] {
	l := lists[V]{shift: 32 - width, starts: make([]uint32, 1<<width+2)}
	for key := range all {
		l.starts[key>>l.shift+2]++
	}
	for i := 2; i < len(l.starts); i++ {
		l.starts[i] += l.starts[i-1]
	}
	l.values = make([]V, l.starts[len(l.starts)-1])
	for key, value := range all {
		next := &l.starts[key>>l.shift+1]
		l.values[*next] = value
		*next++
	}
	return l
}

// near returns the list that has the values of a key, among others.
func (l *lists[V]) near(key uint32) []V { return l.between(key, key) }

// between returns the lists that have the keys from one to another, both included.
func (l *lists[V]) between(from, to uint32) []V {
	return l.values[l.starts[from>>l.shift]:l.starts[to>>l.shift+1]]
}
