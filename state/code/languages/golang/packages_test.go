package golang

import (
	"context"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

func TestEditsOfOnePackageDoNotFillTheCache(t *testing.T) {
	var cache packageCache
	const platforms = 20
	system := &folder{id: "syscall"}
	for n := range uint64(platforms) {
		cache.get(system, lang.Hash{Hi: n})
	}
	for n := range uint64(2 * maxRecentPackages) {
		cache.get(&folder{id: "edited"}, lang.Hash{Lo: n + 1})
	}
	kept := map[string]int{}
	for _, pkg := range cache.recent {
		kept[pkg.id]++
	}
	if kept["syscall"] != platforms || kept["edited"] != maxRecentVersions+1 {
		t.Errorf("kept %v", kept)
	}
}

func TestAFailedCheckIsNotKept(t *testing.T) {
	entry := new(packageCache).get(&folder{id: "p"}, lang.Hash{})
	bug.Expect(t, "the checker broke")
	err := bug.Guard(func() error {
		_, err := entry.load(t.Context(), func() (*checked, error) { panic("the checker broke") })
		return err
	})
	if !bug.Is(err) {
		t.Errorf("a panic gave %v", err)
	}
	if _, err := entry.load(t.Context(), func() (*checked, error) { return new(checked), context.Canceled }); err == nil {
		t.Error("a cancelled check gave no error")
	}
	want := new(checked)
	if got, err := entry.load(t.Context(), func() (*checked, error) { return want, nil }); got != want || err != nil {
		t.Errorf("got %p and %v, want the last check's package", got, err)
	}
}
