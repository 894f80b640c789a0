package audit

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store/bolt"
)

func TestOnlyAgeRemovesAnEntry(t *testing.T) {
	records := bolt.New(filepath.Join(t.TempDir(), "store.db"))
	defer records.Close()
	start := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, step := range []struct {
		detail string
		after  time.Duration
		want   []string
	}{
		{"a", 0, []string{"a"}},
		{"b", 2 * day, []string{"b", "a"}},
		{"c", Life + day, []string{"c", "b", "a"}}, // which might be a clock that is wrong
		{"d", Life + day + time.Hour, []string{"d", "c", "b", "a"}},
		{"e", Life + 2*day, []string{"e", "d", "c", "b"}},
	} {
		log := Log{records, func() time.Time { return start.Add(step.after) }}
		if err := log.Add(t.Context(), protocol.AuditEntry{Org: "acme", Detail: step.detail}, nil); err != nil {
			t.Fatal(err)
		}
		page, err := log.Read(t.Context(), "acme", 0, 10)
		var kept []string
		for _, entry := range page.Entries {
			kept = append(kept, entry.Detail)
		}
		if err != nil || !slices.Equal(kept, step.want) {
			t.Fatalf("after %s the log has %v (%v), want %v", step.detail, kept, err, step.want)
		}
	}
}
