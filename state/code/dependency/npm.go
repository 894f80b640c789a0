package dependency

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/registry"
)

// npm is the checkout's node_modules. A package's declarations come before its JavaScript, which
// is most often built or minified.
type npm struct{}

func (npm) locate(s *graph.Snapshot, from *graph.File, via *installed, name string) (found []*installed) {
	folder := filepath.Join(s.Root(), path.Dir(from.Path))
	if via != nil {
		folder = via.root
	}
	scope := 0
	if strings.HasPrefix(name, "@") {
		scope = strings.IndexByte(name, '/') + 1
	}
	for _, spelt := range cuts(name[:scope+strings.IndexByte(name[scope:]+"/", '/')], scope) {
		own := packageAbove(s.Root(), folder, spelt, spelt)
		types := packageAbove(s.Root(), folder, "@types/"+strings.Replace(strings.TrimPrefix(spelt, "@"), "/", "__", 1), spelt)
		found = append(found, types, own)
	}
	// Node's own modules are declared in a file each.
	if node := packageAbove(s.Root(), folder, "@types/node", ""); node != nil {
		node.spelt = name[:strings.IndexByte(name+".", '.')]
		if node.top = node.spelt + ".d.ts"; filepath.IsLocal(node.top) {
			found = append(found, node)
		}
	}
	return slices.DeleteFunc(found, func(p *installed) bool { return p == nil })
}

// packageAbove looks for a package as Node does, but only within the checkout. It returns nil if there is none.
func packageAbove(checkout, folder, name, spelt string) *installed {
	for ; filepath.IsLocal(name) && registry.Within(folder, checkout); folder = filepath.Dir(folder) {
		root, err := filepath.EvalSymlinks(filepath.Join(folder, "node_modules", name))
		if err != nil || !registry.Within(root, checkout) || !strings.Contains(root[len(checkout):], "/node_modules/") {
			continue
		}
		var manifest struct{ Name, Version string }
		if text, err := files.Read(filepath.Join(root, "package.json")); err == nil && json.Unmarshal(text, &manifest) == nil {
			return &installed{
				Package: protocol.Package{Name: manifest.Name, Version: manifest.Version, Folder: root},
				spelt:   spelt, root: root, prefix: name, top: ".", choose: declarationsOrCode,
			}
		}
	}
	return nil
}

func declarationsOrCode(paths []string) []string {
	chosen := withSuffix(paths, ".d.ts", ".d.mts", ".d.cts")
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(withSuffix(paths, ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"), func(path string) bool {
			return strings.Contains(path, ".min.")
		})
	}
	return append(chosen, withSuffix(paths, "package.json")...)
}

// uses tries the name as an export and as a member of the default export, and then as a member of an instance.
func (npm) uses(p *installed, name string) (_ string, texts []string) {
	if p.top != "." { // one of Node's own modules
		return "", nil
	}
	rest := name[len(p.spelt):]
	dot := strings.IndexByte(rest+".", '.')
	specifier, members := p.Name+rest[:dot], strings.Split(rest[dot:], ".")[1:]
	if len(members) == 0 {
		local := name[strings.LastIndexAny(name, "./")+1:]
		return "use.ts", []string{fmt.Sprintf("import %s from %q; %[1]s", local, specifier)}
	}
	named, last := fmt.Sprintf("import { %s } from %q", members[0], specifier), len(members)-1
	texts = []string{
		named + "; " + strings.Join(members, "."),
		named + "; let v: " + strings.Join(members, "."),
		fmt.Sprintf("import whole from %q; whole.%s", specifier, strings.Join(members, ".")),
	}
	if last > 0 {
		texts = append(texts, fmt.Sprintf("%s; declare const v: %s; v.%s", named, strings.Join(members[:last], "."), members[last]))
	}
	return "use.ts", texts
}
