// Package org gives each organization its own copy of the user's agents, and stands
// between those agents and their credentials.
//
// Packages role and chart say who may do what, vault keeps what a person approved,
// service speaks to the outside, and audit remembers. The [Gate] joins them. It reads
// agents.json once, when it is opened; all other files it reads at each call. A launch
// passes it in three steps (see [Ticket]), and then holds a lease that exists only in
// this process. A secret goes to its approved origin and to nobody else.
//
// A Gate is safe for concurrent use. No lock is held while a service or the store is
// waited for, and its goroutines have ended when [Gate.Close] returns.
package org

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/org/audit"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/role"
	"github.com/roost/roost/state/org/vault"
)

// Config is what a gate needs of its owner.
type Config struct {
	// RoostHome holds the user's files, and Home is what ~ stands for in them.
	RoostHome, Home string
	Store           store.Store
	Requests        *approval.Requests
	Self            protocol.Instance
	Now             func() time.Time
	Log             *slog.Logger
}

// A Gate is the organizations, as one owner sees them.
type Gate struct {
	cfg      Config
	vault    vault.Vault
	log      audit.Log
	fileBind approval.Submitter[BindRequest]
	// booted returns what was there at boot, and waits only for that to be parsed.
	booted func() *boot

	end   context.CancelFunc
	tasks sync.WaitGroup

	mu sync.Mutex
	// files has each organization's file as it was last parsed.
	files  map[string]*chart.File
	leases map[string]*lease // by run
}

// Open returns a gate. It reads the user's files and leaves all else to the background,
// so neither their number nor a silent service delays an owner's start.
func Open(cfg Config) *Gate {
	g := &Gate{
		cfg: cfg, files: map[string]*chart.File{}, leases: map[string]*lease{},
		vault: vault.Vault{Store: cfg.Store, Dir: filepath.Join(cfg.RoostHome, "secrets"), Now: cfg.Now},
		log:   audit.Log{Store: cfg.Store, Now: cfg.Now},
	}
	g.fileBind = approval.Register(cfg.Requests, bindKind, g.reviewBind)
	approval.OnDecline(cfg.Requests, bindKind, g.recordDecline)
	g.booted = sync.OnceValue(g.readAtBoot())
	var life context.Context
	life, g.end = context.WithCancel(context.Background())
	g.tasks.Go(func() { g.promoteAll(life) })
	return g
}

// Close ends the proofs that began at boot.
func (g *Gate) Close() {
	g.end()
	g.tasks.Wait()
}

// Audit returns a page of an organization's log, or with "" of all.
func (g *Gate) Audit(ctx context.Context, org string, offset, limit int) (protocol.Audit, error) {
	page, err := g.log.Read(ctx, org, offset, limit)
	return page, g.RedactPaths(err)
}

// record adds to the audit log what has already happened, and so cannot be refused.
func (g *Gate) record(ctx context.Context, entry protocol.AuditEntry, outcome error) {
	if g.cfg.Self.Mode == protocol.ModeReadOnly {
		return
	}
	for _, name := range []*string{&entry.Org, &entry.Instance, &entry.Service} {
		if *name != "" && role.CheckName(*name) != nil {
			*name = "?" // it may be a path or a secret, given by mistake
		}
	}
	if err := g.log.Add(ctx, entry, g.RedactPaths(outcome)); err != nil {
		g.cfg.Log.Warn("an entry is missing from the audit log", "action", entry.Action, "org", entry.Org, "instance", entry.Instance)
	}
}

// chart returns an organization as it is now.
func (g *Gate) chart(org string) (*chart.Chart, error) {
	file, err := g.file(org)
	if err != nil {
		return nil, err
	}
	return g.chartOf(org, file), nil
}

func (g *Gate) chartOf(org string, file *chart.File) *chart.Chart {
	b := g.booted()
	return chart.New(chart.Sources{
		Org: org, File: file, Roots: b.roots, Snapshot: b.snapshot(org),
		RolesDir: filepath.Join(g.cfg.RoostHome, "roles"), Home: g.cfg.Home,
	})
}

// file reads an organization's file, and parses it unless its text is as it was.
func (g *Gate) file(org string) (*chart.File, error) {
	if err := checkNames(org); err != nil {
		return nil, err
	}
	text, err := jsonfile.Read(g.orgPath(org))
	if errors.Is(err, fs.ErrNotExist) {
		refusal := protocol.Refuse(protocol.NotFound, "there is no organization %s; add orgs/%[1]s.json to roost's home folder", org)
		refusal.Candidates = g.List()
		return nil, refusal
	}
	g.mu.Lock()
	file := g.files[org]
	g.mu.Unlock()
	if err == nil && (file == nil || file.Revision != sha256.Sum256(text)) {
		file, err = chart.ParseFile(text)
	}
	if err != nil {
		return nil, protocol.Refuse(protocol.BadArgument, "orgs/%s.json cannot be used: %v", org, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.files[org] = file
	return file, nil
}

func (g *Gate) orgPath(org string) string { return filepath.Join(g.cfg.RoostHome, "orgs", org+".json") }

// List returns the organizations that have a file now. Editors' hidden files and backups are none.
func (g *Gate) List() (ids []string) {
	entries, _ := os.ReadDir(filepath.Join(g.cfg.RoostHome, "orgs")) // most users have no such folder
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && role.CheckName(id) == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func checkNames(names ...string) error {
	for _, name := range names {
		if err := role.CheckName(name); err != nil {
			return protocol.Refuse(protocol.BadArgument, "the name %v", err)
		}
	}
	return nil
}
