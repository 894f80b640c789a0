package locate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

const (
	manifestName = "package.json"
	pnpmName     = "pnpm-workspace.yaml"
)

func (l *Locator) surveyPackages() map[string][]string {
	folders := map[string][]string{}
	for _, f := range l.tree.Files() {
		if f.Facts == nil && path.Base(f.Path) == manifestName {
			name := l.read(f.Path).get("name").text()
			folders[name] = append(folders[name], infer.Parent(f.Path))
		}
	}
	return folders
}

// splitPackage parts a specifier into a package's name and a subpath, such as "./x" or ".".
func splitPackage(specifier string) (name, subpath string) {
	parts := 1
	if strings.HasPrefix(specifier, "@") {
		parts = 2
	}
	segments := strings.SplitN(specifier, "/", parts+1)
	name = strings.Join(segments[:min(parts, len(segments))], "/")
	return name, "." + specifier[len(name):]
}

// nearestPackage returns the folder of the package with a name that shares the longest
// path with folder, and then is least deep.
func (l *Locator) nearestPackage(folder, name string) (string, bool) {
	candidates := l.packages()[name]
	if name == "" || len(candidates) == 0 {
		return "", false
	}
	return slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Or(len(sharedFolder(folder, b))-len(sharedFolder(folder, a)), strings.Count(a, "/")-strings.Count(b, "/"))
	}), true
}

func sharedFolder(a, b string) string {
	for !strings.HasPrefix(a, b) {
		b = infer.Parent(b)
	}
	return b
}

// workspace looks for a bare specifier among the checkout's own packages.
func (l *Locator) workspace(folder, specifier string) Resolution {
	name, subpath := splitPackage(specifier)
	version, declarer := l.dependency(folder, name)
	protocol, target, _ := strings.Cut(version, ":")
	local := protocol == "workspace" || protocol == "file" || protocol == "link" || protocol == "portal"
	if root := path.Join(declarer, target) + "/"; local && (protocol != "workspace" || isRelative(target)) && l.read(root+manifestName).exists() {
		return Resolution{Files: l.entry(root, subpath)}
	}
	// "npm:other@^1" and "workspace:other@*" give another package this name.
	if at := strings.LastIndexByte(target, '@'); at > 0 && (protocol == "npm" || protocol == "workspace") {
		name = target[:at]
	} else if protocol == "npm" {
		name = target
	}
	root, ok := l.nearestPackage(folder, name)
	if !ok {
		return Resolution{Foreign: true}
	}
	linked := strings.HasPrefix(folder, root) || local || lang.IsMounted(root) || l.isMember(sharedFolder(folder, root), root)
	if !linked && version != "" { // a namesake of something installed
		return Resolution{Foreign: true}
	}
	return Resolution{Files: l.entry(root, subpath), Guessed: !linked}
}

// Dependency returns the version of a package that the manifests above a folder ask for.
func (l *Locator) Dependency(folder, name string) string {
	version, _ := l.dependency(folder, name)
	return version
}

// dependency also returns the folder of the manifest that asks for it.
func (l *Locator) dependency(folder, name string) (version, declarer string) {
	for ; ; folder = infer.Parent(folder) {
		manifest := l.read(folder + manifestName)
		for _, list := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
			if version := manifest.get(list).get(name).text(); version != "" {
				return version, folder
			}
		}
		if folder == "" {
			return "", ""
		}
	}
}

// isMember reports whether a workspace at or above folder has the package at root.
func (l *Locator) isMember(folder, root string) bool {
	for ; ; folder = infer.Parent(folder) {
		if l.tree.File(folder+pnpmName) != nil {
			return true
		}
		for _, pattern := range l.read(folder + manifestName).get("workspaces").texts() {
			if doublestar.MatchUnvalidated(path.Clean(pattern), path.Clean(root[len(folder):])) {
				return true
			}
		}
		if folder == "" {
			return false
		}
	}
}

