package locate

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/component"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// This file has what frameworks derive from a project's layout. They write it to generated
// files, such as .nuxt/tsconfig.json, which no checkout has.

// autoImportMark starts the name of a lookup of [AutoImport]. No global's name has a blank.
const autoImportMark = "auto "

// AutoImport returns the lookup of what a framework imports into a file by itself, for a bare
// name or an [ir.RegisteredName]. Without files, the result is Foreign in a Nuxt application,
// which also imports Vue's own functions.
func AutoImport(importer, name string) infer.Lookup {
	return infer.Lookup{Folder: infer.Parent(importer), Name: autoImportMark + name, Search: true}
}

// nuxtRoots returns the folders at or above one that hold a Nuxt application or layer, nearest first.
func (l *Locator) nuxtRoots(folder string) []string {
	return l.nuxt.Get(folder, func(folder string) (roots []string) {
		if l.file(folder+"nuxt.config") != nil {
			roots = []string{folder}
		}
		if folder == "" {
			return roots
		}
		return append(roots, l.nuxtRoots(infer.Parent(folder))...)
	})
}

// conventional looks a specifier up by the aliases that frameworks give a project. Any project
// may call its src folder "@" in a bundler's configuration, which is code, so that is a guess.
func (l *Locator) conventional(folder, specifier string) Resolution {
	alias, rest, _ := strings.Cut(specifier, "/")
	var bases []string
	root, guessed := "", false
	switch roots := l.nuxtRoots(folder); {
	case len(roots) > 0 && (alias == "~" || alias == "@"):
		root, bases = roots[0], []string{"app", ".", "src"}
	case len(roots) > 0 && (alias == "~~" || alias == "@@"):
		root, bases = roots[0], []string{"."}
	case len(roots) > 0 && (alias == "#shared" || alias == "#server"):
		root, bases = roots[0], []string{alias[1:]}
	case alias == "$lib": // SvelteKit's
		root, bases = l.PackageRoot(folder), []string{"src/lib"}
	case alias == "@":
		root, bases, guessed = l.PackageRoot(folder), []string{"src"}, l.Dependency(folder, "@vue/cli-service") == ""
	}
	for _, base := range bases {
		if files := l.fileOrFolder(path.Join(root, base, rest)); files != nil {
			return Resolution{Files: files, Guessed: guessed}
		}
	}
	return Resolution{}
}

// autoImports are the names that an application's files need not import.
type autoImports struct {
	exports map[string]infer.Export
	// indexes are the modules that have more names behind "export *".
	indexes []*lang.File
}

// An autoScope is an application, or the part of it that Nuxt runs on the server.
type autoScope struct {
	root         string
	nuxt, server bool
}

func (l *Locator) autoImport(folder, name string) Resolution {
	var scopes []autoScope
	for _, root := range l.nuxtRoots(folder) {
		scopes = append(scopes, autoScope{root, true, strings.HasPrefix(folder, root+"server/")})
	}
	inNuxt := scopes != nil
	if !inNuxt && strings.HasPrefix(name, ir.RegisteredName("")) && l.Dependency(folder, "unplugin-vue-components") != "" {
		scopes = []autoScope{{root: l.PackageRoot(folder)}}
	}
	for _, scope := range scopes {
		imports := l.auto.Get(scope, l.surveyAutoImports)
		if e, ok := imports.exports[name]; ok {
			return Resolution{Files: []*lang.File{e.File}, Name: e.Name, Guessed: e.Guessed}
		}
		for _, index := range imports.indexes {
			if found := l.export(index, name); found.Files != nil {
				return found
			}
		}
	}
	return Resolution{Foreign: inNuxt}
}

