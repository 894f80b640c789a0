// Package manifest reads which packages a checkout publishes, and which it depends on.
//
// It knows go.mod, package.json, Python's pyproject.toml, setup.cfg, setup.py and requirements
// files, Cargo.toml, pom.xml and Gradle's build files. Nothing is run, so what a build script
// computes is not seen. A manifest that cannot be parsed says nothing. Every function is pure.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"github.com/roost/roost/state/code/filetype"
)

// A Package is one that may be published, by the name of its language in the graph and its own.
type Package struct{ Language, Name string }

// A Summary is what all the manifests of a checkout say.
type Summary struct{ Provides, Requires map[Package]bool }

// Patterns match the name of every manifest.
func Patterns() []string {
	return []string{
		"go.mod", "package.json", "pyproject.toml", "setup.cfg", "setup.py", "*requirements*.txt", "*requirements*.in", "Pipfile", "Cargo.toml",
		"pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", "*.versions.toml",
	}
}

// Is reports whether a file is a manifest of the project's own.
func Is(file string) bool {
	name := path.Base(file)
	if ext := path.Ext(name); !strings.Contains(".mod.json.toml.cfg.py.txt.in.xml.gradle.kts.properties", ext) {
		return false
	}
	return !strings.Contains("/"+file, "/node_modules/") && !strings.Contains("/"+file, "/testdata/") && !strings.Contains("/"+file, "/vendor/") &&
		slices.ContainsFunc(Patterns(), func(pattern string) bool { matched, _ := path.Match(pattern, name); return matched })
}

// Read sums up the manifests of a checkout, which are given by their paths.
func Read(texts map[string][]byte) Summary {
	s := Summary{map[Package]bool{}, map[Package]bool{}}
	var gradle gradleBuild
	for file, text := range texts {
		text = bytes.TrimPrefix(text, []byte("\ufeff"))
		var m manifest
		switch name := path.Base(file); {
		case name == "go.mod":
			m = readGo(text)
		case name == "package.json":
			m = readNPM(text)
		case name == "Cargo.toml":
			m = readCargo(text)
		case name == "pom.xml":
			m = readMaven(text)
		case strings.Contains(name, "gradle") || strings.HasSuffix(name, ".versions.toml"):
			m = gradle.read(file, text)
		default:
			m = readPython(name, text)
		}
		if filetype.IsTest(file) {
			m.provides = nil
		}
		s.add(m)
	}
	s.add(gradle.projects())
	return s
}

// Uses returns the languages in which the checkout depends on a library. A package that it has itself does not count.
func (s Summary) Uses(library Summary) (languages []string) {
	for p := range library.Provides {
		if s.Requires[p] && !s.Provides[p] && !slices.Contains(languages, p.Language) {
			languages = append(languages, p.Language)
		}
	}
	return languages
}

type manifest struct {
	language           string
	provides, requires []string
}

func (s Summary) add(m manifest) {
	for _, name := range m.provides {
		s.Provides[Package{m.language, name}] = true
	}
	for _, name := range m.requires {
		s.Requires[Package{m.language, name}] = true
	}
	delete(s.Provides, Package{m.language, ""})
}

func readGo(text []byte) manifest {
	m := manifest{language: "go", provides: []string{modfile.ModulePath(text)}}
	if file, err := modfile.ParseLax("", text, func(_, version string) (string, error) { return version, nil }); err == nil {
		for _, required := range file.Require {
			m.requires = append(m.requires, required.Mod.Path)
		}
	}
	return m
}

// readNPM lets only a link, a path or a git address mean a private package, since the registry's of that name is another.
func readNPM(text []byte) manifest {
	var file struct {
		Name                                                                  string
		Private                                                               any
		Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
	}
	_ = json.Unmarshal(text, &file) // a field of another type is left empty
	m := manifest{language: "typescript"}
	if file.Name != "" {
		m.provides = []string{"private " + file.Name}
	}
	if file.Private != true || strings.HasPrefix(file.Name, "@") {
		m.provides = append(m.provides, file.Name)
	}
	for _, list := range []map[string]string{file.Dependencies, file.DevDependencies, file.PeerDependencies, file.OptionalDependencies} {
		for name, version := range list {
			if other, aliased := strings.CutPrefix(version, "npm:"); aliased && other != "" {
				name = other[:1+strings.IndexByte(other[1:]+"@", '@')]
			} else if strings.ContainsAny(version, ":/") {
				m.requires = append(m.requires, "private "+name)
			}
			m.requires = append(m.requires, name)
		}
	}
	return m
}

