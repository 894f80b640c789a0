package folders

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
)

const (
	// claimsZone holds a [folder] under the key of its path.
	claimsZone store.Zone = "memory-folders"
	// syncedZone holds, under FOLDER/PATH, the [syncState] of a file at its last sync. Those
	// are the sole claimant's, since they are forgotten whenever there is none.
	syncedZone store.Zone = "memory-synced"
)

// A digest stands for a text. The empty digest stands for no file at all.
type digest string

func digestOf(text string) digest {
	sum := sha256.Sum256([]byte(text))
	return digest(hex.EncodeToString(sum[:16]))
}

func keyOf(dir string) string { return string(digestOf(dir)) }

// A provenance says whose the files in a folder are.
type provenance string

const (
	unvetted provenance = ""      // they were there before the first claim
	own      provenance = "own"   // the sole claimant's
	mixed    provenance = "mixed" // any of several claimants'
)

// A folder is the store's record of one memory folder.
type folder struct {
	Key string `json:"key"`
	// Dir is the canonical path, or "" if JSON cannot spell it.
	Dir string `json:"dir,omitempty"`
	// Claims has the time of each claimant's last launch there, in Unix milliseconds.
	Claims map[string]int64 `json:"claims"`
	Files  provenance       `json:"files,omitempty"`
	// Known has the agents that may adopt from it. The value is true for those that have used it, and
	// so may have copies of their notes there.
	Known map[string]bool `json:"known"`
	// Created is the folder's own id at its last sync, which tells it from a later one at its path.
	Created creationID `json:"created,omitempty"`
	// SetAsideFrom is set for a folder that roost made for files that it moved out of another.
	SetAsideFrom string `json:"set_aside_from,omitempty"`

	// fault is why the record cannot be read. One bad record spoils no other.
	fault error
}

func newFolder(dir string) folder {
	f := folder{Key: keyOf(dir), Claims: map[string]int64{}, Known: map[string]bool{}}
	if utf8.ValidString(dir) {
		f.Dir = dir
	}
	return f
}

func (f folder) claimedBy(uid string) bool {
	_, claimed := f.Claims[uid]
	return claimed
}

// others returns the claimants besides an agent, in order.
func (f folder) others(uid string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.Claims)), func(other string) bool { return other == uid })
}

func (f folder) heldBy(uid string) bool { return len(f.Claims) == 1 && f.claimedBy(uid) }

// nests reports whether one of two folders lies in the other, and they are not for one
// agent alone.
func (f folder) nests(g folder) bool {
	if f.Key == g.Key || f.Dir == "" || g.Dir == "" || !registry.Within(f.Dir, g.Dir) && !registry.Within(g.Dir, f.Dir) {
		return false
	}
	for uid := range f.Claims {
		if len(g.others(uid)) > 0 {
			return true
		}
	}
	return false
}

// A folderMap is the folders by key. It is a [store.Replica].
type folderMap map[string]folder

func (a folderMap) Reset() { clear(a) }

func (a folderMap) Apply(change store.Change) {
	if change.Value == nil {
		delete(a, change.Key)
		return
	}
	f, err := store.Decode[folder](claimsZone, change.Key, change.Value)
	if err != nil {
		f = folder{fault: err}
	}
	a[change.Key] = f
}

// folder returns a folder that must not be changed. One that is unknown has no claims.
func (sy *Syncer) folder(ctx context.Context, key string) (f folder, err error) {
	err = sy.claims.Read(ctx, func(a folderMap) error {
		f = a[key]
		return f.fault
	})
	return f, err
}

// edit changes a folder's record. It starts from blank if there is none yet.
func (sy *Syncer) edit(ctx context.Context, blank folder, change func(store.Tx, *folder) error) error {
	return sy.cfg.Store.Update(ctx, []store.Zone{claimsZone, syncedZone}, func(tx store.Tx) error {
		f, found, err := store.GetJSON[folder](tx, claimsZone, blank.Key)
		if !found {
			f = blank
		}
		if err == nil {
			err = change(tx, &f)
		}
		if err != nil {
			return err
		}
		return save(tx, f)
	})
}

func save(tx store.Tx, f folder) error {
	if len(f.Known) == 0 {
		return tx.Delete(claimsZone, f.Key)
	}
	return store.PutJSON(tx, claimsZone, f.Key, f)
}

// share notes that more than one agent can write to the folder.
func (f *folder) share(tx store.Tx) error {
	if f.Files == own {
		f.Files = mixed
	}
	return forgetSyncs(tx, f.Key)
}

// unclaim ends an agent's claim, if it has one.
func (f *folder) unclaim(tx store.Tx, uid string) error {
	if delete(f.Claims, uid); len(f.Claims) > 0 {
		return nil
	}
	f.Files = unvetted
	return forgetSyncs(tx, f.Key)
}

