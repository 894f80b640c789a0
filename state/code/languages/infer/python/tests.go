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
	var nodes []string
	labels := map[string][]string{} // by the folder of manage.py
	for _, f := range slices.Compact(files) {
		names, all, err := r.testNames(f, chosen)
		if err != nil {
			return plan, err
		}
		// Django's runner collects only classes.
		root, django := djangoRoot(run.Checkout, f.Path)
		django = django && !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "test") })
		if run.Wide || all {
			names = []string{""}
		}
		for _, name := range names {
			if django {
				labels[root] = append(labels[root], djangoLabel(f.Path[len(root):], name, run.Wide))
			} else {
				nodes = append(nodes, pytestNode(f.Path, name))
			}
		}
	}
	for _, root := range slices.Sorted(maps.Keys(labels)) {
		plan.Add(root, append([]string{"python", "manage.py", "test"}, slices.Compact(labels[root])...)...)
	}
	if nodes != nil {
		plan.Add("", append([]string{"python", "-m", "pytest"}, nodes...)...)
	}
	return plan, nil
}

// djangoLabel returns the dotted name of a test, or with wide that of its package if the runner would find it there.
func djangoLabel(file, name string, wide bool) string {
	if folder, base := path.Split(file); wide && folder != "" && strings.HasPrefix(base, "test") {
		file = path.Clean(folder)
	}
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")+"."+name, ".")
}

func pytestNode(file, name string) string {
	if strings.IndexAny(file, "-@") == 0 { // or pytest would read it as options
		file = "./" + file
	}
	if name == "" {
		return file
	}
	return file + "::" + strings.ReplaceAll(name, ".", "::")
}

// djangoRoot returns the folder of the manage.py above a test, unless pytest is set up for it.
func djangoRoot(c lang.Checkout, file string) (string, bool) {
	root, ok := c.Nearest(file, "manage.py")
	if _, configured := c.Nearest(file, "pytest.ini", "pytest.toml", "conftest.py"); !ok || configured || !strings.Contains(c.Text(root+"manage.py"), "django") {
		return "", false
	}
	for name, section := range map[string]string{"pyproject.toml": "[tool.pytest", "setup.cfg": "[tool:pytest]", "tox.ini": "[pytest]"} {
		if folder, _ := c.Nearest(file, name); strings.Contains(c.Text(folder+name), section) {
			return "", false
		}
	}
	return root, true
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
