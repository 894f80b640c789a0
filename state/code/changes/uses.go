package changes

import (
	"bytes"
	"context"
	"slices"
	"unicode"

	"github.com/roost/roost/state/code/graph"
)

// uses returns the uses that the diff adds to a file or changes in it. What they mean
// depends on other files, so it is asked of each snapshot anew.
func (d *diff) uses(ctx context.Context, s *graph.Snapshot, f *graph.File) ([]Use, error) {
	if len(d.edits) == 0 {
		return nil, nil
	}
	links, err := s.Links(ctx, f)
	if err != nil {
		return nil, err
	}
	text, err := s.Text(f)
	if err != nil {
		return nil, err
	}
	var uses []Use
	for _, target := range links.Uses {
		if target.Path == "" {
			continue
		}
		for _, site := range target.Sites {
			if d.isFresh(s, f, text, site.At) {
				uses = append(uses, Use{Target: target.ID(), User: f.Holder(int(site.At)).ID()})
			}
		}
	}
	return slices.Compact(uses), nil
}

// isFresh reports whether the use at an offset, with its arguments, is written more
// often in its definition than it was at the base.
func (d *diff) isFresh(s *graph.Snapshot, f *graph.File, text []byte, at uint32) bool {
	fresh, known := d.fresh[at]
	if known {
		return fresh
	}
	qualified := ""
	if holder := f.Holder(int(at)); holder.Def != nil {
		qualified = holder.Def.Qualified
	}
	e, fresh := d.edits[qualified]
	if fresh && e.before != "" {
		tokens := s.Tokens(f.Path, string(withArguments(text[at:])))
		if len(tokens) > 1 && tokens[0] == ";" { // it was read as a statement of its own
			tokens = tokens[1:]
		}
		use := joinTokens(tokens)
		fresh = e.after.count(use) > e.before.count(use)
	}
	d.fresh[at] = fresh
	return fresh
}

// withArguments returns the name that code starts with, and any arguments after it.
func withArguments(code []byte) []byte {
	end := len(code) - len(bytes.TrimLeftFunc(code, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))
	if !bytes.HasPrefix(code[end:], []byte("(")) {
		return code[:end]
	}
	var quote byte
	for i, depth := end, 0; i < len(code); i++ {
		switch c := code[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote || c == '\n' && quote != '`' {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return code[:i+1]
			}
		}
	}
	return code[:end]
}
