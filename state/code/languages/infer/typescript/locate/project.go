package locate

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

// MayBeExtended reports whether a file could be the base of a tsconfig.json, which may have any name.
func MayBeExtended(file string, src []byte) bool {
	extension := path.Ext(file)
	return (extension == ".json" || extension == ".jsonc") && len(src) <= maxDocument &&
		(bytes.Contains(src, []byte(`"compilerOptions"`)) || bytes.Contains(src, []byte(`"extends"`)))
}

// A project is what a tsconfig.json says about specifiers, with all that it extends.
// Its folders are relative to the checkout.
type project struct {
	folder                   string
	baseURL, outDir, rootDir string
	paths                    json
	// pathsBase is the folder of the file that has paths.
	pathsBase string
}

// projectsOf returns the projects that a folder's files may belong to: the nearest, and
// then those in the same folder that it refers to, as tsconfig.app.json.
func (l *Locator) projectsOf(folder string) []project {
	return l.projects.Get(folder, func(folder string) []project {
		for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
			config := l.read(folder + name)
			if !config.exists() {
				continue
			}
			projects := []project{l.project(folder + name)}
			for _, reference := range config.get("references").texts() {
				if file := path.Join(folder, reference); infer.Parent(file) == folder && l.read(file).exists() {
					projects = append(projects, l.project(file))
				}
			}
			return projects
		}
		if folder == "" {
			return nil
		}
		return l.projectsOf(infer.Parent(folder))
	})
}

func (l *Locator) project(file string) project {
	p := project{folder: path.Dir(file)}
	l.configure(&p, file, map[string]bool{})
	return p
}

// configure gives p the options that it still lacks from a file, and from its bases.
func (l *Locator) configure(p *project, file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	config, folder := l.read(file), path.Dir(file)
	options := config.get("compilerOptions")
	for name, option := range map[string]*string{"baseUrl": &p.baseURL, "outDir": &p.outDir, "rootDir": &p.rootDir} {
		if text := options.get(name).text(); text != "" && *option == "" {
			*option = p.join(folder, text)
		}
	}
	if !p.paths.exists() {
		p.paths, p.pathsBase = options.get("paths"), folder
	}
	for _, base := range slices.Backward(config.get("extends").texts()) {
		l.configure(p, l.baseConfig(folder, base), seen)
	}
}

func (p *project) join(folder, option string) string {
	if rest, ok := strings.CutPrefix(option, "${configDir}"); ok {
		return path.Join(p.folder, rest)
	}
	return path.Join(folder, option)
}

// baseConfig returns the file that "extends" names, in the checkout or one of its packages.
func (l *Locator) baseConfig(folder, specifier string) string {
	target := path.Join(folder, specifier)
	if !isRelative(specifier) {
		name, subpath := splitPackage(specifier)
		root, ok := l.nearestPackage(folder, name)
		if !ok {
			return ""
		}
		target = path.Join(root, subpath)
	}
	for _, file := range []string{target, target + ".json", path.Join(target, "tsconfig.json")} {
		if l.read(file).exists() {
			return file
		}
	}
	return ""
}

// mapped looks a specifier up by "paths" and "baseUrl". It also reports whether a
// pattern that does not match everything claims it.
func (l *Locator) mapped(folder, specifier string) (files []*lang.File, claimed bool) {
	for _, p := range l.projectsOf(folder) {
		pattern, targets := match(p.paths, specifier)
		for _, target := range targets {
			if files := l.fileOrFolder(p.join(cmp.Or(p.baseURL, p.pathsBase), target)); files != nil {
				return files, true
			}
			claimed = claimed || pattern != "*" && !strings.Contains(target, "node_modules")
		}
		if p.baseURL != "" {
			if files := l.fileOrFolder(path.Join(p.baseURL, specifier)); files != nil {
				return files, true
			}
		}
	}
	return nil, claimed
}

// match finds the key of patterns that fits text, and returns its targets with their
// star filled in. An exact key wins, and then the one with the longest prefix.
func match(patterns json, text string) (pattern string, targets []string) {
	var best json
	var star string
	longest := -1
	for key, value := range patterns.members() {
		if key == text {
			return key, value.texts()
		}
		prefix, suffix, wild := strings.Cut(key, "*")
		rest, begins := strings.CutPrefix(text, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); wild && begins && ends && len(prefix) > longest {
			pattern, best, star, longest = key, value, middle, len(prefix)
		}
	}
	for _, target := range best.texts() {
		targets = append(targets, strings.ReplaceAll(target, "*", star))
	}
	return pattern, targets
}
