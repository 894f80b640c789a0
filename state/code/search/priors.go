package search

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/filetype"
)

// weighKind marks the part that a file plays in the project.
func (r *ranking) weighKind(c *candidate) {
	c.signals[size] = log(1 + float32(c.Words().Size))
	switch isTest := c.IsTest(); {
	case (isTest || c.Secondary()) && r.wantsSecondary:
	case isTest:
		c.signals[test] = 1
	case c.Secondary() || filetype.IsBuilt(c.Path, nil):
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

// weighHistory credits the files whose commits had the query's words, the folders and the kinds
// of file that such commits changed, and the files that are being worked on.
func (r *ranking) weighHistory() {
	const steepness = 10
	similar := r.history.Similar(r.Tokenizer().Query(r.title))
	folders, kinds, best, sum := map[string]float32{}, map[[2]string]float32{}, float32(1), float32(0)
	for _, file := range slices.Sorted(maps.Keys(similar)) { // in order, so that sums round alike
		folders[path.Dir(file)] = max(folders[path.Dir(file)], similar[file])
		kinds[kindOf(file)], sum = kinds[kindOf(file)]+similar[file], sum+similar[file]
	}
	for _, score := range r.described {
		best = max(best, score)
	}
	for _, c := range r.candidates {
		activity := r.history.Activity(c.Path)
		c.signals[justChanged], c.signals[oftenChanged] = log(1+activity.Just), log(1+activity.Often)
		if sum > 0 {
			c.signals[described], c.signals[folderAlike] = r.described[c.Path]/best, log(1+steepness*folders[path.Dir(c.Path)])
			c.signals[kindAlike] = log(1 + steepness*kinds[kindOf(c.Path)]/sum)
		}
	}
}

// kindOf returns a file's top folder and its extension, which tell a front end from a server.
func kindOf(file string) [2]string {
	return [2]string{file[:max(0, strings.IndexByte(file, '/'))], path.Ext(file)}
}
