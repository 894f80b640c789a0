package registry

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
)

// A Client is what discovery needs to know of a process that is looking for its owner.
type Client struct {
	Channel string
	// Runtime is the client's own runtime root. Empty means .roost in its checkout.
	Runtime Runtime
	// Dir is the canonical folder that the client works in, and Location the checkout around it.
	Dir      string
	Location Location
}

// NewClient returns the client that works in dir. Its home is the canonical home folder.
func NewClient(channel string, runtime Runtime, dir, home string) (Client, error) {
	folder, err := Canonical(dir)
	if err != nil {
		return Client{}, protocol.Refuse(protocol.NoWorkspace, "the workspace cannot be reached (%v); start roost in a repository, or pass --workspace", err)
	}
	return Client{Channel: channel, Runtime: runtime, Dir: folder, Location: Around(folder, home)}, nil
}

func (s Client) runtime() Runtime {
	if s.Runtime == "" {
		return Runtime(filepath.Join(s.Location.Root, ".roost"))
	}
	return s.Runtime
}

// Found is an owner and the reason for choosing it.
type Found struct {
	Entry
	Pass protocol.Pass
	// DeclaredRoot is the root that covers CallerRoot, in the second pass. That is the
	// client's checkout, or its folder where only a part of the checkout is declared.
	DeclaredRoot, CallerRoot string
	// automatic is set if only roots that roost declared itself cover the client.
	automatic bool
}

// WhyUnusable says why an owner is no candidate for a client of the channel, or returns ""
// for a candidate. It checks the pid and nothing else outside the entry.
func (r Registry) WhyUnusable(e Entry, channel string) string {
	if why := unfitIgnoringHeartbeat(e, channel); why != "" {
		return why
	}
	if age := r.Now().Sub(time.UnixMilli(e.LastHeartbeatMS)); age >= staleAfter {
		return fmt.Sprintf("its heartbeat is %s old", age.Round(time.Second))
	}
	return ""
}

// Eligible reports whether a fresh heartbeat is all that the owner needs to be a candidate.
func (e Entry) Eligible(channel string) bool { return unfitIgnoringHeartbeat(e, channel) == "" }

func unfitIgnoringHeartbeat(e Entry, channel string) string {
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
	return slices.DeleteFunc(entries, func(e Entry) bool { return r.WhyUnusable(e, channel) != "" }), err
}

// Discover finds the client's owner, or refuses with no-owner or ambiguous-owner.
// It reads files and checks pids; it changes nothing and connects to nothing.
func (r Registry) Discover(s Client) (Found, error) {
	candidates, err := r.Candidates(s.Channel)
	if err != nil {
		return Found{}, err
	}
	found := matches(candidates, s)
	switch len(found) {
	case 0:
		return Found{}, protocol.Refuse(protocol.NoOwner,
			"no owner of channel %s holds the runtime root %s, and none ingests the caller root %s; start one there with `roost --serve`",
			s.Channel, s.runtime(), s.Location.Root)
	case 1:
		return found[0], nil
	}
	var owners []string
	for _, f := range found {
		owners = append(owners, fmt.Sprintf("%s (pid %d, runtime root %s)", f.BaseURL(), f.PID, f.RuntimeRoot))
	}
	return Found{}, protocol.Refuse(protocol.AmbiguousOwner,
		"%d owners serve %s: %s; choose one with `--attach URL` or `--runtime-dir DIR`, or leave only one by dropping the root from the other's ingest_roots.json",
		len(found), s.Location.Root, strings.Join(owners, " and "))
}

// Late returns a living owner that the client would discover if its heartbeat were not overdue,
// as it is after the machine has slept.
func (r Registry) Late(s Client) (Entry, bool) {
	entries, _ := r.List() // Discover reports an unreadable registry
	late := matches(slices.DeleteFunc(entries, func(e Entry) bool {
		return !e.Eligible(s.Channel) || !e.Runtime().Held()
	}), s)
	if len(late) == 0 {
		return Entry{}, false
	}
	return late[0].Entry, true
}

// matches returns the candidates that hold the client's runtime root, or else those that cover its folder.
func matches(candidates []Entry, s Client) []Found {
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

// Covering returns the owners that have a root which covers the client. Roots that
// roost declared give way to any that the user did, even before they are withdrawn,
// or roost would be the cause of an ambiguity.
func Covering(owners []Entry, s Client) []Found {
	var found []Found
	for _, entry := range owners {
		if cover, ok := entry.cover(s); ok {
			found = append(found, cover)
		}
	}
	if slices.ContainsFunc(found, func(f Found) bool { return !f.automatic }) {
		return slices.DeleteFunc(found, func(f Found) bool { return f.automatic })
	}
	return found
}

func (e Entry) cover(s Client) (found Found, ok bool) {
	if !filepath.IsAbs(e.GraphSource) {
		return Found{}, false
	}
	roots := Runtime(filepath.Dir(e.GraphSource)).Roots()
	for _, path := range roots.Paths {
		root, resolves := resolve(path)
		if resolves && (Within(s.Dir, root) || Within(s.Location.Main, root)) && (!ok || found.automatic) {
			found, ok = Found{Entry: e, Pass: protocol.PassIngestCoverage, DeclaredRoot: root, CallerRoot: s.Location.Root, automatic: automatic(e.Instance, roots, path)}, true
			if !Within(s.Location.Root, root) && !Within(s.Location.Main, root) {
				found.CallerRoot = s.Dir
			}
		}
	}
	return found, ok
}

// automatic reports whether roost declared one of an owner's roots without being asked. The
// workspace of an owner that the user started with --serve counts as declared by the user.
func automatic(owner protocol.Instance, roots Roots, path string) bool {
	return slices.Contains(roots.Automatic, path) && (owner.AutoStarted || path != owner.WorkspaceRoot)
}
