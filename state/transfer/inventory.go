package transfer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/notes/project"
	"github.com/roost/roost/state/secret"
	"github.com/roost/roost/state/team"
)

// The parts that are no project. That of a project is named for its key.
const (
	userPart   = "user"
	agentsPart = "agents"
	// othersPart has what came from other members, with a copy of a team's store.
	othersPart = "others"
)

// A Part is what a user chooses to copy or to keep back: a project, their own notes, or the agents.
type Part struct {
	// Name is what chooses it.
	Name string
	// Folder is a checkout of the project, if one is known, and Remote the address by which a team knows it.
	Folder, Remote string

	// notes counts those of other parts too, if they have some of this project's code.
	notes, messages, codeBytes int
	// example is the start of its latest note.
	example *notes.Version
	agents  []string
}

// String says what the part is, and what of it would be copied.
func (p Part) String() string {
	var what string
	switch {
	case p.Name == othersPart:
		return p.Name + ": the records of a team's other members"
	case p.Name == userPart:
		what = "your notes for all projects"
	case p.Name == agentsPart:
		what = "the agents " + cmp.Or(strings.Join(p.agents, ", "), "(none)") + ", with their bundles, memory and its folders' paths"
	case p.Remote != "":
		what = "the project " + p.Remote + ", in " + p.Folder
	case p.Folder != "":
		what = "the project in " + p.Folder + ", which has no remote, so that no teammate's roost will show it"
	case p.example != nil:
		what = fmt.Sprintf("a project with no declared checkout, whose last note starts %.60q", cmp.Or(p.example.Title, p.example.Text))
	default:
		what = "a project with no declared checkout"
	}
	return fmt.Sprintf("%s: %s; %d notes, %d bytes of source, %d messages", p.Name, what, p.notes, p.codeBytes, p.messages)
}

// An Inventory is what a store on this machine has, in parts.
type Inventory struct {
	// Parts are sorted by name.
	Parts []Part
	// names has the part of each project key, also of earlier ones, and of each folder that has a mailbox.
	names map[string]string
	// checkouts has one of each project that has any, by the name of its part.
	checkouts map[string]registry.Location
	// allowed remembers what git was asked.
	allowed map[anchoredText]bool
	secrets secret.Scanner
}

const (
	mailboxPrefix     = "messages:"
	teamMailboxPrefix = "team-messages:"
)

// TakeInventory reads a store. The store has only hashes of projects, so they are told by the
// checkouts in folders. home is the user's canonical home folder.
func TakeInventory(ctx context.Context, s store.Store, folders []string, home string) (*Inventory, error) {
	zones, err := s.Zones(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, zone := range zones {
		if folder, ok := strings.CutPrefix(string(zone), mailboxPrefix); ok {
			folders = append(slices.Clip(folders), folder)
		}
	}
	inv := &Inventory{names: map[string]string{}, checkouts: map[string]registry.Location{}, allowed: map[anchoredText]bool{}, secrets: secret.Sources{}.Scanner()}
	known, parts := inv.identify(ctx, project.NewDirectory(s, true), folders, home), map[string]*Part{}
	for _, zone := range zones {
		records, err := store.Load(ctx, s, []store.Zone{zone})
		if err != nil {
			return nil, err
		}
		for at, value := range records {
			if value == nil || team.Stays(at.Zone, at.Key) {
				continue
			}
			r := store.Record{Address: at, Value: value}
			r.Value = inv.redact(ctx, r)
			for _, name := range inv.partsOf(r) {
				parts[name] = cmp.Or(parts[name], known[name], &Part{Name: name})
				parts[name].count(r)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		slices.Sort(parts[name].agents)
		inv.Parts = append(inv.Parts, *parts[name])
	}
	return inv, nil
}

// identify fills in names, and returns an empty part for the project of each folder.
func (inv *Inventory) identify(ctx context.Context, projects *project.Directory, folders []string, home string) map[string]*Part {
	known := map[string]*Part{}
	for _, folder := range folders {
		dir, err := registry.Canonical(folder)
		if err != nil {
			continue // it is gone, and its project is listed by its key alone
		}
		location := registry.Around(dir, home)
		keys, err := projects.Keys(ctx, location)
		if err != nil {
			continue
		}
		name := string(keys[0])
		remote, err := projects.Address(ctx, location)
		if err == nil && known[name] == nil {
			known[name] = &Part{Name: name, Folder: location.Main, Remote: remote}
			inv.checkouts[name] = location
		}
		inv.names[folder], inv.names[name] = name, name
		// An earlier key that is another checkout's present one is a project of its own.
		for _, earlier := range keys[1:] {
			inv.names[string(earlier)] = cmp.Or(inv.names[string(earlier)], name)
		}
	}
	return known
}

// Find returns the name of the part that a user means by a name, a remote's address, or one of the
// folders that the inventory was taken with.
func (inv *Inventory) Find(text, folder string) (name string, ok bool) {
	i := slices.IndexFunc(inv.Parts, func(p Part) bool { return p.Name == text || p.Remote != "" && p.Remote == text })
	if i < 0 {
		i = slices.IndexFunc(inv.Parts, func(p Part) bool { return p.Name == inv.names[folder] })
	}
	if i < 0 {
		return "", false
	}
	return inv.Parts[i].Name, true
}

// partsOf returns the parts that must all be chosen for a record to be copied. A note of an agent or
// of the user is also of each project whose code it holds.
func (inv *Inventory) partsOf(r store.Record) (parts []string) {
	projectPart := func(name string) string { return cmp.Or(inv.names[name], name) }
	note, isNote := notes.Inspect(r)
	switch zone := string(r.Zone); {
	case isNote && note.Scope == protocol.ProjectScope:
		parts = []string{projectPart(note.Owner)}
	case isNote && note.Scope == protocol.UserScope:
		parts = []string{userPart}
	case strings.HasPrefix(zone, mailboxPrefix):
		parts = []string{projectPart(zone[len(mailboxPrefix):])}
	case strings.HasPrefix(zone, teamMailboxPrefix):
		key, _, _ := strings.Cut(zone[len(teamMailboxPrefix):], ":")
		parts = []string{projectPart(key)}
	case zone == "projects", zone == "team-aliases": // they have only hashes
	case team.OfAnother(r.Zone):
		parts = []string{othersPart}
	default:
		parts = []string{agentsPart}
	}
	if note.Version != nil {
		for _, a := range note.Anchors {
			if a != nil && a.Project != "" && !slices.Contains(parts, projectPart(a.Project)) {
				parts = append(parts, projectPart(a.Project))
			}
		}
	}
	return parts
}

func (p *Part) count(r store.Record) {
	if agent, ok := agents.Inspect(r); ok {
		p.agents = append(p.agents, agent.Name)
	}
	if strings.HasPrefix(string(r.Zone), mailboxPrefix) || strings.HasPrefix(string(r.Zone), teamMailboxPrefix) {
		p.messages++
	}
	note, _ := notes.Inspect(r)
	if note.Version == nil {
		return
	}
	for _, a := range note.Anchors {
		if a != nil {
			p.codeBytes += len(a.Code)
		}
	}
	if note.Latest {
		if p.notes++; p.example == nil || note.Saved.After(p.example.Saved) {
			p.example = note.Version
		}
	}
}
