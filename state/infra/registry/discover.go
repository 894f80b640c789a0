package registry

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
)

// A Seeker is a client in search of its owner.
type Seeker struct {
	Channel string
	// Runtime is the client's own runtime root. Empty means .roost in its checkout.
	Runtime Runtime
	// Dir is the canonical folder that the client works in, and Place the checkout around it.
	Dir   string
	Place Location
}

// Seek returns the seeker that works in dir. Its home is the canonical home folder.
func Seek(channel string, runtime Runtime, dir, home string) (Seeker, error) {
	folder, err := Canonical(dir)
	if err != nil {
		return Seeker{}, protocol.Refuse(protocol.NoWorkspace, "the workspace cannot be reached (%v); start roost in a repository, or pass --workspace", err)
	}
	return Seeker{Channel: channel, Runtime: runtime, Dir: folder, Place: Around(folder, home)}, nil
}

func (s Seeker) runtime() Runtime {
	if s.Runtime == "" {
		return Runtime(filepath.Join(s.Place.Root, ".roost"))
	}
	return s.Runtime
}

// Found is an owner and the reason for choosing it.
type Found struct {
	Entry
	Pass protocol.Pass
	// DeclaredRoot is the root that covers CallerRoot, in the second pass. That is the
	// seeker's checkout, or its folder where only a part of the checkout is declared.
	DeclaredRoot, CallerRoot string
	// yields marks coverage by an automatic root alone.
	yields bool
}

// Unfit says why an owner is no candidate for a client of the channel, or returns ""
// for a candidate. It checks the pid and nothing else outside the entry.
func (r Registry) Unfit(e Entry, channel string) string {
	if why := unfitEvenIfPunctual(e, channel); why != "" {
		return why
	}
	if age := r.Now().Sub(time.UnixMilli(e.LastHeartbeatMS)); age >= staleAfter {
		return fmt.Sprintf("its heartbeat is %s old", age.Round(time.Second))
	}
	return ""
}

// Eligible reports whether a fresh heartbeat is all that the owner needs to be a candidate.
func (e Entry) Eligible(channel string) bool { return unfitEvenIfPunctual(e, channel) == "" }

func unfitEvenIfPunctual(e Entry, channel string) string {
	switch {
	case e.Channel != channel:
		return "it is of channel " + e.Channel
	case !Alive(e.PID):
		return "its process is dead"
	case e.Mode != protocol.ModeReadWrite:
		return "its mode is " + string(e.Mode)
	case e.Address() == "":
		return "it has no port"
	}
	return ""
}

// Candidates returns the owners that a client of the channel may use.
func (r Registry) Candidates(channel string) ([]Entry, error) {
	entries, err := r.List()
	return slices.DeleteFunc(entries, func(e Entry) bool { return r.Unfit(e, channel) != "" }), err
}

// Discover finds the seeker's owner, or refuses with no-owner or ambiguous-owner.
// It reads files and checks pids; it changes nothing and connects to nothing.
func (r Registry) Discover(s Seeker) (Found, error) {
	candidates, err := r.Candidates(s.Channel)
	if err != nil {
		return Found{}, err
	}
	found := matches(candidates, s)
	switch len(found) {
	case 0:
		return Found{}, protocol.Refuse(protocol.NoOwner,
			"no owner of channel %s holds the runtime root %s, and none ingests the caller root %s; start one there with `roost --serve`",
			s.Channel, s.runtime(), s.Place.Root)
	case 1:
		return found[0], nil
	}
	var owners []string
	for _, f := range found {
		owners = append(owners, fmt.Sprintf("%s (pid %d, runtime root %s)", f.BaseURL(), f.PID, f.RuntimeRoot))
	}
	return Found{}, protocol.Refuse(protocol.AmbiguousOwner,
		"%d owners serve %s: %s; choose one with `--attach URL` or `--runtime-dir DIR`, or leave only one by dropping the root from the other's ingest_roots.json",
		len(found), s.Place.Root, strings.Join(owners, " and "))
}

// Late returns an owner that holds its lock, and that the seeker would discover but
// for its heartbeat.
func (r Registry) Late(s Seeker) (Entry, bool) {
	entries, _ := r.List() // Discover reports an unreadable registry
	late := matches(slices.DeleteFunc(entries, func(e Entry) bool {
		return !e.Eligible(s.Channel) || !e.Runtime().Held()
	}), s)
	if len(late) == 0 {
		return Entry{}, false
	}
	return late[0].Entry, true
}

// matches returns the candidates of the first pass that has any.
func matches(candidates []Entry, s Seeker) []Found {
	var found []Found
	for _, entry := range candidates {
		if entry.Runtime().Is(s.runtime()) {
			found = append(found, Found{Entry: entry, Pass: protocol.PassRuntimeRoot})
		}
	}
	if len(found) > 0 {
		return found
	}
	return Covering(candidates, s)
}

// Covering returns the owners that have a root which covers the seeker. Roots that
// roost declared give way to any that the user did, even before they are withdrawn,
// or roost would be the cause of an ambiguity.
func Covering(owners []Entry, s Seeker) []Found {
	var found []Found
	for _, entry := range owners {
		if cover, ok := entry.cover(s); ok {
			found = append(found, cover)
		}
	}
	if slices.ContainsFunc(found, func(f Found) bool { return !f.yields }) {
		return slices.DeleteFunc(found, func(f Found) bool { return f.yields })
	}
	return found
}

func (e Entry) cover(s Seeker) (found Found, ok bool) {
	if !filepath.IsAbs(e.GraphSource) {
		return Found{}, false
	}
	roots := Runtime(filepath.Dir(e.GraphSource)).Roots()
	for _, path := range roots.Paths {
		root, resolves := resolve(path)
		if resolves && (Within(s.Dir, root) || Within(s.Place.Main, root)) && (!ok || found.yields) {
			found, ok = Found{Entry: e, Pass: protocol.PassIngestCoverage, DeclaredRoot: root, CallerRoot: s.Place.Root, yields: yields(e.Instance, roots, path)}, true
			if !Within(s.Place.Root, root) && !Within(s.Place.Main, root) {
				found.CallerRoot = s.Dir
			}
		}
	}
	return found, ok
}

// yields reports whether one of an owner's roots is there on roost's account alone.
// The workspace of a hand-served owner is the user's wish for as long as it is served.
func yields(owner protocol.Instance, roots Roots, path string) bool {
	return slices.Contains(roots.Automatic, path) && (owner.AutoStarted || path != owner.WorkspaceRoot)
}