// claim records the claims of some agents, after clearing those of agents that are gone.
func (sy *Syncer) claim(ctx context.Context, dir string, uids []string) error {
	before, err := sy.folder(ctx, keyOf(dir))
	if err != nil {
		return err
	}
	// A UID never comes back, so this cannot go stale.
	_, gone, err := sy.names(ctx, slices.Collect(maps.Keys(before.Claims)))
	if err != nil {
		return err
	}
	return sy.edit(ctx, newFolder(dir), func(tx store.Tx, f *folder) error {
		for _, uid := range gone {
			if err := f.unclaim(tx, uid); err != nil {
				return err
			}
		}
		claimants := len(f.Claims)
		for _, uid := range uids {
			f.Claims[uid], f.Known[uid] = sy.cfg.Now().UnixMilli(), true
		}
		if len(f.Claims) == claimants {
			return nil
		}
		nested, err := editEach(tx, f.nests, func(g *folder) error { return g.share(tx) })
		if err == nil && (nested > 0 || len(f.Claims) > 1) {
			err = f.share(tx)
		}
		return err
	})
}

// editEach changes the folders that match, and counts them. One whose record cannot be read is
// left as it is, and is synced for nobody.
func editEach(tx store.Tx, matches func(folder) bool, change func(*folder) error) (edited int, err error) {
	all := folderMap{}
	err = tx.Scan(claimsZone, "", func(key string, value []byte) bool {
		all.Apply(store.Change{Key: key, Value: value})
		return true
	})
	for _, f := range all {
		if err == nil && f.fault == nil && matches(f) {
			if edited, err = edited+1, change(&f); err == nil {
				err = save(tx, f)
			}
		}
	}
	return edited, err
}

// names returns the names of those agents that exist, and the UIDs of those that do not.
func (sy *Syncer) names(ctx context.Context, uids []string) (names, gone []string, err error) {
	for _, uid := range uids {
		switch agent, err := sy.cfg.Agents.Resolve(ctx, uid); {
		case agents.IsNotFound(err):
			gone = append(gone, uid)
		case err != nil:
			return nil, nil, err
		default:
			names = append(names, agent.Name)
		}
	}
	return names, gone, nil
}

// Drop ends the claims of an agent that was deleted. It touches no file, and the folders
// stay on record for [Syncer.Purge]. After a fault, which it logs, the next launch in each folder does the same.
func (sy *Syncer) Drop(ctx context.Context, uid string) {
	err := sy.cfg.Store.Update(ctx, []store.Zone{claimsZone, syncedZone}, func(tx store.Tx) error {
		_, err := editEach(tx, func(f folder) bool { return f.claimedBy(uid) }, func(f *folder) error { return f.unclaim(tx, uid) })
		return err
	})
	if err != nil {
		sy.cfg.Log.Warn("could not drop the claims of a deleted agent", "agent", uid, "error", err)
	}
}

func (f folder) knows(uid string) bool {
	_, known := f.Known[uid]
	return known
}

// known returns the folders that an agent has used or been offered, in the order of their keys.
func (sy *Syncer) known(ctx context.Context, uid string) (known []folder, err error) {
	err = sy.claims.Read(ctx, func(a folderMap) error {
		for _, key := range slices.Sorted(maps.Keys(a)) {
			if a[key].knows(uid) {
				known = append(known, a[key])
			}
		}
		return nil
	})
	return known, err
}

// A notExclusive is why a folder counts as shared. It completes "it is not synced, since".
type notExclusive string

func (d notExclusive) Error() string { return string(d) }

const (
	notClaimed  notExclusive = "this agent's claim on it has ended"
	otherClaim  notExclusive = "another agent claims it too"
	nestedClaim notExclusive = "it holds, or lies in, a folder that another agent claims"
	otherRun    notExclusive = "another agent is still running in it"
	hasStrays   notExclusive = "it has files that were there before the first claim, and that nobody has adopted"
)

// exclusive returns a folder if nobody but the agent can be writing to it, and else a
// [notExclusive] or a fault.
func (sy *Syncer) exclusive(ctx context.Context, uid, key string) (f folder, err error) {
	err = sy.claims.Read(ctx, func(a folderMap) error {
		switch f = a[key]; {
		case f.fault != nil:
			return f.fault
		case !f.claimedBy(uid):
			return notClaimed
		case len(f.Claims) > 1:
			return otherClaim
		}
		for _, g := range a {
			if f.nests(g) {
				return nestedClaim
			}
		}
		return nil
	})
	if err == nil {
		err = sy.lockDir(key).checkSole(uid)
	}
	return f, err
}
