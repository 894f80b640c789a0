package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/protocol"
)

// mostNotes is how many a writer keeps before it forgets one for each new one.
const mostNotes = 50

// A noteWriter writes notes, and knows every version that was acknowledged. It serves one goroutine.
type noteWriter struct {
	random *rand.Rand
	disk   *disk
	tally  *tally
	// versions has each note's texts, oldest first. Forgetting leaves an empty one.
	versions map[string][]string
	live     []string
}

func (s *soak) newNoteWriter(stream uint64) *noteWriter {
	return &noteWriter{random: rand.New(rand.NewPCG(s.Seed, stream)), disk: s.disk, tally: s.tally, versions: map[string][]string{}}
}

// write saves, edits or forgets a note. Only a full disk excuses a refusal.
func (l *noteWriter) write(c *client) error {
	text := newName(l.random) + strings.Repeat(" It is worth knowing.", 1+l.random.IntN(20))
	tool, arguments := "remember", mcp.Object{"text": text, "about": []string{pick(l.random, languages()).targetName(l.random.IntN(targets))}}
	if len(l.live) > 0 && l.random.IntN(2) == 0 {
		id := pick(l.random, l.live)
		arguments["id"], arguments["version"] = id, len(l.versions[id])
	} else if len(l.live) >= mostNotes {
		tool, arguments, text = "forget", mcp.Object{"id": pick(l.random, l.live)}, ""
	}
	var saved protocol.Saved
	wasFull := l.disk.watch()
	err := c.ask(tool, arguments, &saved)
	if err != nil && wasFull() && protocol.AsRefusal(err).Code == protocol.StoreUnavailable {
		l.tally.refusedWhenFull.Add(1)
		return nil
	}
	if err == nil {
		l.live = slices.DeleteFunc(l.live, func(id string) bool { return id == saved.ID })
		if l.versions[saved.ID] = append(l.versions[saved.ID], text); text != "" {
			l.live = append(l.live, saved.ID)
		}
	}
	return l.tally.answered(writesTaken, err)
}

// audit checks that each note has every acknowledged version, once, and no other.
func (l *noteWriter) audit(c *client) error {
	for id, want := range l.versions {
		var history protocol.History
		err := c.ask("memory_history", mcp.Object{"id": id, "limit": everything}, &history)
		if err != nil && !refused(err) {
			return err
		}
		got := history.Versions
		slices.Reverse(got)
		for i, text := range want {
			kept := len(got) == len(want) && got[i].Version == i+1 && got[i].Forgotten == (text == "") && (text == "" || got[i].Text == text)
			l.tally.check(writesKept, kept, "version %d of the %d of %s is not as it was written: %s", i+1, len(want), id, fmt.Sprint(got, err))
		}
	}
	return nil
}
