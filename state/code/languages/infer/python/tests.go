package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// TestCommands implements [lang.Runtime]. pytest also runs the tests of unittest, but those
// of a Django project only if it has been told of the project's settings.
func (r *resolver) TestCommands(run lang.TestRun) (plan lang.TestPlan, _ error) {
	chosen := map[lang.Symbol]bool{}
	var files []*lang.File
	for _, test := range run.Tests {
		chosen[test], files = true, append(files, test.File)
	}
	slices.SortFunc(files, func(a, b *lang.File) int { return strings.Compare(a.Path, b.Path) })
	labels, nodes := map[string][]string{}, map[string][]string{} // by the folder to run in
	for _, f := range slices.Compact(files) {
		names, all, err := r.testNames(f, chosen)
		if err != nil {
			return plan, err
		}
		// Django's runner collects only classes.
		root, django := testRoot(run.Checkout, f.Path)
		django = django && !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "test") })
		if run.Wide() || all {
			names = []string{""}
		}
		for _, name := range names {
			if django {
				labels[root] = append(labels[root], djangoLabel(f.Path[len(root):], name, run.Breadth))
			} else {
				nodes[root] = append(nodes[root], pytestNode(f.Path[len(root):], name, run.Breadth))
			}
		}
	}
	for _, root := range slices.Sorted(maps.Keys(labels)) {
		plan.Add(root, append([]string{"python", "manage.py", "test"}, slices.Compact(labels[root])...)...)
	}
	for _, root := range slices.Sorted(maps.Keys(nodes)) {
		plan.Add(root, append([]string{"python", "-m", "pytest"}, slices.Compact(nodes[root])...)...)
	}
	return plan, nil
}

// djangoLabel returns the dotted name of a test, or of a package in which the runner would find it.
func djangoLabel(file, name string, breadth lang.Breadth) string {
	if folder, base := path.Split(file); breadth > lang.JustTests && folder != "" && strings.HasPrefix(base, "test") {
		if file = path.Clean(folder); breadth == lang.WholeSuites {
			file, _, _ = strings.Cut(file, "/")
		}
	}
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")+"."+name, ".")
}

func pytestNode(file, name string, breadth lang.Breadth) string {
	if breadth == lang.WholeSuites && path.Base(file) != "tests.py" { // which pytest takes only by name
		file = path.Dir(file)
		if above, _, ok := strings.Cut("/"+file+"/", "/tests/"); ok {
			file = (above + "/tests")[1:]
		}
	}
	if strings.IndexAny(file, "-@") == 0 { // or pytest would read it as options
		file = "./" + file
	}
	if name == "" {
		return file
	}
	return file + "::" + strings.ReplaceAll(name, ".", "::")
}

// testRoot returns the folder from which a test is run, which Python puts on its path, and
// whether it has Django's manage.py and no sign of pytest.
func testRoot(c lang.Checkout, file string) (root string, django bool) {
	configured := false
	for name, section := range map[string]string{"pytest.ini": "", "pytest.toml": "", "pyproject.toml": "[tool.pytest", "setup.cfg": "[tool:pytest]", "tox.ini": "[pytest]"} {
		if folder, ok := c.Nearest(file, name); ok && strings.Contains(c.Text(folder+name), section) {
			root, configured = max(root, folder), true
		}
	}
	if folder, _ := c.Nearest(file, "manage.py"); !configured && strings.Contains(c.Text(folder+"manage.py"), "django") {
		_, fixtures := c.Nearest(file, "conftest.py")
		return folder, !fixtures
	}
	return root, false
}

// testNames returns the qualified names of the chosen tests of a file, and whether the
// file has no others.
func (r *resolver) testNames(f *lang.File, chosen map[lang.Symbol]bool) (names []string, all bool, err error) {
	all = true
	var covered uint32
	for i := range f.Facts.Defs {
		s := lang.Symbol{File: f, Def: &f.Facts.Defs[i]}
		switch {
		case s.Def.At < covered:
		case chosen[s]:
			name, _, _ := strings.Cut(s.Def.Qualified, "~")
			names, covered = append(names, name), s.Def.End
		case all:
			entry, err := r.Entry(s)
			if err != nil {
				return nil, false, err
			}
			all = entry != lang.Test
		}
	}
	return slices.Compact(names), all, nil
}
