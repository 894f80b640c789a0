package registry_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func TestTheHeartbeatGoesOnWhenTheDiskIsFull(t *testing.T) {
	now := time.Now()
	r := registry.Registry{Dir: t.TempDir(), Now: func() time.Time { return now }}
	self := protocol.Instance{ID: "inst_1", RuntimeRoot: t.TempDir(), WorkspaceRoot: `/a/"last_heartbeat_ms": 1`}
	must(t, r.Publish(self))

	instances := filepath.Join(r.Dir, "instances")
	must(t, os.Symlink("/dev/full", filepath.Join(instances, "inst_1.json.new")))
	now = now.Add(time.Hour)
	must(t, r.Publish(self))

	entries, err := r.List()
	must(t, err)
	if len(entries) != 1 || entries[0].LastHeartbeatMS != now.UnixMilli() || entries[0].WorkspaceRoot != self.WorkspaceRoot {
		t.Errorf("at %d the entries are %+v", now.UnixMilli(), entries)
	}
	if files, _ := os.ReadDir(instances); len(files) != 1 {
		t.Errorf("the registry has %v", files)
	}
}
