package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/peers"
)

func peersTool() Tool {
	return Tool{
		Name:        "peers",
		Description: "Each worktree: who is there, what they change, what would break a merge, and who could land.",
		Example:     "roost peers",
		Everyday:    true,
		handler:     handle(runPeers, peersText),
	}
}

type peersArguments struct {
	page
	inWorkspace
}

// worktrees returns those of a view's project, with as much as the caller may know.
func (r request) worktrees(ctx context.Context, view *graph.View) (peers.Overview, error) {
	return r.known(r.Peers.Overview(ctx, view.Root()))
}

// worktreeNames is [request.worktrees] for a call that only names one.
func (r request) worktreeNames(ctx context.Context, view *graph.View) (peers.Overview, error) {
	r.Peers.FetchTeam(ctx, view.Root())
	return r.known(r.Peers.Names(ctx, view.Root()))
}

func (r request) known(overview peers.Overview, err error) (peers.Overview, error) {
	if r.Caller.Trust == protocol.AsUnproven {
		overview = overview.Anonymous()
	}
	return r.Peers.For(r.org(), overview), err
}

func runPeers(ctx context.Context, req request, args peersArguments) (protocol.Peers, error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return protocol.Peers{}, err
	}
	behind := req.Peers.FetchTeam(ctx, view.Root())
	overview, err := req.worktrees(ctx, view)
	if err == nil {
		overview, err = overview.WithLandings(ctx)
	}
	if err != nil {
		return protocol.Peers{}, err
	}
	all := overview.Peers()
	shown := window(args.page, all, 50)
	// The fewer the worktrees, the more is said of each.
	each := args.size(min(12, max(2, 40/max(1, len(shown)))))
	for i := range shown {
		shown[i] = abridge(shown[i], each)
	}
	return protocol.Peers{Agents: fit(args.page, shown, peerSize), Total: len(all), Offset: args.Offset, Behind: behind}, nil
}

// abridge keeps the first few of a worktree's changes, and half as many overlaps.
func abridge(p protocol.Peer, most int) protocol.Peer {
	p.Changing, p.Overlaps = first(p.Changing, most), first(p.Overlaps, (most+1)/2)
	p.Removing = slices.DeleteFunc(p.Removing, func(id string) bool {
		return !slices.Contains(p.Changing, id) && !slices.ContainsFunc(p.Overlaps, func(o protocol.Overlap) bool { return o.ID == id })
	})
	return p
}

func peerSize(p protocol.Peer) int {
	size := len(p.Name) + len(p.Workspace) + len(p.Branch) + len(p.Problem) + len(p.Unjudged) + len(landingText(p.Landing)) + (3+len(p.Clients))*rowOverhead
	for _, id := range p.Changing {
		size += len(id) + len(", ")
	}
	for _, o := range p.Overlaps {
		size += overlapSize(o)
	}
	return size
}

func overlapSize(o protocol.Overlap) int {
	return len(o.ID) + len(o.With) + len(o.User) + len(o.Message) + 4*rowOverhead
}

func peersText(list protocol.Peers) string {
	var b strings.Builder
	abridged := false
	for _, p := range list.Agents {
		writePeer(&b, p)
		abridged = abridged || len(p.Changing) < p.ChangingTotal || len(p.Overlaps) < p.OverlapsTotal
	}
	writeRest(&b, list.Offset, len(list.Agents), list.Total)
	if list.Behind {
		b.WriteString("the team's store is out of reach, so other machines may be missing or behind\n")
	}
	if abridged {
		b.WriteString("a limit shows more of each, and impact with its workspace shows all\n")
	}
	return b.String()
}

func writePeer(b *strings.Builder, p protocol.Peer) {
	head := p.Name
	if p.You {
		head += " (you)"
	}
	if p.Workspace != "" { // another organization's has none
		if p.Branch != p.Name {
			head += " on " + cmp.Or(p.Branch, "no branch")
		}
		head += " in " + p.Workspace
	}
	if len(p.Clients) > 0 {
		head += "; connected: " + strings.Join(p.Clients, ", ")
	}
	b.WriteString(oneLine(head) + "\n")
	if p.Problem != "" {
		b.WriteString("  changes unknown: " + oneLine(p.Problem) + "\n")
	} else if p.ChangingTotal > 0 {
		b.WriteString("  changing " + someOf(shorten(p.Changing), p.ChangingTotal) + "\n")
	}
	for _, o := range worthTelling(p.Overlaps) {
		b.WriteString("  overlap with " + oneLine(o.With+": "+collision(o)) + "\n")
	}
	if rest := p.OverlapsTotal - len(p.Overlaps); rest > 0 {
		fmt.Fprintf(b, "  %s\n", count(rest, "more overlap"))
	}
	if p.Unjudged != "" {
		b.WriteString("  unjudged: " + oneLine(p.Unjudged) + "\n")
	}
	if p.Landing != nil {
		b.WriteString("  " + landingText(p.Landing) + "\n")
	}
}

// shorten leaves the path out of each id that follows one of the same file.
func shorten(ids []string) []string {
	short := slices.Clone(ids)
	for i := 1; i < len(ids); i++ {
		if end := strings.LastIndexByte(ids[i], '#'); end > 0 && strings.HasPrefix(ids[i-1], ids[i][:end+1]) {
			short[i] = ids[i][end:]
		}
	}
	return short
}

// someOf lists the first names of a total on one line.
func someOf(names []string, total int) string {
	list := oneLine(strings.Join(names, ", "))
	if rest := total - len(names); rest > 0 {
		list += fmt.Sprintf(", and %d more", rest)
	}
	return list
}
