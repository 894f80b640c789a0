package junit

import (
	"encoding/xml"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

const pomName = "pom.xml"

// A pom is what a pom.xml says of the modules that it builds.
type pom struct {
	Modules  []string `xml:"modules>module"`
	Profiles []struct {
		ID      string   `xml:"id"`
		Modules []string `xml:"modules>module"`
	} `xml:"profiles>profile"`
}

// addMaven adds the commands for the tests in each module's folder. They go through the
// reactor: run alone, a module would take its siblings from the local repository, as
// they were when last installed.
func addMaven(plan *lang.TestPlan, c lang.Checkout, byModule map[string][]string) {
	type selection struct{ modules, profiles, tests []string }
	byReactor := map[string]selection{}
	for module, tests := range byModule {
		root, profiles := reactorOf(c, module)
		s := byReactor[root]
		byReactor[root] = selection{append(s.modules, path.Clean(module[len(root):])), append(s.profiles, profiles...), append(s.tests, tests...)}
	}
	for _, root := range slices.Sorted(maps.Keys(byReactor)) {
		s := byReactor[root]
		words := []string{program(c, root, root, "mvnw", "mvn"), "test", "-Dtest=" + strings.Join(distinct(s.tests), ",")}
		if !slices.Equal(s.modules, []string{"."}) {
			// The modules that are built only as dependencies have none of the tests.
			words = append(words, "-pl", strings.Join(distinct(s.modules), ","), "-am", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
		}
		if s.profiles != nil {
			words = append(words, "-P", strings.Join(distinct(s.profiles), ","))
		}
		plan.Add(root, words...)
	}
}

// reactorOf returns the outermost folder whose pom builds a module, and the profiles that it takes.
func reactorOf(c lang.Checkout, module string) (root string, profiles []string) {
	root = module
	for folder := module; folder != ""; {
		folder = infer.Parent(folder)
		var p pom
		decoder := xml.NewDecoder(strings.NewReader(c.Text(folder + pomName)))
		decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
		_ = decoder.Decode(&p) // one that is absent or broken lists no modules
		isRoot := func(listed string) bool {
			return path.Join(folder, strings.TrimSuffix(strings.TrimSpace(listed), pomName))+"/" == root
		}
		if slices.ContainsFunc(p.Modules, isRoot) {
			root = folder
		}
		for _, profile := range p.Profiles {
			if slices.ContainsFunc(profile.Modules, isRoot) {
				root, profiles = folder, append(profiles, profile.ID)
			}
		}
	}
	return root, profiles
}