func (l *Locator) surveyAutoImports(scope autoScope) autoImports {
	imports := autoImports{exports: map[string]infer.Export{}}
	add := func(name string, e infer.Export) {
		if known, ok := imports.exports[name]; !ok || known.Guessed && !e.Guessed {
			imports.exports[name] = e
		}
	}
	for _, f := range l.tree.Files() {
		file, inside := strings.CutPrefix(f.Path, scope.root)
		if !inside || f.Facts == nil {
			continue
		}
		if !scope.nuxt {
			if strings.HasPrefix(file, "src/components/") && component.Of(file) == component.Vue {
				add(ir.RegisteredName(component.Name(file)), infer.Export{File: f, Name: ir.Default})
			}
			continue
		}
		file = withinSource(file)
		for i, name := range componentNames(file) {
			add(ir.RegisteredName(name), infer.Export{File: f, Name: ir.Default, Guessed: i >= 2})
		}
		if !scope.importsFrom(file) {
			continue
		}
		s := compact.Open(f.Facts.Private)
		for i, table := 0, s.Kid(compact.Root, ir.FileExports); i < s.Len(table); i++ {
			name := s.Text(s.Kid(table, i))
			if e := (infer.Export{File: f, Name: name}); name == ir.Default {
				add(defaultName(file), e)
			} else {
				add(name, e)
			}
		}
		if s.Kid(compact.Root, ir.FileStars) != 0 {
			imports.indexes = append(imports.indexes, f)
		}
	}
	return imports
}

// withinSource returns a path of a Nuxt application as it is within its layer's source folder.
func withinSource(file string) string {
	if rest, ok := strings.CutPrefix(file, "layers/"); ok {
		_, file, _ = strings.Cut(rest, "/")
	}
	return strings.TrimPrefix(strings.TrimPrefix(file, "app/"), "src/")
}

// importsFrom reports whether Nuxt imports the exports of a file.
func (s autoScope) importsFrom(file string) bool {
	folders := []string{"shared/utils", "shared/types", "composables", "utils", "stores"}
	if s.server {
		return slices.Contains(folders[:2], path.Dir(file)) || strings.HasPrefix(file, "server/utils/")
	}
	return slices.Contains(folders, path.Dir(file))
}

// defaultName returns the name under which Nuxt imports the default export of a file.
func defaultName(file string) string {
	stem, _ := Split(path.Base(file))
	if strings.ContainsAny(stem, "-_.") {
		return inflect.Camel(stem)
	}
	return stem
}

// componentNames returns Nuxt's names for a file under components/: that of its path, in which
// the folders' last words are not repeated, and the same with Lazy. After these come the two
// that it has if the configuration turns pathPrefix off.
func componentNames(file string) []string {
	rest, ok := strings.CutPrefix(file, "components/")
	if !ok {
		return nil
	}
	own := component.Name(rest)
	folders, words := splitWords(inflect.Pascal(path.Dir(rest))), splitWords(own)
	keep := len(folders)
	for i := len(folders) - 1; i >= 0; i-- {
		if tail := folders[i:]; len(tail) <= len(words) && slices.Equal(tail, words[:len(tail)]) {
			keep = i
		}
	}
	full := strings.Join(folders[:keep], "") + own
	if strings.HasPrefix(rest, "global/") {
		full = strings.TrimPrefix(full, "Global")
	}
	return []string{full, "Lazy" + full, own, "Lazy" + own}
}

// splitWords parts a name in PascalCase before each capital.
func splitWords(name string) (words []string) {
	for name != "" {
		end := len(name)
		if i := strings.IndexFunc(name[1:], unicode.IsUpper); i >= 0 {
			end = i + 1
		}
		words, name = append(words, name[:end]), name[end:]
	}
	return words
}

// AutoNames returns the names under which Nuxt may import the default export of f.
func (l *Locator) AutoNames(f *lang.File) (names []string) {
	for _, root := range l.nuxtRoots(infer.Parent(f.Path)) {
		file := withinSource(f.Path[len(root):])
		names = append(append(names, componentNames(file)...), defaultName(file))
	}
	return names
}
