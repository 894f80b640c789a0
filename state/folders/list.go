package folders

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

const (
	// listsZone holds each list under its id.
	listsZone store.Zone = "memory-lists"
	listLife             = 30 * time.Minute
)

// A list is what one agent's folders were when they were shown. A release or an adoption
// names one of its rows, so no caller can put a path of its own before the person.
type list struct {
	Agent     string    `json:"agent"`
	Expires   time.Time `json:"expires"`
	Claimed   []row     `json:"claimed"`
	Adoptable []row     `json:"adoptable"`
}

type row struct {
	Key string `json:"key"`
	Dir string `json:"dir"`
	// Content is that of an adoptable folder.
	Content digest `json:"content,omitempty"`
}

// A Selector names a row of a list of an agent's.
type Selector struct {
	// Agent is the UID.
	Agent string `json:"agent"`
	List  string `json:"list"`
	Index int    `json:"index"`
}

// List returns an agent's claims and the folders that it could adopt, under a new id.
func (sy *Syncer) List(ctx context.Context, uid string) (protocol.MemoryFolders, error) {
	shown := protocol.MemoryFolders{
		ListID: "list_" + strings.ToLower(rand.Text()[:12]), AgentUID: uid,
		Folders: []protocol.ClaimedFolder{}, Adoptable: []protocol.AdoptableFolder{},
	}
	known, err := sy.known(ctx, uid)
	if err != nil {
		return shown, err
	}
	slices.SortStableFunc(known, func(a, b folder) int { return cmp.Compare(a.Dir, b.Dir) })
	kept := list{Agent: uid, Expires: sy.cfg.Now().Add(listLife)}
	for _, f := range known {
		found, err := sy.inspect(ctx, uid, f)
		if err != nil {
			return shown, err
		}
		if f.claimedBy(uid) {
			claimed, err := sy.describe(ctx, uid, f, found)
			if err != nil {
				return shown, err
			}
			claimed.Index = len(kept.Claimed)
			shown.Folders, kept.Claimed = append(shown.Folders, claimed), append(kept.Claimed, row{Key: f.Key, Dir: f.Dir})
		}
		if len(found.strays) > 0 {
			shown.Adoptable = append(shown.Adoptable, protocol.AdoptableFolder{Index: len(kept.Adoptable), Dir: f.Dir, Files: len(found.strays), SetAsideFrom: f.SetAsideFrom})
			kept.Adoptable = append(kept.Adoptable, row{f.Key, f.Dir, found.digest()})
		}
	}
	shown.Total = len(shown.Folders) + len(shown.Adoptable)
	return shown, sy.cfg.Store.Update(ctx, []store.Zone{listsZone}, func(tx store.Tx) error {
		if err := store.Expire(tx, listsZone, "", sy.expired); err != nil {
			return err
		}
		return store.PutJSON(tx, listsZone, shown.ListID, kept)
	})
}

func (sy *Syncer) expired(l list) bool { return !sy.cfg.Now().Before(l.Expires) }

// An inspection is a folder's content, with the files in it that an agent could adopt.
type inspection struct {
	snapshot
	strays []string
	// unreadable is why nothing is known of the content.
	unreadable error
}

// inspect finds no strays in a folder that is being synced: its files are its claimant's.
func (sy *Syncer) inspect(ctx context.Context, uid string, f folder) (s inspection, err error) {
	if f.Dir == "" || f.Files == own && !f.claimedBy(uid) {
		return s, nil
	}
	if s.snapshot, s.unreadable = sy.readFolder(ctx, f.Dir); s.unreadable == nil && f.Files != own {
		s.strays, err = sy.strays(ctx, uid, s.snapshot)
	}
	return s, err
}

func (sy *Syncer) describe(ctx context.Context, uid string, f folder, found inspection) (protocol.ClaimedFolder, error) {
	others, _, err := sy.names(ctx, f.others(uid))
	if err != nil {
		return protocol.ClaimedFolder{}, err
	}
	claimed := protocol.ClaimedFolder{ClaimedAtMS: f.Claims[uid], Others: len(others), State: protocol.Exclusive, Skipped: firstSkipped(found.skipped)}
	if f.Dir != "" {
		claimed.Dir = &f.Dir
	}
	_, why := sy.exclusive(ctx, uid, f.Key)
	if _, shared := errors.AsType[notExclusive](why); why != nil && !shared {
		return claimed, why
	}
	if why == nil && f.Files == unvetted && len(found.strays) > 0 {
		why = hasStrays
	}
	if why = cmp.Or(why, found.unreadable); why != nil {
		claimed.State, claimed.Reason = protocol.Shared, why.Error()
	}
	return claimed, nil
}

// chosen returns the agent and the row that a [Selector] names, among the rows of one kind.
func (sy *Syncer) chosen(ctx context.Context, c Selector, kind string, rows func(list) []row) (protocol.Agent, row, error) {
	var l list
	err := sy.cfg.Store.View(ctx, []store.Zone{listsZone}, func(r store.Reader) (err error) {
		if c.List != "" && len(c.List) <= store.LongestName {
			l, _, err = store.GetJSON[list](r, listsZone, c.List)
		}
		return err
	})
	switch among := rows(l); {
	case err != nil:
	case l.Agent != c.Agent || sy.expired(l):
		err = protocol.Refuse(protocol.UnknownList, "this agent has no list %.40q; a list lives 30 minutes, so call memory_folders for a new one", c.List)
	case c.Index < 0 || c.Index >= len(among):
		err = protocol.Refuse(protocol.BadChoice, "the index %d is not among the %d %s folders of that list, which count from 0; see memory_folders", c.Index, len(among), kind)
	default:
		agent, err := sy.cfg.Agents.Resolve(ctx, c.Agent)
		return agent, among[c.Index], err
	}
	return protocol.Agent{}, row{}, err
}

// facts are the first lines of a request's confirmation: the agent and the folder.
func (r row) facts(agent protocol.Agent) []protocol.Fact {
	return []protocol.Fact{
		{Label: "agent", Value: agent.Name + ", uid " + agent.UID},
		{Label: "folder", Value: cmp.Or(r.Dir, "one whose path was not recorded")},
	}
}
