package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/provider"
	"github.com/roost/roost/state/org/chart"
	"github.com/roost/roost/state/org/role"
)

func (d Doctor) configuration(context.Context) []Finding {
	faults, read := d.roots(), 0
	judge := func(path string, parse func(path string, text []byte) error) {
		text, err := jsonfile.Read(path)
		if errors.Is(err, fs.ErrNotExist) || !strings.HasSuffix(path, ".json") || strings.HasPrefix(filepath.Base(path), ".") {
			return
		}
		if read++; err != nil {
			faults = append(faults, problem(reopen(path, err), "%s: %v", path, err))
		} else if err := parse(path, text); err != nil {
			faults = append(faults, problem(d.edit(path), "%s: %s", path, reason(err)))
		}
	}
	judge(filepath.Join(d.RoostHome, "providers.json"), d.providers)
	var roots chart.Roots
	judge(filepath.Join(d.RoostHome, "agents.json"), func(_ string, text []byte) (err error) {
		roots, err = chart.ParseRoots(text)
		return err
	})
	for _, path := range filesIn(filepath.Join(d.RoostHome, "roles")) {
		judge(path, func(path string, _ []byte) error {
			_, err := role.Load(filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), ".json"))
			return err
		})
	}
	for _, path := range filesIn(filepath.Join(d.RoostHome, "orgs")) {
		judge(path, func(path string, text []byte) error { return d.organization(path, text, roots) })
	}
	return orElse(faults, "the declared roots are sound, and so are the files of providers, agents, roles and organizations (%d)", read)
}

// organization judges an organization's file as the next owner would find it.
func (d Doctor) organization(path string, text []byte, roots chart.Roots) error {
	file, err := chart.ParseFile(text)
	if err != nil {
		return err
	}
	org := strings.TrimSuffix(filepath.Base(path), ".json")
	sources := chart.Sources{Org: org, File: file, Roots: roots, Snapshot: chart.Copy(roots, org, file), RolesDir: filepath.Join(d.RoostHome, "roles"), Home: d.Home}
	if faults := chart.New(sources).Faults(); len(faults) > 0 {
		return errors.New(strings.Join(faults, "; and "))
	}
	return nil
}

func (d Doctor) providers(path string, text []byte) error {
	entries, err := jsonfile.Decode[map[string]json.RawMessage](text)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if err == nil {
			_, err = provider.Find(name, path, d.Home)
		}
	}
	return err
}

func (d Doctor) roots() (faults []Finding) {
	roots := d.Runtime.Roots()
	if roots.Broken != nil {
		return []Finding{problem(d.edit(d.Runtime.RootsFile()), "%s", roots.Problem())}
	}
	for _, root := range roots.Paths {
		if !filepath.IsAbs(root) {
			faults = append(faults, problem(d.edit(d.Runtime.RootsFile()), "the declared root %q is not an absolute path", root))
		} else if _, err := registry.Canonical(root); err != nil {
			faults = append(faults, warning(d.onChannel("ingest", "--drop", root, "--workspace", "/"), "the declared root %s is gone", root))
		}
	}
	return faults
}