// entry returns the module that the package at root has under a subpath.
func (l *Locator) entry(root, subpath string) []*lang.File {
	manifest := l.read(root + manifestName)
	exports := manifest.get("exports")
	_, targets := match(exports, subpath)
	if subpath == "." && !hasSubpaths(exports) {
		targets = exports.texts()
	}
	switch {
	case exports.exists():
		return l.target(root, targets)
	case subpath != ".":
		if files := l.fileOrFolder(path.Join(root, subpath)); files != nil {
			return files
		}
		return l.target(root, []string{subpath})
	}
	if files := l.folder(path.Clean(root)); files != nil {
		return files
	}
	return l.target(root, []string{"index"})
}

func hasSubpaths(exports json) bool {
	for key := range exports.members() {
		return strings.HasPrefix(key, ".")
	}
	return false
}

func (l *Locator) mainEntry(root string, manifest json) []*lang.File {
	var targets []string
	for _, key := range []string{"source", "svelte", "types", "typings", "main", "module"} {
		targets = append(targets, manifest.get(key).texts()...)
	}
	return l.target(root, targets)
}

// PackageRoot returns the nearest folder with a package.json, or else the checkout's root.
func (l *Locator) PackageRoot(folder string) string {
	for folder != "" && !l.read(folder+manifestName).exists() {
		folder = infer.Parent(folder)
	}
	return folder
}

// privateImport looks "#name" up in the "imports" of the package around a folder.
func (l *Locator) privateImport(folder, specifier string) []*lang.File {
	folder = l.PackageRoot(folder)
	_, targets := match(l.read(folder+manifestName).get("imports"), specifier)
	return l.target(folder, targets)
}

// target returns the first of a package's targets that the checkout has, or has the
// source of. One with code wins over a declaration file, which then goes with it.
func (l *Locator) target(root string, targets []string) []*lang.File {
	var declarations []*lang.File
	for _, target := range targets {
		for _, candidate := range l.builtFrom(root, path.Join(root, target)) {
			files := l.file(candidate)
			if files == nil {
				files = l.file(path.Join(candidate, "index"))
			}
			if files == nil {
				continue
			}
			if _, extension := Split(files[0].Path); !strings.HasPrefix(extension, ".d.") || IsInstalled(root) {
				return append(files, declarations...)
			}
			declarations = files
		}
	}
	return declarations
}

// builtFrom returns a package's file, and where it may have been built from: by the
// project's outDir and rootDir, or else under src without its first folders.
func (l *Locator) builtFrom(root, file string) []string {
	origins := []string{file}
	stem, _ := Split(file)
	if root = path.Clean(root) + "/"; root == "./" {
		root = ""
	}
	for _, p := range l.projectsOf(root) {
		if rest, ok := strings.CutPrefix(stem, p.outDir+"/"); ok {
			origins = append(origins, path.Join(cmp.Or(p.rootDir, p.folder), rest))
		}
	}
	for rest, more := strings.CutPrefix(stem, root); more; _, rest, more = strings.Cut(rest, "/") {
		origins = append(origins, root+"src/"+rest)
	}
	return origins
}

// EntryFiles implements [lang.Exporting].
func (l *Locator) EntryFiles(folder string) (files []*lang.File, complete bool) {
	manifest := l.read(folder + manifestName)
	complete = true
	add := func(targets ...string) {
		for _, target := range targets {
			if _, extension := Split(target); extension != "" || path.Ext(target) == "" || strings.Contains(target, "*") {
				files = append(files, l.target(folder, []string{target})...)
			}
			complete = complete && !strings.Contains(target, "*")
		}
	}
	for _, key := range []string{"exports", "source", "svelte", "types", "typings", "main", "module", "browser"} {
		add(manifest.get(key).texts()...)
	}
	complete = complete && (len(files) > 0 || !manifest.get("exports").exists() && !manifest.get("types").exists() && !manifest.get("module").exists())
	add(manifest.get("bin").texts()...)
	return files, complete
}
