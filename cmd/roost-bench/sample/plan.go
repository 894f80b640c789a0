package sample

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
)

// Sizes says how many questions of each kind a Plan has at most.
type Sizes struct {
	Symbols, Edits, Signatures, Texts int
}

// A Plan is every question for one corpus.
type Plan struct {
	// First is the callers question that a client asks when it is launched. It is about
	// a function that is called from another folder, so no one package can answer it,
	// and from its own file, so a contestant that misses imports can still be right.
	First Question
	// Lookups and Callers are about the same definitions, each with a name of its own.
	Lookups, Callers []Question
	// WarmUp has a further definition for every ten of those, to ask about untimed.
	WarmUp []Definition
	// Edits only add a function. Signatures also add a parameter to one that many folders call.
	Edits, Signatures []Edit
	Texts             []Text
}

// Shuffled gives the items in an order that the seed alone decides.
func Shuffled[T any](items []T, seed uint64) []T {
	items = slices.Clone(items)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// Plan draws questions from the functions that have an evident caller. Every such function
// is as likely as any other, so a name is as likely as it is common.
func (s *Source) Plan(seed uint64, sizes Sizes) (Plan, error) {
	var plan Plan
	asked, edited := map[string]bool{}, map[string]bool{}
	for _, f := range Shuffled(s.functions, seed) {
		calls := s.evidentCalls(f)
		if len(calls) == 0 || asked[f.Name] {
			continue
		}
		asked[f.Name] = true
		near := slices.ContainsFunc(calls, func(c call) bool { return c.Path == f.Path })
		far := slices.ContainsFunc(calls, func(c call) bool { return path.Dir(c.Path) != path.Dir(f.Path) })
		switch {
		case plan.First.Name == "" && s.plain(f) && near && far:
			plan.First = s.callers(f)
		case len(plan.Edits) < sizes.Edits && s.plain(f) && f.niladic && !edited[f.Path]:
			text, err := fs.ReadFile(s.files, f.Path)
			if err != nil {
				return Plan{}, err
			}
			plan.Edits, edited[f.Path] = append(plan.Edits, s.addCaller(f, string(text), fmt.Sprint("addedCaller", len(plan.Edits)))), true
		case len(plan.Lookups) < sizes.Symbols:
			plan.Lookups, plan.Callers = append(plan.Lookups, s.lookup(f)), append(plan.Callers, s.callers(f))
		case len(plan.WarmUp) < sizes.Symbols/10:
			plan.WarmUp = append(plan.WarmUp, f.Definition)
		}
	}
	if len(plan.Callers) == 0 {
		return Plan{}, errors.New("it has too few Go or Python functions with an evident caller")
	}
	if plan.First.Name == "" { // As in a repository of one package.
		plan.First = plan.Callers[0]
	}
	plan.Texts = s.texts(seed, sizes.Texts)
	var err error
	plan.Signatures, err = s.signatures(sizes.Signatures, edited)
	return plan, err
}
