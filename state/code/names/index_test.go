package names_test

import (
	"log/slog"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/spill"
)

func randomName(r *rand.Rand) string {
	words := []string{"get", "Get", "GET", "set", "g", "header", "Head", "HTTP", "2", "_", "été", "名"}
	var name strings.Builder
	for range 1 + r.IntN(4) {
		name.WriteString(words[r.IntN(len(words))])
	}
	return name.String()
}

func source(content int, defined ...string) names.Source {
	facts := &lang.Facts{}
	for i, name := range defined {
		facts.Defs = append(facts.Defs, lang.Def{Name: name, Qualified: name, Start: uint32(i)})
	}
	facts.Finish()
	return names.Source{Content: names.Content(content), Facts: facts}
}

// qualityOf says the slow way how a name matches a query.
func qualityOf(name, query string) (names.Quality, bool) {
	words := names.Fold(query).Words()
	own, asked := strings.Join(names.Fold(name).Words(), ""), strings.Join(words, "")
	switch {
	case name == query:
		return names.Exact, true
	case asked == "":
		return 0, false
	case own == asked:
		return names.Alike, true
	case strings.HasPrefix(own, asked):
		return names.Prefix, true
	}
	return names.Words, names.Fold(name).HasAll(words)
}

func TestAnIndexAgreesWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var index names.Index
	var all []names.Source
	for range 60 {
		var added []names.Source
		for range 1 + r.IntN(1+r.IntN(20)) {
			added = append(added, source(len(all)+len(added), randomName(r), randomName(r), randomName(r)))
		}
		all, index = append(all, added...), index.With(added, names.Sealing{})

		query := randomName(r)
		want, got := map[[2]int]names.Quality{}, map[[2]int]names.Quality{}
		var mentioning []names.Content
		for _, s := range all {
			for i, def := range s.Facts.Defs {
				if quality, ok := qualityOf(def.Name, query); ok {
					want[[2]int{int(s.Content), i}] = quality
				}
			}
			if slices.Contains(s.Facts.Names, lang.KeyOf(query)) {
				mentioning = append(mentioning, s.Content)
			}
		}
		for refs, quality := range index.Matching(query) {
			for _, ref := range refs {
				key := [2]int{int(ref.Content), ref.Def()}
				if _, twice := got[key]; twice {
					t.Fatalf("%q matches %v twice", query, ref)
				}
				got[key] = quality
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%q matches %v, want %v", query, got, want)
		}
		if got := slices.Sorted(index.Mentioning(query)); !slices.Equal(got, mentioning) {
			t.Fatalf("%q is mentioned by %v, want %v", query, got, mentioning)
		}
	}
	if len(index) > 6 {
		t.Errorf("%d sources are in %d segments", len(all), len(index))
	}
}

func TestSpilledSegmentsAreLeftAloneAndCanBeRestored(t *testing.T) {
	to := spill.At(filepath.Join(t.TempDir(), "spill"), slog.New(slog.DiscardHandler))
	defer to.Close()
	seal := names.Sealing{To: to, Weight: 1 << 10}
	heavy := func(content int) []names.Source {
		s := source(content, "parseHeader"+strconv.Itoa(content))
		for key := range lang.NameKey(seal.Weight) {
			s.Facts.Names = append(s.Facts.Names, key*4093)
		}
		return []names.Source{s}
	}
	index := names.Index{}.With(heavy(1), seal).With(heavy(2), seal)
	index = names.Restore(index.Stored(to), to, func(content names.Content) names.Source { return heavy(int(content))[0] })
	var found []names.Ref
	for refs := range index.Matching("header") {
		found = append(found, refs...)
	}
	if want := []names.Ref{{Content: 1}, {Content: 2}}; len(index) != 2 || !slices.Equal(found, want) {
		t.Errorf("%d segments gave %v, want 2 and %v", len(index), found, want)
	}
}
