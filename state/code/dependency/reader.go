package dependency

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
)

const (
	// maxPackage bounds the source that is read of one package, in bytes, and maxKept that of
	// all those which stay in memory.
	maxPackage = 64 << 20
	maxKept    = 32 << 20
)

// An installed is a package on this machine.
type installed struct {
	protocol.Package
	// spelt is the start of the name that led to it.
	spelt string
	// root is the folder in which its paths start, and prefix what stands for that in its snapshot.
	root, prefix string
	// top is the file or the folder within root that is read. With flat, no folder below it is.
	top  string
	flat bool
	// choose returns the files worth reading, of all that there are.
	choose func(paths []string) []string
}

func (p *installed) key() string { return p.root + "\x00" + p.top + "\x00" + p.spelt }

// withSuffix returns the paths that have one of some ends.
func withSuffix(paths []string, suffixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
	})
}

// A Reader keeps the packages that were read last, for as long as their files stay the same.
type Reader struct {
	// CargoHome is the folder that has Cargo's registry.
	CargoHome string

	mu   sync.Mutex
	kept []kept // newest first
}

type kept struct {
	digest   xxh3.Uint128
	size     int64
	snapshot *graph.Snapshot
}

// read returns the snapshot of a package of the checkout that s shows.
func (r *Reader) read(ctx context.Context, s *graph.Snapshot, p *installed) (*graph.Snapshot, error) {
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return nil, protocol.Refuse(protocol.NotFound, "%s cannot be read: %v", p.Name, err)
	}
	defer root.Close()
	paths, read := p.list(root)
	digest := xxh3.New()
	fmt.Fprintln(digest, s.Root(), p.root, p.prefix)
	var size int64
	for _, path := range paths {
		fmt.Fprintln(digest, path, read[path].Size(), read[path].ModTime().UnixNano())
		size += read[path].Size()
	}
	if size > maxPackage {
		return nil, protocol.Refuse(protocol.TooLarge, "%s has %d MiB of source, and the limit is %d; it is in %s", p.Name, size>>20, maxPackage>>20, p.Folder)
	}
	if snapshot := r.recall(digest.Sum128()); snapshot != nil {
		return snapshot, nil
	}
	parsed := make([]*graph.File, len(paths))
	err = graph.Parallel(ctx, len(paths), func() func(int) error {
		return func(i int) error {
			text, err := root.ReadFile(paths[i])
			if err != nil {
				return protocol.Refuse(protocol.NotFound, "%s cannot be read: %v", p.Name, err)
			}
			parsed[i] = s.NewFile(path.Join(p.prefix, paths[i]), text)
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	snapshot := s.Apart(parsed)
	r.keep(kept{digest.Sum128(), size, snapshot})
	return snapshot, nil
}

// list returns the chosen files in order. A folder that cannot be listed has none.
func (p *installed) list(root *os.Root) (paths []string, infos map[string]fs.FileInfo) {
	infos = map[string]fs.FileInfo{}
	_ = fs.WalkDir(root.FS(), p.top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != p.top && (p.flat || slices.Contains([]string{"node_modules", "__pycache__", "tests"}, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular():
			if info, err := root.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() <= files.MaxSize {
				paths, infos[path] = append(paths, path), info
			}
		}
		return nil
	})
	return p.choose(paths), infos
}

func (r *Reader) recall(digest xxh3.Uint128) *graph.Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.kept, func(k kept) bool { return k.digest == digest }); i >= 0 {
		return r.kept[i].snapshot
	}
	return nil
}

func (r *Reader) keep(newest kept) {
	const most = 8
	r.mu.Lock()
	defer r.mu.Unlock()
	all, size := []kept{newest}, newest.size
	for _, k := range r.kept {
		if size += k.size; size <= maxKept && len(all) < most {
			all = append(all, k)
		}
	}
	r.kept = all
}