func readCargo(text []byte) manifest {
	var file map[string]any
	_ = toml.Unmarshal(text, &file)
	m := manifest{language: "rust", provides: textsOf(at(file, "package", "name"))}
	eachTable(file, func(key string, table map[string]any) {
		for name, entry := range table {
			if strings.HasSuffix(key, "dependencies") {
				m.requires = append(m.requires, append(textsOf(at(entry, "package")), name)[0])
			}
		}
	})
	return m
}

// at returns what a TOML document has under some keys, or nil.
func at(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

func eachTable(document map[string]any, visit func(key string, table map[string]any)) {
	for key, value := range document {
		if table, ok := value.(map[string]any); ok {
			visit(key, table)
			eachTable(table, visit)
		}
	}
}

// textsOf returns every string within a value.
func textsOf(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsOf(item)...)
		}
	case map[string]any:
		for _, item := range value {
			texts = append(texts, textsOf(item)...)
		}
	}
	return texts
}

func groups(pattern string, text []byte) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		found = append(found, string(bytes.Join(match[1:], []byte(":"))))
	}
	return found
}

func readPython(name string, text []byte) manifest {
	m := manifest{language: "python"}
	switch name {
	case "pyproject.toml", "Pipfile":
		var file map[string]any
		_ = toml.Unmarshal(text, &file)
		m.provides = textsOf([]any{at(file, "project", "name"), at(file, "tool", "poetry", "name")})
		m.requires = textsOf([]any{at(file, "project", "dependencies"), at(file, "project", "optional-dependencies"), at(file, "dependency-groups")})
		eachTable(file, func(key string, table map[string]any) { // Poetry's and Pipenv's
			for name := range table {
				if slices.Contains([]string{"dependencies", "dev-dependencies", "packages", "dev-packages"}, key) {
					m.requires = append(m.requires, name)
				}
			}
		})
	case "setup.py":
		m.provides = groups(`\bname\s*=\s*["']([\w.-]+)["']`, text)
		for _, list := range groups(`(?s)require\w*\s*=\s*[\[{(](.*?)[\]})],?\s*(?:\n|\)|$)`, bytes.ToLower(text)) {
			m.requires = append(m.requires, groups(`["']([\w.-]+)`, []byte(list))...)
		}
	case "setup.cfg":
		m.provides, m.requires = groups(`(?m)^name\s*=\s*([\w.-]+)`, text), groups(`(?m)^(?:install_requires\s*=)?[ \t]+([\w.-]+)`, text)
	default:
		m.requires = append(groups(`(?m)^(\w[\w.-]*)`, text), groups(`(?m)(?:#egg=|^(?:-e +)?\.\./(?:\S*/)?)([\w.-]+)`, text)...)
	}
	separators := regexp.MustCompile(`[-_.]+`)
	for _, names := range [][]string{m.provides, m.requires} {
		for i, name := range names { // as PEP 503 compares them
			names[i] = separators.ReplaceAllString(strings.ToLower(name[:strings.IndexAny(name+" ", " [(<>=!~;@")]), "-")
		}
	}
	return m
}

func readMaven(text []byte) manifest {
	type coordinates struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
	}
	var project struct {
		coordinates
		Parent       coordinates   `xml:"parent"`
		Dependencies []coordinates `xml:"dependencies>dependency"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // coordinates are ASCII
	_ = decoder.Decode(&project)
	m, group := manifest{language: "jvm"}, cmp.Or(project.Group, project.Parent.Group)
	if project.Artifact != "" {
		m.provides = []string{group + ":" + project.Artifact}
	}
	for _, d := range project.Dependencies {
		m.requires = append(m.requires, strings.Replace(d.Group, "${project.groupId}", group, 1)+":"+d.Artifact)
	}
	return m
}

// A gradleBuild gathers the groups and the names of projects, which are set in different files.
type gradleBuild struct{ groups, names []string }

func (g *gradleBuild) read(file string, text []byte) manifest {
	m := manifest{language: "jvm", requires: append(
		groups(`["']([\w.-]+):([\w.-]+)[:"']`, text), groups(`\bgroup\s*[:=]\s*["']([\w.-]+)["'],\s*name\s*[:=]\s*["']([\w.-]+)`, text)...)}
	g.groups = append(g.groups, groups(`(?mi)^\s*group(?:Id)?\s*[= ]\s*["']?([\w.-]+)`, text)...)
	g.names = append(g.names, groups(`(?:rootProject\.name|artifactId)\s*=\s*["']([\w.-]+)`, text)...)
	if strings.HasPrefix(path.Base(file), "build.") {
		g.names = append(g.names, path.Base(path.Dir(file)))
	}
	return m
}

func (g *gradleBuild) projects() manifest {
	m := manifest{language: "jvm"}
	slices.Sort(g.groups)
	for _, group := range slices.Compact(g.groups) {
		for _, name := range g.names {
			m.provides = append(m.provides, group+":"+name)
		}
	}
	return m
}
