package spill_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/spill"
	"github.com/roost/roost/state/infra/bug"
)

func TestSpilledDataLeavesTheHeapAndOutlivesItsFile(t *testing.T) {
	dir := t.TempDir()
	f := spill.Scratch(filepath.Join(dir, "spill"), slog.New(slog.DiscardHandler))
	const size = 64 << 20
	text, numbers := f.String(strings.Repeat("a", size-1)), spill.Slice(f, []uint64{1, 2, 3})
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > size/2 {
		t.Errorf("the heap holds %d bytes", memory.HeapAlloc)
	}
	if strings.Count(text, "a") != size-1 || !slices.Equal(numbers, []uint64{1, 2, 3}) {
		t.Error("the data has changed")
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestDataStaysWhereThereCanBeNoFile(t *testing.T) {
	f := spill.At(filepath.Join(t.TempDir(), "absent", "spill"), slog.New(slog.DiscardHandler))
	if got := f.String("kept"); got != "kept" {
		t.Errorf("got %q", got)
	}
}

func TestAFileIsResumedOnlyAsItWas(t *testing.T) {
	path, log := filepath.Join(t.TempDir(), "spill"), slog.New(slog.DiscardHandler)
	want := []string{"one", "and another"}
	var spans []spill.Span
	var mark spill.Mark
	for i, text := range want {
		f := spill.At(path, log)
		if err := f.Resume(mark); (err == nil) != (i > 0) {
			t.Fatalf("run %d resumed with %v", i, err)
		}
		span, _ := f.Span(f.String(text))
		spans, mark = append(spans, span), f.Mark()
		f.String("lost in a crash")
		for j, span := range spans {
			if got := f.Text(span); got != want[j] {
				t.Errorf("run %d has %q, want %q", i, got, want[j])
			}
		}
		f.Close()
	}
	whole, _ := os.ReadFile(path)
	for name, damaged := range map[string][]byte{"cut": whole[:8], "changed": append([]byte("O"), whole[1:]...)} {
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if spill.At(path, log).Resume(mark) == nil {
			t.Errorf("a file that was %s is resumed", name)
		}
	}
}

func TestWhatWasCutOffNeverReadsAsZeros(t *testing.T) {
	path := filepath.Join(t.TempDir(), "spill")
	f := spill.At(path, slog.New(slog.DiscardHandler))
	defer f.Close()
	lost := f.String("lost")
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if got := f.String("later"); got != "later" {
		t.Errorf("got %q", got)
	}
	if bug.GuardMapped(os.ErrInvalid, func() error { lost = strings.Clone(lost); return nil }) == nil {
		t.Errorf("it reads as %q", lost)
	}
}

func TestMappedMemoryNeverPointsIntoTheHeap(t *testing.T) {
	type record struct {
		number uint8
		names  [2]string
	}
	f := spill.Scratch(filepath.Join(t.TempDir(), "spill"), slog.New(slog.DiscardHandler))
	defer f.Close()
	records := []record{{1, [2]string{f.String("spilled")}}, {2, [2]string{"", f.String("too")}}}
	if got := spill.Structs(f, records, f); !slices.Equal(got, records) || &got[0] == &records[0] {
		t.Errorf("records that point into the file were not moved whole: %v", got)
	}

	bug.Expect(t, "would point into the heap")
	records[1].names[1] = strings.Clone("on the heap")
	if got := spill.Structs(f, records, f); &got[0] != &records[0] {
		t.Error("a pointer into the heap was spilled")
	}
	bug.Expect(t, "has pointers")
	spill.Slice(f, []record{})
}
