package lsp

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/state/infra/registry"
)

// A folder is one workspace folder, with the link to its owner.
type folder struct {
	session *session
	// editorPath is its path as the editor spells it, and dir the canonical one.
	editorPath, dir string
	link            *attach.Link
	// registration is the lifetime of its latest registration, or nil before the first.
	registration atomic.Pointer[context.Context]
}

// Registered implements [attach.Observer].
func (f *folder) Registered(ctx context.Context) {
	f.registration.Store(&ctx)
	go f.showIndexing(ctx)
}

// Changed implements [attach.Observer].
func (f *folder) Changed() { f.session.publisher.wake() }

// registered returns a context that ends when the owner does, if there is an owner. Calls
// that nobody asked for use it, or they would undo `roost stop`.
func (f *folder) registered() (context.Context, bool) {
	if ctx := f.registration.Load(); ctx != nil && (*ctx).Err() == nil {
		return *ctx, true
	}
	return nil, false
}

func (s *session) addFolder(editorPath string) {
	dir, err := registry.Folder(editorPath)
	if err == nil && registry.TooBroad(dir, s.cfg.Attach.Home) {
		err = fmt.Errorf("%s is not a project; open a project's folder", dir)
	}
	if err != nil {
		s.show(wire.MessageTypeWarning, "roost leaves out a folder: "+err.Error())
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.folders, func(f *folder) bool { return f.editorPath == editorPath }) {
		return
	}
	f := &folder{session: s, editorPath: editorPath, dir: dir}
	f.link = s.editor.Link(s.life, s.cfg.Attach, dir, f)
	s.folders = append(slices.Clone(s.folders), f)
	s.connect(f)
}

// connect reaches a folder's owner in the background, so that it is indexing by the time
// of the first request.
func (s *session) connect(f *folder) {
	s.connecting.Go(func() {
		if err := f.link.Connect(s.life); err != nil && s.life.Err() == nil {
			s.show(wire.MessageTypeError, "roost: "+protocol.AsRefusal(err).Error())
		}
	})
}

func (s *session) removeFolder(editorPath string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.folders, func(f *folder) bool { return f.editorPath == editorPath }); at >= 0 {
		s.folders[at].link.Close()
		s.folders = slices.Concat(s.folders[:at], s.folders[at+1:])
	}
}

func (s *session) didChangeFolders(params wire.DidChangeWorkspaceFoldersParams) {
	if s.cfg.Fixed {
		return
	}
	for _, f := range params.Event.Removed {
		s.removeFolder(pathOf(string(f.URI)))
	}
	for _, f := range params.Event.Added {
		if path := pathOf(string(f.URI)); path != "" {
			s.addFolder(path)
		}
	}
	s.publisher.wake()
}

// allFolders returns a list that never changes.
func (s *session) allFolders() []*folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.folders
}

// folderOf returns the innermost folder around a canonical path. With none it returns the
// first, whose owner may know the path as the rest of its checkout or another worktree.
func (s *session) folderOf(path string) (*folder, error) {
	folders := s.allFolders()
	if len(folders) == 0 {
		return nil, protocol.Refuse(protocol.NoWorkspace, "the editor has no workspace folder; open a project's folder")
	}
	if f := innermost(folders, path); f != nil {
		return f, nil
	}
	return folders[0], nil
}

func innermost(folders []*folder, path string) (best *folder) {
	for _, f := range folders {
		if registry.Within(path, f.dir) && (best == nil || len(f.dir) > len(best.dir)) {
			best = f
		}
	}
	return best
}
