package unused

import (
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/routes"
)

func (s *search) markRoots(table *routes.Table) {
	for _, n := range s.byKey {
		if n.derived {
			n.derive()
		}
	}
	s.mark(s.root)
	for name := range s.unresolved {
		for _, n := range s.byName[name] {
			s.markNamesake(n)
		}
	}
	for _, route := range table.Routes {
		s.mark(s.nodeOf(route.Handler))
	}
	for _, n := range s.byKey {
		if n.keep == always || n.keep == withOwner && n.owner == nil {
			s.mark(n)
		}
	}
	for _, f := range s.files {
		if f.loaded {
			s.markPublic(f)
		}
	}
}

// derive tells the kin of a class that extends a library's. Its own bases may be mixins.
func (n *node) derive() {
	for _, member := range n.members {
		if !member.private {
			member.keep = max(member.keep, withOwner)
		}
	}
	for _, other := range n.kin {
		if !other.derived {
			other.derived = true
			other.derive()
		}
	}
}

// markPublic marks what other code can name in a file. That includes the public members of any
// live type, since a function may return one.
func (s *search) markPublic(f *file) {
	for _, n := range f.nodes {
		if n.public && (n.owner != nil || !n.internal || f.loaded) {
			s.markWithOwner(n)
		}
	}
}

// markNamesake marks a node whose name is written without a link. A field's name does not keep its type.
func (s *search) markNamesake(n *node) {
	if n.Def.Kind == lang.Field {
		s.markWithOwner(n)
	} else {
		s.mark(n)
	}
}

// markWithOwner makes a node live if it has no owner, and else as soon as that is.
func (s *search) markWithOwner(n *node) {
	if n.keep = max(n.keep, withOwner); n.owner == nil || n.owner.live {
		s.mark(n)
	}
}

// goesByName reports whether a use of a node's name on another type may mean it. In an exact
// language a public method must be exposed for that, which is a use of its own.
func (n *node) goesByName() bool {
	return n.Def.Kind == lang.Method && (n.rules == nil || !n.rules.exact || !n.public)
}

// mark makes a node live, with all that follows from that.
func (s *search) mark(first *node) {
	queue := []*node{first}
	name := func(name string) {
		if s.named[name] {
			return
		}
		s.named[name] = true
		for _, member := range s.byName[name] {
			if member.goesByName() && (member.owner == nil || member.owner.live) {
				queue = append(queue, member)
			}
		}
	}
	for len(queue) > 0 {
		n := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; n == nil || n.live {
			continue
		}
		n.live, queue = true, append(append(queue, n.owner), n.uses...)
		for _, member := range n.members {
			if member.keep == withOwner || member.goesByName() && s.named[member.Def.Name] {
				queue = append(queue, member)
			}
		}
		for _, used := range n.names {
			name(used)
		}
		if n.declares {
			name(n.Def.Name)
		}
	}
}
