package breaks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/protocol"
)

// A way is a kind of break.
type way string

const (
	parameterAdded way = "a parameter added to"
	renamed        way = "a new name for"
	removed        way = "the removal of"
	methodAdded    way = "a method added to"
)

// An edit is one way to break one definition.
type edit struct {
	way way
	protocol.Definition
}

func (e edit) String() string { return string(e.way) + " " + e.ID }

// edits returns every break that the language can spell, in a seeded order, in which the ways take turns.
func (t *trial) edits(ctx context.Context) (edits []edit, _ error) {
	paths, err := t.checker.Files(ctx, t.sandbox)
	if err != nil {
		return nil, err
	}
	byWay := map[way][]edit{}
	for _, path := range paths {
		var outline protocol.Definitions
		if err := t.owner.Decode(mcp.Call{Tool: "editor_outline", Arguments: mcp.Object{"path": path}}, &outline); err != nil {
			return nil, err
		}
		text, err := os.ReadFile(filepath.Join(t.sandbox.Checkout, path))
		if err != nil {
			return nil, err
		}
		for _, d := range outline.Definitions {
			for _, w := range waysToBreak(d) {
				if e := (edit{w, d}); w == renamed || w == removed || e.apply(t.language, string(text), "Extra") != "" {
					byWay[w] = append(byWay[w], e)
				}
			}
		}
	}
	ways := []way{parameterAdded, renamed, removed, methodAdded}
	for i, w := range ways {
		byWay[w] = sample.Shuffled(byWay[w], t.Seed+uint64(i))
	}
	for i := range len(byWay[renamed]) {
		for _, w := range ways {
			if i < len(byWay[w]) {
				edits = append(edits, byWay[w][i])
			}
		}
	}
	return edits, nil
}

func waysToBreak(d protocol.Definition) []way {
	switch d.Kind {
	case "function", "method":
		return []way{renamed, removed, parameterAdded}
	case "interface":
		return []way{renamed, removed, methodAdded}
	case "class", "struct":
		return []way{renamed, removed}
	}
	return []way{renamed}
}

// apply returns a text with the edit made, or "" if the language declines. It brings in a name.
func (e edit) apply(l language, text, name string) string {
	offset := func(p protocol.Position) int { return p.Offset([]byte(text)) }
	from, to := offset(e.Span.Start()), offset(e.Extent.End())
	var code string
	switch e.way {
	case removed:
		return text[:offset(e.Extent.Start())] + strings.TrimPrefix(text[to:], ";")
	case renamed:
		end := offset(e.Span.End())
		return text[:end] + name + text[end:]
	case parameterAdded:
		code = l.addParameter(text[from:to], name)
	case methodAdded:
		code = l.addMethod(text[from:to], name)
	}
	if code == "" {
		return ""
	}
	return text[:from] + code + text[to:]
}

// afterFirst returns code with something inserted after the first of a mark, or "" if it has none.
func afterFirst(code, mark, inserted string) string {
	if !strings.Contains(code, mark) {
		return ""
	}
	return strings.Replace(code, mark, mark+inserted, 1)
}

// while makes edits of different files, calls use, and puts the files back.
func (t *trial) while(edits []edit, name string, use func() error) error {
	if len(edits) == 0 {
		return use()
	}
	path := filepath.Join(t.sandbox.Checkout, edits[0].Path)
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err = os.WriteFile(path, []byte(edits[0].apply(t.language, string(original), name)), 0o600); err == nil {
		err = t.while(edits[1:], name, use)
	}
	return errors.Join(err, os.WriteFile(path, original, 0o600))
}

// takeRound returns the first n edits that are each of another file, and the rest.
func takeRound(edits []edit, n int) (round, rest []edit) {
	for _, e := range edits {
		if len(round) < n && !slices.ContainsFunc(round, func(taken edit) bool { return taken.Path == e.Path }) {
			round = append(round, e)
		} else {
			rest = append(rest, e)
		}
	}
	return round, rest
}
