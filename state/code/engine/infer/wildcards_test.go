package infer_test

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

// TestWildcards compares random graphs of inclusions with a plain search of them. With cycles
// only whether a name is found is compared, and that the order of lookups changes nothing.
func TestWildcards(t *testing.T) {
	const size, names = 12, 30
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		cyclic := round%2 == 1
		files, parts := make([]*lang.File, size), map[*lang.File][]infer.Part{}
		for i := range files {
			files[i] = &lang.File{Path: strconv.Itoa(i)}
		}
		for i, f := range files {
			for range random.IntN(8) {
				part := infer.Part{Name: strconv.Itoa(random.IntN(names))}
				if other := random.IntN(3 * size); other < i || cyclic && other < size {
					part = infer.Part{Include: files[other], Guessed: random.IntN(4) == 0}
				}
				parts[f] = append(parts[f], part)
			}
		}
		partsOf := func(f *lang.File, _ bool) []infer.Part { return parts[f] }
		shared := &infer.Wildcards{Parts: partsOf}
		for _, f := range files {
			alone := &infer.Wildcards{Parts: partsOf}
			for n := range names {
				name := strconv.Itoa(n)
				got, want := shared.Find(f, name), search(parts, f, name, false, map[*lang.File]bool{})
				if (got == nil) != (want == nil) || !cyclic && !reflect.DeepEqual(got, want) || !reflect.DeepEqual(got, alone.Find(f, name)) {
					t.Fatalf("round %d: name %s in file %s comes from %+v, want %+v", round, name, f.Path, got, want)
				}
			}
		}
	}
}

func search(parts map[*lang.File][]infer.Part, f *lang.File, name string, guessed bool, seen map[*lang.File]bool) *infer.Provider {
	seen[f] = true
	for i := len(parts[f]) - 1; i >= 0; i-- {
		if p := parts[f][i]; p.Name == name {
			return &infer.Provider{File: f, Guessed: guessed}
		} else if p.Include != nil && !seen[p.Include] {
			if found := search(parts, p.Include, name, guessed || p.Guessed, seen); found != nil {
				return found
			}
		}
	}
	return nil
}

// TestNothingIsKeptFromAPanic checks that a lookup which panicked is done again in full.
func TestNothingIsKeptFromAPanic(t *testing.T) {
	index, module := &lang.File{Path: "index"}, &lang.File{Path: "module"}
	broken := true
	visit := func(f *lang.File) {
		if broken && f == module {
			panic("broken")
		}
	}
	wildcards := &infer.Wildcards{Parts: func(f *lang.File, _ bool) []infer.Part {
		if visit(f); f == index {
			return []infer.Part{{Include: module}}
		}
		return []infer.Part{{Name: "x"}}
	}}
	origins := &infer.Origins{Next: func(e infer.Export) infer.Export {
		visit(e.File)
		return infer.Export{File: module, Name: e.Name}
	}}
	for _, find := range []func(){func() { wildcards.Find(index, "x") }, func() { origins.Find(index, "x") }} {
		func() {
			defer func() { _ = recover() }()
			find()
			t.Error("the lookup did not panic")
		}()
	}
	broken = false
	if p, origin := wildcards.Find(index, "x"), origins.Find(index, "x"); p == nil || p.File != module || origin.File != module {
		t.Errorf("x comes from %+v and from %+v", p, origin)
	}
}
