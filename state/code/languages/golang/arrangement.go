package golang

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// LayoutProblems implements [lang.Layout] with the errors of the go command itself.
func (r *resolver) LayoutProblems(f *lang.File) (problems []lang.Problem) {
	p := r.planner()
	p.mu.Lock()
	defer p.mu.Unlock()
	folder, src := p.source(f)
	v, b := p.variantOf(folder, src)
	if v.ignored != nil || f.Facts.Problem != "" {
		return nil
	}
	if own, usual := v.pkg, b.packageOf(folder); own != usual && usual != "" && (!v.tests || own != usual+"_test") {
		problems = append(problems, lang.Problem{At: src.header().pkgAt, Kind: lang.Mistyped, Message: fmt.Sprintf("found packages %s and %s in one folder", usual, own)})
	}
	for _, spec := range src.header().imports {
		problem := lang.Problem{At: spec.at, Kind: lang.Mistyped, Name: spec.path}
		imported := p.locate(b.main, folder, spec.path)
		external := v.tests && strings.HasSuffix(v.pkg, "_test")
		switch {
		case imported == nil:
			problem.Kind = lang.Missing
			problem.Message, problem.Cause = p.describeAbsent(b.main, folder, spec.path)
		case !mayImport(folder, spec.path):
			problem.Message = fmt.Sprintf("use of internal package %s not allowed", spec.path)
		case !imported.inTree() || external && imported == folder:
		case b.packageOf(imported) == "main":
			problem.Message = fmt.Sprintf("import %q is a program, not an importable package", spec.path)
		case !external && b.importsAtAll(imported)[folder]:
			problem.Message = fmt.Sprintf("import cycle not allowed: %s leads back to this package", spec.path)
		}
		if problem.Message != "" {
			problems = append(problems, problem)
		}
	}
	return problems
}

// packageOf returns the name that most of a folder's files, tests apart, give their package, or "".
func (b *build) packageOf(f *folder) string {
	if s := f.selection(variant{platform: b.platform}); len(s.sources) > 0 {
		return s.pkg
	}
	return ""
}

// mayImport reports whether the rule for internal packages lets a folder have an import.
func mayImport(from *folder, importPath string) bool {
	at := strings.LastIndex("/"+importPath+"/", "/internal/")
	if own := from.module.path(); at <= 0 || own == "" || own == "std" || strings.HasPrefix(importPath, ".") {
		return true
	}
	return within(from.module.importPath(path.Clean(from.id)), importPath[:at-1])
}

// describeAbsent says why an import that has no folder is an error, and where its folder would
// be. It says nothing of one that may only not be installed.
func (p *planner) describeAbsent(main *module, from *folder, importPath string) (message, dir string) {
	w := p.workspaces[main]
	if main == nil || w == nil || importPath == "C" || importPath == "unsafe" || from.module.path() == "" || strings.Contains(from.id, "/vendor/") {
		return "", ""
	}
	for modulePath := range upward(importPath) {
		if provider, ok := w.providers[modulePath]; ok && provider.dir == "" {
			return "", ""
		} else if ok {
			dir = path.Join(provider.dir, importPath[len(modulePath):])
			if p.layout().modules[provider.dir] == nil { // a submodule, say
				return "", ""
			}
			return fmt.Sprintf("package %s is not in its module", importPath), dir
		}
	}
	first, _, _ := strings.Cut(importPath, "/")
	switch {
	case !strings.Contains(first, "."):
		if p.goroot.dir != "" && first != "cmd" && !p.dependencies.isOlderThan(from.module.goVersion()) {
			return fmt.Sprintf("package %s is not in std", importPath), ""
		}
	case from.module.listsAllNeeds() && !slices.Contains([]string{"std", "cmd"}, from.module.path()):
		return "no required module provides package " + importPath, ""
	}
	return "", ""
}

// importsAtAll returns the folders of the checkout that a package imports, directly or not, and its own.
func (b *build) importsAtAll(start *folder) map[*folder]bool {
	if reached := b.reached[start]; reached != nil {
		return reached
	}
	reached := map[*folder]bool{start: true}
	for queue := []*folder{start}; len(queue) > 0; queue = queue[1:] {
		for _, imported := range b.directImports(queue[0]) {
			if !reached[imported] {
				reached[imported], queue = true, append(queue, imported)
			}
		}
	}
	b.reached[start] = reached
	return reached
}

func (b *build) directImports(f *folder) []*folder {
	direct, known := b.direct[f]
	if known {
		return direct
	}
	for _, src := range f.selection(variant{platform: b.platform}).sources {
		for _, spec := range src.header().imports {
			if imported := b.locate(b.main, f, spec.path); imported != nil && imported.inTree() && !slices.Contains(direct, imported) {
				direct = append(direct, imported)
			}
		}
	}
	b.direct[f] = direct
	return direct
}
