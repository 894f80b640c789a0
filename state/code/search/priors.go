package search

import (
	"path"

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
	case !c.IsCode() || r.IsAuxiliaryScript(c.File):
		c.signals[data] = 1
	}
}

// weighHistory credits the files whose commits had the query's words, the folders that such
// commits changed, and the files that are being worked on.
func (r *ranking) weighHistory() {
	folders, best := map[string]float32{}, float32(1)
	for file, score := range r.history.Similar(r.Tokenizer().Query(r.title)) {
		folders[path.Dir(file)] = max(folders[path.Dir(file)], score)
	}
	for _, score := range r.described {
		best = max(best, score)
	}
	for _, c := range r.candidates {
		activity := r.history.Activity(c.Path)
		c.signals[justChanged], c.signals[oftenChanged] = log(1+activity.Just), log(1+activity.Often)
		if len(folders) > 0 {
			c.signals[described], c.signals[folderAlike] = r.described[c.Path]/best, log(1+10*folders[path.Dir(c.Path)])
		}
	}
}
