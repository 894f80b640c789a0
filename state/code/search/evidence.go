package search

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/trigram"
)

const (
	// A name with more definitions than this points at none of them.
	mostNamesakes = 50
	// followed is how many of the symbols pointed at have their callees weighed.
	followed = 8
)

// weighNames credits the definitions that the query names. A name says more the fewer
// definitions and the fewer files have it, and most when its type or module agrees.
func (r *ranking) weighNames() {
	for _, clue := range r.names {
		var all, qualified []graph.Symbol
		for symbol := range r.Defining(clue.name) {
			if !symbol.File.IsCode() || symbol.File.Secondary() && !r.wantsSecondary {
				continue
			}
			all = append(all, symbol)
			if clue.outer == "" {
				continue
			}
			if end, _ := r.Answers(symbol, clue.outer+"."+clue.name); end {
				qualified = append(qualified, symbol)
			}
		}
		signal := namedInText
		switch {
		case len(qualified) > 0:
			all, signal = qualified, namedFully
		case clue.inTitle:
			signal = namedInTitle
		}
		if len(all) == 0 || len(all) > mostNamesakes {
			continue
		}
		rarity := rank.Rarity(r.Mentions(clue.name), r.files) / rank.Rarity(1, r.files)
		worth := rarity * (1 + log(float32(clue.count))) / float32(len(all))
		for _, symbol := range all {
			r.credit(symbol, signal, worth)
		}
	}
}

// weighPaths credits the files that the query names, and the frames of a stack trace.
func (r *ranking) weighPaths() {
	if len(r.paths) == 0 {
		return
	}
	byName := map[string][]*candidate{}
	for _, c := range r.candidates {
		name := path.Base(c.Path)
		byName[name] = append(byName[name], c)
		if c.IsCode() {
			module := path.Base(r.modulePath(c))
			byName["."+module] = append(byName["."+module], c)
		}
	}
	depth := 0 // among the frames that are in this checkout
	for _, clue := range r.paths {
		found := closest(clue.path, byName[path.Base(clue.path)], func(c *candidate) string { return c.Path })
		for _, c := range found {
			share := 1 / float32(len(found))
			if clue.depth < 0 {
				r.credit(graph.Symbol{File: c.File}, namedFile, share)
				continue
			}
			symbol := r.frameIn(c.File, clue)
			r.credit(symbol, inFrame, share/float32(1+depth))
			if len(found) == 1 && symbol.Def != nil && !slices.Contains(r.frames, symbol) {
				r.frames = append(r.frames, symbol)
			}
		}
		if len(found) > 0 && clue.depth >= 0 {
			depth++
		}
		// In a.b.c.D, the module may be a.b.c or a.b.
		for parts := strings.Split(clue.path, "."); len(found) == 0 && len(parts) > 1 && !strings.Contains(clue.path, "/"); parts = parts[:len(parts)-1] {
			found = closest(strings.Join(parts, "/"), byName["."+parts[len(parts)-1]], r.modulePath)
			for _, c := range found {
				r.credit(graph.Symbol{File: c.File}, namedModule, 1/float32(len(found)))
			}
		}
	}
}

// frameIn returns the function that a frame is in, or else the file. The trace may be
// of another version, so the line counts only where the function's name allows it.
func (r *ranking) frameIn(f *graph.File, frame pathClue) graph.Symbol {
	found := graph.Symbol{File: f}
	text, err := r.Text(f)
	if !f.IsCode() || err != nil {
		return found
	}
	start, hasLine := text.LineStart(frame.line)
	for i, def := range f.Facts.Defs {
		named := def.Name == frame.function
		unnamed := frame.function == "" && (def.Kind == lang.Function || def.Kind == lang.Method)
		holds := hasLine && int(def.Line) <= frame.line && start < int(def.End)
		if holds && (named || unnamed) || named && found.Def == nil {
			found.Def = &f.Facts.Defs[i]
		}
	}
	return found
}

func (r *ranking) modulePath(c *candidate) string {
	return strings.ReplaceAll(r.Qualifier(c.File), ".", "/")
}

// closest returns the candidates whose path ends with the most of a written one. If
// that has folders, the name alone is not enough.
func closest(written string, candidates []*candidate, pathOf func(*candidate) string) (found []*candidate) {
	parts := strings.Split(written, "/")
	most := 1
	for _, c := range candidates {
		own := strings.Split(pathOf(c), "/")
		n := 0
		for n < min(len(own), len(parts)) && own[len(own)-1-n] == parts[len(parts)-1-n] {
			n++
		}
		if n > most {
			most, found = n, nil
		}
		if n == most && n >= min(2, len(own), len(parts)) {
			found = append(found, c)
		}
	}
	return found
}

// weighPhrases credits the definitions that hold the query's own runs of words.
func (r *ranking) weighPhrases() error {
	for _, phrase := range r.phrases {
		trigrams, needle := trigram.QueryOf(phrase), newNeedle(phrase)
		var positions []graph.Position
		for _, c := range r.candidates {
			if !c.MayHave(trigrams) {
				continue
			}
			text, err := r.Text(c.File)
			if err != nil {
				return err
			}
			if at := needle.index(text); at >= 0 {
				positions = append(positions, graph.Position{File: c.File, At: at})
			}
		}
		for _, position := range positions {
			symbol := position.File.CodeAround(position.At)
			r.credit(symbol, quoted, 1/float32(len(positions)))
			if strings.Contains(r.title, phrase) && (symbol.Def == nil || position.At > int(symbol.Def.At)) {
				r.quotes[symbol] = position.At
			}
		}
	}
	return nil
}

// weighCallees passes credit on from the symbols that the query points at to what
// they call, since a fault shows in one function and often lies in the next.
func (r *ranking) weighCallees(ctx context.Context) error {
	var pointed []Finding
	for symbol, signals := range r.credits {
		if symbol.Def != nil {
			pointed = append(pointed, Finding{symbol, signals.score(r.weights)})
		}
	}
	slices.SortFunc(pointed, Finding.compare)
	for _, from := range pointed[:min(len(pointed), followed)] {
		trace, err := r.Adjacent(ctx, from.Symbol, protocol.Callees)
		if err != nil {
			return err
		}
		seen := map[graph.Symbol]bool{}
		for i := range trace.Edges {
			if callee := trace.Edges[i].Other(); callee.File != from.File && !seen[callee] {
				seen[callee] = true
				r.credit(callee, called, min(from.Score, 1)*rareness(len(trace.Edges)))
			}
		}
	}
	return nil
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

func log(x float32) float32 { return float32(math.Log(float64(x))) }
