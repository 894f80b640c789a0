// Package registry is how roost's processes find each other, with no process in
// charge: through files.
//
// A [Registry] is a folder with one entry per running owner. A [Runtime] is one
// owner's own folder, with its lock, its token and its declared roots. A [Location] is
// the checkout around a caller. [Registry.Discover] joins the three.
//
// Files are replaced by rename, so readers take no lock and never see half a write.
// Only a heartbeat on a full disk is written in place.
// An entry is written only by its owner, and removed by others only once that owner
// is provably dead. The declared roots have many writers, who queue on a file lock.
// Everything here is safe for concurrent use, within a process and across processes.
package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/roost/roost/protocol"
)

const (
	// Heartbeat is how often an owner renews its entry.
	Heartbeat = 5 * time.Second
	// staleAfter is the age of a heartbeat at which its owner stops being a candidate.
	staleAfter = 30 * time.Second
	// heartbeatKey comes just before the heartbeat's digits in an entry.
	heartbeatKey = `"last_heartbeat_ms": `
)

// A Registry is the folder in which owners announce themselves.
type Registry struct {
	Dir string
	Now func() time.Time
}

// An Entry is an instance file as it was read.
type Entry struct {
	protocol.Instance
	file string
}

// Runtime returns the owner's runtime root.
func (e Entry) Runtime() Runtime { return Runtime(e.RuntimeRoot) }

// Dead reports whether the owner has provably ended. A free lock proves it even
// when the pid has passed to another process.
func (e Entry) Dead() bool { return !Alive(e.PID) || e.Runtime().abandoned() }

func (r Registry) instances() string { return filepath.Join(r.Dir, "instances") }

func (r Registry) file(id string) string { return filepath.Join(r.instances(), id+".json") }

func isEntry(name string) bool { return strings.HasSuffix(name, ".json") }

// List returns the well-formed entries, in the order of their file names.
func (r Registry) List() ([]Entry, error) {
	files, err := os.ReadDir(r.instances())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the registry: %w", err)
	}
	var entries []Entry
	for _, file := range files {
		if !isEntry(file.Name()) {
			continue
		}
		entry := Entry{file: filepath.Join(r.instances(), file.Name())}
		data, err := readSmall(entry.file)
		if err != nil || !entry.decode(data) || entry.ID == "" || entry.RuntimeRoot == "" {
			continue
		}
		if entry.Channel == "" {
			entry.Channel = protocol.DefaultChannel
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// decode reads an instance file. Only the fields that decide discovery must have the
// right type: another writer may use the name of one of roost's extras as it likes.
func (e *Entry) decode(data []byte) bool {
	err := json.Unmarshal(data, &e.Instance) // which goes on past a field of the wrong type
	if _, misfit := errors.AsType[*json.UnmarshalTypeError](err); misfit {
		var format struct {
			PID             int64
			Port            *int
			Channel, Bind   *string
			LastHeartbeatMS int64 `json:"last_heartbeat_ms"`
		}
		err = json.Unmarshal(data, &format)
	}
	return err == nil
}

// Holder returns the entry of the living owner of a runtime root.
func (r Registry) Holder(runtime Runtime) (Entry, bool) {
	entries, _ := r.List() // an unreadable registry names no holder
	for _, entry := range entries {
		if entry.Runtime().Is(runtime) && !entry.Dead() {
			return entry, true
		}
	}
	return Entry{}, false
}

// Publish writes an owner's entry, with a heartbeat of now.
func (r Registry) Publish(instance protocol.Instance) error {
	instance.LastHeartbeatMS = r.Now().UnixMilli()
	if err := os.MkdirAll(r.instances(), privateDir); err != nil {
		return fmt.Errorf("create the registry: %w", err)
	}
	file := r.file(instance.ID)
	err := replaceJSON(file, instance)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		// An owner on a full disk still answers, so it must stay a candidate.
		if errors.Join(remove(file+".new"), renew(file, instance.LastHeartbeatMS)) == nil {
			return nil
		}
	}
	return err
}

// renew writes a heartbeat over the digits of the last one, which takes no new space.
func renew(path string, heartbeatMS int64) error {
	data, err := readSmall(path)
	if err != nil {
		return err
	}
	before, _, found := bytes.Cut(data, []byte(heartbeatKey))
	if !found {
		return fmt.Errorf("%s has no heartbeat", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(strconv.AppendInt(nil, heartbeatMS, 10), int64(len(before)+len(heartbeatKey)))
	return errors.Join(err, file.Close())
}

// Retract removes an owner's own entry.
func (r Registry) Retract(id string) error { return remove(r.file(id)) }

// Clear removes the entries that dead reports.
func (r Registry) Clear(dead func(Entry) bool) error {
	entries, err := r.List()
	for _, entry := range entries {
		if dead(entry) {
			err = errors.Join(err, remove(entry.file))
		}
	}
	return err
}

// Watch calls changed whenever an entry may have been written or removed, until ctx ends.
func (r Registry) Watch(ctx context.Context, changed func()) {
	_ = os.MkdirAll(r.instances(), privateDir) // without the folder, watch polls
	watch(ctx, r.instances(), isEntry, changed)
}

// DeadEntries returns the instance files that are malformed, or whose owners are dead.
func (r Registry) DeadEntries() (paths []string) {
	files, _ := os.ReadDir(r.instances()) // List reports an unreadable registry
	entries, _ := r.List()
	for _, file := range files {
		path := filepath.Join(r.instances(), file.Name())
		if isEntry(file.Name()) && !slices.ContainsFunc(entries, func(e Entry) bool { return e.file == path && !e.Dead() }) {
			paths = append(paths, path)
		}
	}
	return paths
}
