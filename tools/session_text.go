package tools

import (
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// sessionBudget is the size of a session's news in bytes, which is about 500 tokens.
const sessionBudget = 1800

const greeting = "roost is here, with a graph of this checkout that is always fresh. Its tools orient, search, view and trace find code in fewer steps than grep, " +
	"and check finds what an edit broke.\n"

// room returns the bytes that the news so far leaves.
func (s *sessionStep) room() int { return sessionBudget - len(sessionNewsText(s.news)) }

// fill makes shown the longest start of a list that leaves spare bytes of room.
func fill[T any](s *sessionStep, shown *[]T, list []T, spare int) {
	for n := range list {
		if *shown = list[:n+1]; s.room() < spare {
			*shown = list[:n]
			return
		}
	}
}

func (s *sessionStep) showPeers(list []protocol.Peer) {
	const changes = 3
	for i := range list {
		list[i] = abridge(list[i], changes)
	}
	s.news.PeersTotal = len(list)
	fill(s, &s.news.Peers, list, sessionBudget/2)
}

func (s *sessionStep) showProblems(list []protocol.Problem) {
	const widest = 200
	for i, p := range list {
		list[i].Message, list[i].Text = graph.Clip([]byte(p.Message), widest), graph.Clip([]byte(p.Text), widest)
	}
	s.news.ProblemsTotal = len(list)
	fill(s, &s.news.Problems, list, sessionBudget/3)
}

func (s *sessionStep) showNotes(list []protocol.Note) {
	const width, anchors = 400, 2
	cutNotes(list, width)
	for i := range list {
		n := &list[i]
		n.Anchors = first(n.Anchors, anchors)
		for j := range n.Anchors {
			n.Anchors[j].Diff = "" // the agent has the code before it
		}
	}
	s.news.NotesTotal = len(list)
	fill(s, &s.news.Notes, list, 0)
}

// sessionNewsText is empty if there is no news.
func sessionNewsText(news protocol.SessionNews) string {
	var b strings.Builder
	if news.Started {
		b.WriteString(greeting)
		writeOthers(&b, news)
	}
	writeSessionProblems(&b, news)
	for _, line := range news.Notices {
		b.WriteString("roost: " + line + "\n")
	}
	if news.NotesTotal > 0 {
		fmt.Fprintf(&b, "roost has %s on this code.", count(news.NotesTotal, "note"))
		if len(news.Notes) < news.NotesTotal {
			fmt.Fprintf(&b, " %d shown; recall with about=PATH lists all.", len(news.Notes))
		}
		for _, n := range news.Notes {
			if n.Freshness == protocol.Changed || n.Freshness == protocol.Gone {
				b.WriteString(" One marked changed or gone may be stale: remember it anew by its id, or forget it.")
				break
			}
		}
		b.WriteByte('\n')
		writeNotes(&b, news.Notes)
	}
	return b.String()
}

func writeOthers(b *strings.Builder, news protocol.SessionNews) {
	for _, p := range news.Peers {
		line := "also at work: " + p.Name
		if p.You {
			line = "this worktree is shared"
		}
		if len(p.Clients) > 0 {
			line += "; connected: " + strings.Join(p.Clients, ", ")
		}
		if b.WriteString(oneLine(line)); !p.You && len(p.Changing) > 0 {
			b.WriteString("; changing " + someOf(shorten(p.Changing), p.ChangingTotal))
		}
		b.WriteByte('\n')
	}
	if rest := news.PeersTotal - len(news.Peers); rest > 0 {
		fmt.Fprintf(b, "%s at work, which peers lists\n", count(rest, "more worktree"))
	}
}

func writeSessionProblems(b *strings.Builder, news protocol.SessionNews) {
	switch {
	case news.Left:
		fmt.Fprintf(b, "roost: your edits have left %s. Mend or mention each before you stop:\n", count(news.ProblemsTotal, "problem"))
	case news.ProblemsTotal > 0:
		fmt.Fprintf(b, "roost: %s in this checkout:\n", count(news.ProblemsTotal, "new problem"))
	}
	writeProblems(b, news.Problems)
	if rest := news.ProblemsTotal - len(news.Problems); rest > 0 {
		fmt.Fprintf(b, "%d more, which check lists\n", rest)
	}
}
