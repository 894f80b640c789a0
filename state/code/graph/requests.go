package graph

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/view"
)

// testRequests is what is known of the requests of each language's tests.
type testRequests map[*view.Tree]*treeRequests

type treeRequests struct {
	// anyPlaced is set if some go to a known route, which shows that the project's test client is understood.
	anyPlaced bool
	// unplaced has, for each file with any request, the offsets of those that may go to any route.
	unplaced map[*File][]int
}

func (s *Snapshot) testRequests(ctx context.Context, of *File) (*treeRequests, error) {
	all, err := Derive(s, func() (testRequests, error) {
		table, err := s.Routes().Table(ctx)
		if err != nil || len(table.Routes) == 0 {
			return nil, err
		}
		all := testRequests{}
		requests, err := s.Routes().Requests(ctx)
		for _, r := range requests {
			if !r.File.IsCode() || !r.File.IsTest() {
				continue
			}
			own := cmp.Or(all[s.TreeOf(r.File)], &treeRequests{unplaced: map[*File][]int{}})
			all[s.TreeOf(r.File)], own.anyPlaced = own, own.anyPlaced || table.Match(r).Likely != nil
			if own.unplaced[r.File] = slices.Clip(own.unplaced[r.File]); table.IsUnplaced(r) {
				own.unplaced[r.File] = append(own.unplaced[r.File], r.At)
			}
		}
		return all, err
	})
	return cmp.Or(all[s.TreeOf(of)], &treeRequests{}), err
}

// PlacesRequests reports whether the tests in a file's language are known to send requests to routes.
func (s *Snapshot) PlacesRequests(ctx context.Context, f *File) (bool, error) {
	requests, err := s.testRequests(ctx, f)
	return requests.anyPlaced, err
}

// isPlacedHandler reports whether the symbol serves a route, and the tests that reach it so can be told.
func (d *dependents) isPlacedHandler(ctx context.Context) (bool, error) {
	if served, err := d.Served(ctx, d.of); err != nil || len(served) == 0 {
		return false, err
	}
	return d.PlacesRequests(ctx, d.of.File)
}

// Requesters returns, as guesses, the tests in the language of host that make HTTP requests: all of their files,
// or with unplaced only the tests whose requests may go to any route.
// Those that are named like a handler or template, lie near it or name it come first.
func (s *Snapshot) Requesters(ctx context.Context, handler Symbol, host *File, unplaced bool) ([]Dependent, error) {
	requests, err := s.testRequests(ctx, host)
	if err != nil {
		return nil, err
	}
	stem, _, _ := strings.Cut(path.Base(handler.File.Path), ".")
	subject, name := strings.TrimSuffix(plainName(stem), "controller"), stem
	if filetype.IsTemplate(handler.File.Path) || slices.Contains([]string{"views", "urls", "route", "page", "+server"}, stem) {
		subject = plainName(path.Base(path.Dir(handler.File.Path))) // the framework chose the file's name
	}
	if handler.Def != nil {
		name = handler.Def.Name
	}
	var found []Dependent
	ranks := map[*File]int{}
	for _, f := range s.TreeOf(host).Entries() {
		if !f.IsCode() || !f.IsTest() {
			continue
		}
		text, err := s.Text(f)
		if err != nil {
			return nil, err
		}
		at := filetype.FirstRequest(text)
		if sites, known := requests.unplaced[f]; known && (unplaced || at < 0) {
			for _, at := range sites {
				found = append(found, Dependent{Symbol: f.Holder(at), At: at, Likely: true, Guessed: true, Assumed: true})
			}
		} else if at >= 0 {
			found = append(found, Dependent{Symbol: Symbol{File: f}, At: at, Likely: true, Guessed: true, Assumed: true})
		} else {
			continue
		}
		for _, fits := range []bool{
			strings.Contains(plainName(f.Path), strings.TrimSuffix(subject, "s")), strings.Contains(plainName(path.Base(f.Path)), plainName(name)),
			strings.HasPrefix(f.Path, path.Dir(handler.File.Path)+"/"), bytes.Contains(text, []byte(name)),
		} {
			if ranks[f] *= 2; fits {
				ranks[f]++
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Dependent) int { return cmp.Compare(ranks[b.File], ranks[a.File]) })
	return found, nil
}

// plainName makes one spelling of snake_case and CamelCase.
func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
