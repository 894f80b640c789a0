package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/worktree"
)

func TestATranscriptsFileIsBoundedAndSurvivesATornWrite(t *testing.T) {
	file := filepath.Join(t.TempDir(), "runs", "events")
	open := func() *transcript { return &transcript{file: file, warn: func(err error) { t.Error(err) }} }
	first := open()
	for i := range 400 {
		first.add(protocol.EventOutput, fmt.Sprint(i, strings.Repeat("x", 10_000)))
	}
	info, err := os.Stat(file)
	if err != nil || info.Size() > 2*mostEventBytes+longestEvent {
		t.Fatalf("got %v, %v", info, err)
	}
	if err := os.Truncate(file, info.Size()-5); err != nil {
		t.Fatal(err)
	}
	second := open()
	second.add(protocol.EventNotice, "after")
	want, _ := second.kept()
	got, _ := open().kept()
	if last := got[len(got)-1]; !slices.Equal(got, want) || last.Seq != 400 || !strings.HasPrefix(got[len(got)-2].Text, "398x") {
		t.Errorf("%d events were kept, and %d read, ending in %v", len(want), len(got), last)
	}
}

func TestEndedRunsAreKeptWithinLimitsOrWhileTheirWorktreeIs(t *testing.T) {
	now := time.Now()
	cfg := Config{Self: protocol.Instance{RuntimeRoot: t.TempDir()}, Changed: func() {}, Now: func() time.Time { return now }}
	reopen := func() *Runs {
		rs, err := Open(cfg)
		if err != nil {
			t.Fatal(err)
		}
		rs.Close()
		return rs
	}
	rs := reopen()
	for i := range mostEnded + 2 {
		r := rs.newRun(record{ID: fmt.Sprint(i)})
		if i == 0 {
			r.Worktree = &worktree.Worktree{Dir: t.TempDir()}
		}
		now = now.Add(time.Second)
		r.released.Store(true)
		r.emit(protocol.EventMessage, "Hello.")
		r.finish(nil)
	}
	if kept := reopen().byID; len(kept) != mostEnded+1 || kept["1"] != nil {
		t.Errorf("%d runs are kept", len(kept))
	}
	now = now.Add(endedLimit)
	kept := reopen().byID
	if files, _ := os.ReadDir(rs.recordsDir()); len(kept) != 1 || len(files) != 2 || kept["0"].view().Events[0].Text != "Hello." {
		t.Errorf("%d runs are kept, in %v", len(kept), files)
	}
}
