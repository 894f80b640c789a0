package unused

import (
	"bytes"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

func goRules() *rules {
	directive := regexp.MustCompile(`(?m)^\s*//(go:(linkname|embed|wasm)|export )`)
	return &rules{exact: true, survey: surveyGo, judge: func(d declaration) standing {
		inTest := strings.HasSuffix(d.file.Path, "_test.go")
		own := standing{public: token.IsExported(d.Name) && !inTest, internal: inFolder(d.file.Path, " internal ") || isMain(d.file)}
		if inTest && strings.HasPrefix(d.Name, "Benchmark") || directive.Match(d.text[d.Start:d.At]) || d.Kind == lang.Const && isCounted(d) {
			own.keep = always
		}
		return own
	}}
}

// isCounted reports whether a constant is in a group whose values depend on their places.
func isCounted(d declaration) bool {
	if d.has("const") {
		return false
	}
	start := max(0, bytes.LastIndex(d.text[:d.At], []byte("\nconst")))
	group, _, _ := bytes.Cut(d.text[start:], []byte("\n)"))
	return bytes.Contains(group, []byte("iota")) || slices.ContainsFunc(d.file.Facts.Defs, func(other lang.Def) bool {
		return start < int(other.At) && int(other.At) < start+len(group) && !bytes.Contains(d.text[other.At:other.End], []byte("="))
	})
}

func isMain(f *file) bool { return path.Base(f.qualifier) == "main" }

// A goModule has the folders of one module's packages.
type goModule struct {
	// importable are those that another module could import, and programs those of its commands.
	importable, programs map[string]bool
	// built are those in its commands, if it is an application.
	built map[string]bool
}

// surveyGo takes a module for an application if its root is a command, or if its root is no package and
// its commands import nearly all of its packages. Those that they do not import are there for others.
func surveyGo(s *search, files []*file) error {
	modules, imports, mains := map[string]*goModule{}, map[string][]string{}, map[string]bool{}
	moduleOf := func(f *file) *goModule {
		folder, _ := s.nearest(f, "go.mod")
		if modules[folder] == nil {
			modules[folder] = &goModule{importable: map[string]bool{}, programs: map[string]bool{}}
		}
		return modules[folder]
	}
	for _, f := range files {
		m := moduleOf(f)
		switch folder := path.Dir(f.Path); {
		case strings.HasSuffix(f.Path, "_test.go"):
		case isMain(f) && f.Facts.Def("main") != nil:
			if mains[folder] = true; !isSample(f.Path) && !s.Foreign(f.File) {
				m.programs[folder] = true
			}
		case !isMain(f) && !isSample(f.Path) && !inFolder(f.Path, " internal vendor "):
			m.importable[folder] = true
		}
	}
	for imported, sites := range s.TreeOf(files[0].File).Importers() {
		for _, site := range sites {
			if from := path.Dir(site.File.Path); !strings.HasSuffix(site.File.Path, "_test.go") {
				imports[from] = append(imports[from], imported)
			}
		}
	}
	for root, m := range modules {
		reached := closure(m.programs, imports)
		used := 0
		for folder := range m.importable {
			if reached[folder] {
				used++
			}
		}
		if root = path.Clean(root); !m.importable[root] && (m.programs[root] || 5*used >= 4*len(m.importable)) {
			m.built = reached
		}
	}
	for _, f := range files {
		m, folder := moduleOf(f), path.Dir(f.Path)
		// A main package without a main function is a plugin.
		f.loaded = isMain(f) && !mains[folder]
		f.library = !mains[folder] && !m.built[folder] && len(m.importable) > 0
	}
	return nil
}

// closure returns the keys of from, and all that edges lead to from them.
func closure[K comparable](from map[K]bool, edges map[K][]K) map[K]bool {
	reached := map[K]bool{}
	var queue []K
	for key := range from {
		queue = append(queue, key)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]], queue = true, append(queue, edges[queue[0]]...)
		}
	}
	return reached
}
