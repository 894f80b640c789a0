package dependency

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/languages/typed/rust/cargo"
	"github.com/roost/roost/state/infra/registry"
)

// A cargoRegistry has the crates that Cargo has unpacked. Cargo.lock gives their versions.
type cargoRegistry struct{ home string }

type lockedCrate struct {
	Name, Version, Source string
	// Dependencies are each a name, with a version after it if the lock has several.
	Dependencies []string
}

func (c cargoRegistry) locate(s *graph.Snapshot, from *graph.File, via *installed, name string) (found []*installed) {
	locked, spelt := readLock(s.Root(), filepath.Join(s.Root(), path.Dir(from.Path))), firstPart(name)
	registries, _ := os.ReadDir(filepath.Join(c.home, "registry", "src")) // there may be none
	for _, crate := range locked {
		folder := crate.Name + "-" + crate.Version
		if cargo.Identifier(crate.Name) != cargo.Identifier(spelt) || crate.Source == "" || filepath.Base(folder) != folder {
			continue
		}
		needed := slices.ContainsFunc(locked, func(user lockedCrate) bool {
			isUser := via == nil && user.Source == "" || via != nil && user.Name == via.Name && user.Version == via.Version
			return isUser && slices.ContainsFunc(user.Dependencies, func(d string) bool { return strings.HasPrefix(d+" ", crate.Name+" "+crate.Version+" ") })
		})
		for _, entry := range registries {
			root := filepath.Join(c.home, "registry", "src", entry.Name(), folder)
			if _, err := os.Stat(root); err != nil {
				continue
			}
			p := &installed{
				Package: protocol.Package{Name: crate.Name, Version: crate.Version, Folder: root},
				spelt:   spelt, root: root, prefix: crate.Name, top: ".",
				choose: func(paths []string) []string { return withSuffix(paths, ".rs", cargo.Manifest) },
			}
			if needed {
				return []*installed{p}
			}
			found = append(found, p)
			break
		}
	}
	return found
}

// readLock reads the nearest Cargo.lock, which a library often has git ignore.
func readLock(checkout, folder string) []lockedCrate {
	for ; registry.Within(folder, checkout); folder = filepath.Dir(folder) {
		var lock struct{ Package []lockedCrate }
		if text, err := files.Read(filepath.Join(folder, "Cargo.lock")); err == nil && toml.Unmarshal(text, &lock) == nil {
			return lock.Package
		}
	}
	return nil
}

// uses writes a test of the crate, which sees it as any other user does.
func (cargoRegistry) uses(p *installed, name string) (string, []string) {
	item := strings.ReplaceAll(name, ".", "::")
	return p.prefix + "/tests/use.rs", []string{"use " + item + ";", "fn f() { " + item + "(); }", "fn f() { " + strings.TrimSuffix(item, "!") + "!(); }"}
}
