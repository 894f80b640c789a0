package search

import (
	"math"
	"path"
	"strings"

	"github.com/roost/roost/state/code/filetype"
)

// weighKind marks the part that a file plays in the project.
func (r *ranking) weighKind(c *candidate) {
	c.signals[size] = log(1 + float32(c.Words().Size))
	switch isTest := filetype.IsTest(c.Path); {
	case (isTest || c.Secondary()) && r.wantsSecondary:
	case isTest:
		c.signals[test] = 1
	case c.Secondary() || filetype.IsGenerated(c.Path, nil) || filetype.IsBundled(c.Path):
		c.signals[secondary] = 1
	case filetype.IsTranslation(c.Path):
		c.signals[translation] = 1
	case filetype.IsMigration(c.Path) && !r.wantsMigration:
		c.signals[migration] = 1
	case filetype.IsTemplate(c.Path):
		c.signals[template] = 1
	case filetype.IsProse(c.Path):
		c.signals[prose] = 1
	case !c.IsCode() || r.Glue(c.File):
		c.signals[data] = 1
	}
}

// weighHistory credits the files that commits like the query changed, their folders, and the
// files that are being worked on.
func (r *ranking) weighHistory() {
	folders := map[string]float32{}
	for file, score := range r.similar {
		folders[path.Dir(file)] = max(folders[path.Dir(file)], score)
	}
	subjects, best := r.history.Described(r.Tokenizer().Query(r.title)), float32(1)
	for _, score := range subjects {
		best = max(best, score)
	}
	for _, c := range r.candidates {
		activity := r.history.Activity(c.Path)
		if c.signals[described] = subjects[c.Path] / best; activity.Often == 0 && r.history.Len() > 100 {
			c.signals[untouched] = 1
		}
		c.signals[justChanged], c.signals[latelyChanged], c.signals[oftenChanged] = log(1+activity.Just), log(1+activity.Lately), log(1+activity.Often)
		if len(folders) > 0 {
			c.signals[changedAlike], c.signals[folderAlike] = log(1+10*r.similar[c.Path]), log(1+10*folders[path.Dir(c.Path)])
		}
	}
}

// weighCompanions credits the files that change together with the best few.
func (r *ranking) weighCompanions() {
	const leaders = 3
	for i, leader := range r.candidates[:min(len(r.candidates), leaders)] {
		counts, of := r.history.Together(leader.Path)
		for _, c := range r.candidates {
			c.signals[changedTogether] += float32(counts[c.Path]) / float32((of+2)*(i+1))
		}
	}
}

// weighNeighbours passes credit from each file to those that it imports, those that import it,
// those beside it, and those that are named after the same thing, as its tests are.
func (r *ranking) weighNeighbours() {
	const leaders = 12
	subjects := make([]string, len(r.candidates))
	for i, c := range r.candidates {
		subjects[i] = subject(c.Path)
	}
	for i, from := range r.candidates {
		worth := (from.signals[fileTitle] + from.signals[docWords] + from.signals[titleShare] + from.signals[pathTitle]) / 4
		worth *= worth
		for j, c := range r.candidates {
			if j != i && subjects[i] == subjects[j] {
				c.signals[namesake] = max(c.signals[namesake], worth)
			}
			if j != i && i < leaders && path.Dir(c.Path) == path.Dir(from.Path) {
				c.signals[besideBest] = max(c.signals[besideBest], worth)
			}
		}
		if !from.IsCode() || from.Secondary() {
			continue
		}
		importers := r.Importers(from.File)
		for _, p := range importers {
			if c := r.byFile[p.File]; c != nil && c != from {
				share := 1 / float32(math.Sqrt(float64(len(importers))))
				theirs := (c.signals[fileTitle] + c.signals[docWords] + c.signals[titleShare] + c.signals[pathTitle]) / 4
				c.signals[importsBest] = max(c.signals[importsBest], worth*share)
				from.signals[importedByBest] = max(from.signals[importedByBest], theirs*theirs*share)
			}
		}
	}
}

// subject returns a file's name without its extensions, its case, and the marks of a test.
func subject(file string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	for _, mark := range []string{"tests", "test", "spec"} {
		name = strings.TrimSuffix(strings.TrimPrefix(name, mark), mark)
	}
	return strings.ReplaceAll(name, "_", "")
}
