package anchor

import (
	"context"
	"regexp"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// A Target is a definition or a file of one snapshot or, with no File, a folder.
type Target struct {
	graph.Symbol
	Folder string
}

// ID returns a symbol's id, or a folder's path.
func (t Target) ID() string {
	if t.File == nil {
		return t.Folder
	}
	return t.Symbol.ID()
}

// Path returns the path of the target's file, or of the folder.
func (t Target) Path() string {
	if t.File == nil {
		return t.Folder
	}
	return t.File.Path
}

var lineRange = regexp.MustCompile(`:\d+-\d+$`)

// Resolve returns what name means. It refuses, with candidates, a name that means
// nothing or several things.
func Resolve(s *graph.Snapshot, name string) (Target, error) {
	if name = strings.TrimSpace(name); name == "" {
		return Target{}, protocol.Refuse(protocol.BadArgument, "about has an empty name; give a symbol, a file or a folder")
	}
	symbol, err := s.Find(name)
	if err != nil && protocol.AsRefusal(err).Code == protocol.NotFound {
		if dir, outside := s.Relative(name); outside == nil && s.HasFolder(dir) {
			return Target{Folder: dir}, nil
		}
		if lineRange.MatchString(name) {
			return Target{}, protocol.Refuse(protocol.BadArgument, "%.200q is a range of lines, which edits shift; give a symbol, path:line for the definition there, or the file", name)
		}
	}
	return Target{Symbol: symbol}, err
}

// Holds reports whether other is the target or lies within it.
func (t Target) Holds(other Target) bool {
	switch {
	case t.File == nil:
		return under(other.Path(), t.Folder)
	case t.File != other.File:
		return false
	case t.Def == nil || other.Def == nil:
		return t.Def == nil
	}
	return t.Def.Start <= other.Def.Start && other.Def.End <= t.Def.End
}

// Overlaps reports whether two targets have any code in common.
func (t Target) Overlaps(other Target) bool {
	if t.Def != nil && other.Def != nil {
		return t.File == other.File && t.Def.Start < other.Def.End && other.Def.Start < t.Def.End
	}
	return t.Holds(other) || other.Holds(t)
}

// Neighbours returns the definitions that use the target, or that it calls.
func (t Target) Neighbours(ctx context.Context, s *graph.Snapshot) ([]graph.Symbol, error) {
	if t.Def == nil {
		return nil, nil
	}
	var symbols []graph.Symbol
	for _, relation := range []protocol.Relation{protocol.References, protocol.Callees} {
		trace, err := s.Adjacent(ctx, t.Symbol, relation)
		if err != nil {
			return nil, err
		}
		for i := range trace.Edges {
			symbols = append(symbols, trace.Edges[i].Other())
		}
	}
	return symbols, nil
}
