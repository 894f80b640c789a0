package infer

import (
	"slices"
	"sync"

	"github.com/roost/roost/state/code/lang"
)

// An Export is a name in a file. The zero value is none.
type Export struct {
	File *lang.File
	Name string
	// Guessed says that a guessed import leads to it.
	Guessed bool
}

// Origins follows re-exports to their end. It remembers the end for every step, so the
// files along a chain of N cost O(N) in all, and depend on its end alone.
type Origins struct {
	// Next returns the export that e merely hands on, e itself if it is the end, or none if
	// its file has no such name. It must not call Find.
	Next func(e Export) Export

	mu   sync.Mutex
	ends map[Export]Export
	// steps are those of the chain being followed: each export, and the next.
	steps [][2]Export
}

// Find returns the end of the chain that starts at a name in f. A chain that is cut, or
// that runs in a circle, has none.
func (o *Origins) Find(f *lang.File, name string) Export {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ends == nil || len(o.steps) > 0 { // a panic has left a chain unfinished
		o.ends, o.steps = map[Export]Export{{}: {}}, nil
	}
	at := Export{File: f, Name: name}
	end, known := o.ends[at]
	for !known {
		next := o.Next(at)
		if o.ends[at] = (Export{}); next == at { // none, for a chain that comes back here
			o.ends[at] = at
		}
		o.steps, at = append(o.steps, [2]Export{at, next}), Export{File: next.File, Name: next.Name}
		end, known = o.ends[at]
	}
	for _, step := range slices.Backward(o.steps) {
		end.Guessed = end.File != nil && (end.Guessed || step[1].Guessed)
		o.ends[step[0]] = end
	}
	o.steps = o.steps[:0]
	return end
}
