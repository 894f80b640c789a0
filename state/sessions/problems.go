package sessions

import (
	"cmp"
	"maps"
	"strings"
	"weak"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// A problemKey is a problem without its line, which edits above it move.
type problemKey struct {
	path, id, message string
	// nth tells apart those that are otherwise the same.
	nth int
}

func keysOf(problems []protocol.Problem) []problemKey {
	keys, count := make([]problemKey, len(problems)), map[problemKey]int{}
	for i, p := range problems {
		first := problemKey{path: p.Path, id: p.ID, message: p.Message}
		keys[i] = first
		keys[i].nth = count[first]
		count[first]++
	}
	return keys
}

// A problemHistory is the checkout's problems as a session last saw them.
type problemHistory struct {
	// seen is nil until the first review.
	seen     map[problemKey]bool
	snapshot weak.Pointer[graph.Snapshot]
	// base is the commit that they were new since.
	base string
	// wanted is set once the session has been offered a first review.
	wanted bool
}

// WantsBaseline reports, once, that a session has neither edited nor seen the checkout's
// problems. A review now keeps those from being taken for its own later.
func (s *Session) WantsBaseline() bool {
	wants := !s.problems.wanted && s.problems.seen == nil && !s.edits.Any()
	s.problems.wanted = true
	return wants
}

// Base returns the commit to find problems against, given the checkout's base. It does not move
// while the session has problems of its own, so that to commit one is not to mend it.
func (s *Session) Base(current string) string {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	if len(s.own) == 0 || s.problems.base == "" {
		s.problems.base = current
	}
	return s.problems.base
}

// SkipUnchanged reports whether the last review was of the same snapshot. The edits since then
// changed nothing, and are dropped.
func (s *Session) SkipUnchanged(snapshot *graph.Snapshot) bool {
	same := s.problems.snapshot.Value() == snapshot
	if same {
		s.edits = Edits{}
	}
	return same
}

// Review takes all the problems of a snapshot, and returns those that are new with the session's
// edits. A problem is the session's own if they touched its file or that of its cause.
func (s *Session) Review(snapshot *graph.Snapshot, problems []protocol.Problem) (fresh []protocol.Problem) {
	before, edits := s.problems.seen, s.edits
	now, claims := map[problemKey]bool{}, map[problemKey]bool{}
	for i, key := range keysOf(problems) {
		if now[key] = true; before[key] || !edits.Any() {
			continue
		}
		p := problems[i]
		cause, _, _ := strings.Cut(p.Cause, "#")
		touched := edits.Touch(p.Path) || edits.Touch(cause)
		if touched || before != nil && cause == "" {
			claims[key] = edits.files[cmp.Or(cause, p.Path)]
		}
		// With nothing to compare with, one that another file caused was there before.
		if touched || before != nil || cause == "" {
			fresh = append(fresh, p)
		}
	}
	s.problems.seen, s.problems.snapshot, s.edits = now, weak.Make(snapshot), Edits{}
	s.claim(now, claims)
	return fresh
}

// claim adds to the session's own problems, and drops those that are mended. A claim that is not
// certain yields to another session's in the same checkout.
func (s *Session) claim(lasting, claims map[problemKey]bool) {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	maps.DeleteFunc(s.own, func(key problemKey, _ bool) bool { return !lasting[key] })
	for _, other := range s.table.byKey {
		if other.key.Root == s.key.Root && len(other.own) > 0 {
			maps.DeleteFunc(claims, func(key problemKey, certain bool) bool {
				_, theirs := other.own[key]
				return theirs && !certain
			})
		}
	}
	for key := range claims {
		s.own[key] = false
	}
}

// MayHaveLeft reports whether [Session.Left] could have anything to return after a review.
func (s *Session) MayHaveLeft() bool {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	for _, told := range s.own {
		if !told {
			return true
		}
	}
	return s.edits.Any()
}

// Left returns those of the problems just reviewed that are the session's own. It returns each once.
func (s *Session) Left(problems []protocol.Problem) (left []protocol.Problem) {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	for i, key := range keysOf(problems) {
		if told, own := s.own[key]; own && !told {
			s.own[key], left = true, append(left, problems[i])
		}
	}
	return left
}
