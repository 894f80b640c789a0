package org

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/vault"
)

// A boot is the user's files as they were when the owner started, and the state of the copies made from them.
type boot struct {
	at    time.Time
	roots chart.Roots
	// rootsFault is "" if agents.json was sound or absent.
	rootsFault string
	// files has each organization's, or nil for one that was broken.
	files map[string]*chart.File

	// listed is closed once the bindings have been looked for the first time.
	listed chan struct{}

	mu        sync.Mutex
	snapshots map[string]*chart.Snapshot
	proofs    map[vault.Holder]*proof
}

// readAtBoot takes the text of the files now, and returns the function that parses it.
func (g *Gate) readAtBoot() func() *boot {
	b := &boot{
		at: g.cfg.Now(), files: map[string]*chart.File{}, snapshots: map[string]*chart.Snapshot{},
		listed: make(chan struct{}), proofs: map[vault.Holder]*proof{},
	}
	roots, err := jsonfile.Read(filepath.Join(g.cfg.RoostHome, "agents.json"))
	texts := map[string][]byte{}
	for _, org := range g.List() {
		texts[org], _ = jsonfile.Read(g.orgPath(org)) // each use of it says what is wrong
	}
	return func() *boot {
		if err == nil {
			b.roots, err = chart.ParseRoots(roots)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			b.rootsFault = fmt.Sprintf("agents.json was broken at boot, so no root agent is copied: %v; mend it, and run `roost restart`", err)
			g.cfg.Log.Warn(b.rootsFault)
		}
		for org, text := range texts {
			b.files[org], _ = chart.ParseFile(text)
			b.snapshots[org] = chart.Copy(b.roots, org, b.files[org])
		}
		return b
	}
}

// snapshot is empty for an organization that is newer than the owner.
func (b *boot) snapshot(org string) *chart.Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.snapshots[org]; s != nil {
		return s
	}
	return &chart.Snapshot{}
}

// faults says what an organization's user should mend in agents.json.
func (b *boot) faults() (faults []string) {
	if b.rootsFault != "" {
		return []string{b.rootsFault}
	}
	for name, root := range b.roots.Agents {
		if slices.ContainsFunc(root.ExcludeOrgs, func(org string) bool { _, known := b.files[org]; return !known }) {
			faults = append(faults, fmt.Sprintf("the excludeOrgs of %s names an organization that had no file at boot; check its spelling", name))
		}
	}
	slices.Sort(faults)
	return faults
}
