package golang

import (
	"testing"

	"github.com/roost/roost/state/code/lang"
)

func TestEditsOfOnePackageDoNotFillTheCache(t *testing.T) {
	var cache packageCache
	const platforms = 20
	system := &folder{id: "syscall"}
	for n := range uint64(platforms) {
		cache.get(system, lang.Hash{Hi: n})
	}
	for n := range uint64(2 * keptPackages) {
		cache.get(&folder{id: "edited"}, lang.Hash{Lo: n + 1})
	}
	kept := map[string]int{}
	for _, pkg := range cache.recent {
		kept[pkg.id]++
	}
	if kept["syscall"] != platforms || kept["edited"] != keptVersions+1 {
		t.Errorf("kept %v", kept)
	}
}
