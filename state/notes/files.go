package notes

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// LargestFile is the most bytes that a note can hold of a file.
const LargestFile = maxText

// A note that was saved with remember has the file note_ID.md.
const rememberedPrefix, rememberedSuffix = "note_", ".md"

// A File is one of an agent's own notes, as a memory folder holds it. Its path alone
// decides which note it is, so empty files and equal texts are kept as they are.
type File struct {
	Path, Content string
	Version       int
}

func agentCollection(uid string) collection { return collection{protocol.AgentScope, uid} }

// FileID returns the id of the note that an agent's file stands for.
func FileID(uid, path string) string {
	id := strings.TrimSuffix(strings.TrimPrefix(path, rememberedPrefix), rememberedSuffix)
	if IsID(id) && path == rememberedPrefix+id+rememberedSuffix {
		return id
	}
	return IDOf("file of " + uid + "/" + path)
}

// path is the inverse of [FileID]. A note that was imported from another agent's
// export names a file that does not lead back to it.
func (n note) path() string {
	if n.File != "" && FileID(n.collection.owner, n.File) == n.id {
		return n.File
	}
	return rememberedPrefix + n.id + rememberedSuffix
}

func (v *Version) content() string {
	if v.Raw != nil {
		return string(v.Raw)
	}
	return v.Text
}

// Files returns all of an agent's own notes.
func (st *Store) Files(ctx context.Context, uid string) (files []File, err error) {
	err = st.readAll(ctx, access{collections: []collection{agentCollection(uid)}}, func(c *replica) {
		for _, n := range c.notes {
			if n != nil {
				files = append(files, File{n.path(), n.content(), n.Number})
			}
		}
	})
	return files, err
}

// FileZones returns the zones that a transaction on an agent's files must name.
func FileZones(uid string) []store.Zone {
	return access{collections: []collection{agentCollection(uid)}}.zones()
}

// FileHistory returns the path of an agent's note and all that it has ever held. The
// path is "" if there is no such note.
func FileHistory(r store.Reader, uid, id string) (path string, contents []string, err error) {
	nt := noteTx{r, []collection{agentCollection(uid)}}
	n, err := nt.find(id)
	if err != nil || n.Version == nil {
		return "", nil, err
	}
	versions, err := nt.history(n)
	if err != nil {
		return "", nil, err
	}
	for _, version := range versions {
		if !version.Forgotten {
			contents = append(contents, version.content())
		}
	}
	return n.path(), contents, nil
}

// A FileTx is an agent's files within a transaction, which may record more beside them.
type FileTx struct {
	Tx store.Tx
	// Agent is the UID. Author is unverified, since a file proves nothing.
	Agent, Author string
	Now           time.Time
}

func (f FileTx) find(path string) (note, error) {
	n := note{id: FileID(f.Agent, path), collection: agentCollection(f.Agent)}
	found, err := noteTx{f.Tx, []collection{n.collection}}.find(n.id)
	n.Version = found.Version
	return n, err
}

// Prefetch spares a round trip for each file that is about to be read or written.
func (f FileTx) Prefetch(paths []string) error {
	ids := make([]string, len(paths))
	for i, path := range paths {
		ids[i] = FileID(f.Agent, path)
	}
	return noteTx{f.Tx, []collection{agentCollection(f.Agent)}}.prefetch(ids, nil)
}

// Get returns a file's content, and whether there is such a file.
func (f FileTx) Get(path string) (content string, found bool, err error) {
	n, err := f.find(path)
	if err != nil || n.Version == nil || n.Forgotten {
		return "", false, err
	}
	return n.content(), true, nil
}

// Put makes content the file's newest version. The note keeps its title and anchors.
func (f FileTx) Put(path, content string) error {
	n, err := f.find(path)
	if err != nil {
		return err
	}
	next := Version{Title: path, File: path, Text: content, Author: Author{Name: f.Author}, Saved: f.Now.UTC()}
	if !utf8.ValidString(content) {
		next.Text, next.Raw = strings.ToValidUTF8(content, "?"), []byte(content)
	}
	if n.Version != nil {
		next.Title, next.Anchors, next.Org = n.Title, n.Anchors, n.org()
	}
	_, err = supersede(f.Tx, n, next)
	return err
}

// Remove hides a file behind a tombstone, if it is there.
func (f FileTx) Remove(path string) error {
	n, err := f.find(path)
	if err == nil && n.Version != nil && !n.Forgotten {
		_, err = supersede(f.Tx, n, Version{Title: n.Title, Forgotten: true, Org: n.org(), Author: Author{Name: f.Author}, Saved: f.Now.UTC()})
	}
	return err
}
