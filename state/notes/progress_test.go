package notes_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes/exchange"
)

// A slowStore takes longer over each write than a report may wait.
type slowStore struct{ store.Store }

func (s slowStore) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	time.Sleep(protocol.ReportEvery)
	return s.Store.Update(ctx, zones, write)
}

func TestALongImportAndALongCopyReportTheirProgress(t *testing.T) {
	slow := func() store.Store { return slowStore{bolt.New(filepath.Join(t.TempDir(), "store.db"))} }
	from, to := slow(), slow()
	defer to.Close()
	d := newFixture(t, shop).on(from)
	var lines strings.Builder
	for i := range 501 {
		fmt.Fprintf(&lines, `{"type":"entity","name":"e%d","observations":["fact %[1]d"]}`+"\n", i)
	}
	d.writeFile("memory.jsonl", lines.String())
	var heard []protocol.Progress
	ctx := protocol.WithProgress(t.Context(), func(p protocol.Progress) { heard = append(heard, p) })

	must(exchange.Import(ctx, d.notes, d.caller(), filepath.Join(d.dir, "memory.jsonl"), ""))(t)
	if !slices.Contains(heard, protocol.Progress{Message: "saving notes", Done: 500, Total: 501}) {
		t.Errorf("the import reported %v", heard)
	}
	done := must(store.Copy{From: from, To: to}.Run(ctx))(t)
	if last := heard[len(heard)-1]; last.Message != fmt.Sprintf("copying records: %d so far", done.Added) {
		t.Errorf("the copy of %d records reported %v", done.Added, heard)
	}
}
