package unused

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// The folders and the files whose exports frameworks, hosts and tools read by name.
const (
	loadedFolders = " app pages routes api functions server middleware plugins modules layouts composables workers commands tasks scripts bin " +
		"seeds seeders controllers convex netlify params content .storybook .vitepress "
	loadedStems = " index main app server handler lambda worker middleware proxy instrumentation instrumentation-client hooks root routes entry " +
		"mdx-components extension background gulpfile gatsby-node gatsby-browser gatsby-ssr "
	loadedKinds = " config stories story server client "
)

func typescriptRules() *rules {
	return &rules{
		inherits: true, structural: true, mark: regexp.MustCompile(`@(\w+)`), survey: surveyTypeScript, judge: judgeTypeScript,
		protocol: regexp.MustCompile(`^(\[.*|constructor|to(String|JSON|Locale\w+)|valueOf|then|catch|finally|next|return|throw|error|complete|subscribe|unsubscribe|` +
			`handleEvent|apply|get|set|has|start|pull|write|transform|flush|close|abort|cancel|dispose|destroy|install|fetch|(on|ng|before|after)[A-Z]\w*)$`),
		reflective: phrasesOf(`this\[[^\]\n]+\]\(`, `eval\(`),
	}
}

func judgeTypeScript(d declaration) standing {
	if d.owner != nil {
		private := d.has("private") || strings.HasPrefix(d.Name, "#")
		own := standing{public: !private, private: private}
		if d.owner.Kind != lang.Class {
			own.keep = withOwner
		}
		return own
	}
	own := standing{public: d.has("export"), internal: d.file.hidden && d.file.library}
	// Without a keyword of its own it is part of a larger statement.
	alone := d.has("function", "class", "interface", "type", "enum", "const", "let", "var") && !bytes.ContainsAny(d.head, "=,{[(") &&
		!bytes.HasPrefix(bytes.TrimLeft(d.text[d.End:], " \t"), []byte(","))
	// One that is indented or global may merge with a library's, as in "declare module".
	merges := d.Start > 0 && d.text[d.Start-1] != '\n' || d.Kind == lang.Interface && !bytes.Contains(d.text, []byte("export ")) && !bytes.Contains(d.text, []byte("import "))
	if !alone || merges || d.has("default", "declare") || strings.Contains(path.Base(d.file.Path), ".d.") || strings.Contains(d.Qualified, ".") {
		own.keep = always
	}
	return own
}

// surveyTypeScript finds the files whose exports are all in use: a package's entries, those that
// are found by their place, those that are imported as a whole, and what any of them passes on.
func surveyTypeScript(s *search, files []*file) error {
	importers := s.TreeOf(files[0].File).Importers()
	offered := map[*file]bool{}
	loaded, starred, err := importsAsWholes(s, files, importers)
	if err != nil {
		return err
	}
	packages := map[string][]*file{}
	for _, f := range files {
		folder, _ := s.nearest(f, "package.json")
		packages[folder] = append(packages[folder], f)
	}
	for folder, members := range packages {
		entries, complete := s.EntryFiles(members[0].File, folder)
		computed, err := computedImports(s, members)
		if err != nil {
			return err
		}
		for _, f := range members {
			// The class of any file may reach other projects, through what an entry returns.
			f.library = len(entries) > 0 || !complete
			if f.hidden = complete; slices.Contains(entries, f.File) {
				offered[f] = true
			}
			imported := len(importers[f.Path]) > 0
			if isConventional(f.Path[len(folder):], imported) || slices.ContainsFunc(computed, func(folder string) bool { return mayImport(folder, f.Path, imported) }) {
				loaded[f] = true
			} else if !imported {
				s.byStem[stemOf(f.Path)] = append(s.byStem[stemOf(f.Path)], f)
			}
		}
	}
	for _, passed := range starred {
		for _, f := range passed {
			f.starred = true
		}
	}
	for f := range closure(offered, starred) {
		f.library, f.hidden = true, false
	}
	for f := range closure(loaded, starred) {
		f.loaded = true
	}
	return nil
}

// isConventional reports whether a file's path in its package is one that a framework loads.
// In a folder of routes, one that is imported is most often a component, unless its name is special.
func isConventional(file string, imported bool) bool {
	name, stem := path.Base(file), stemOf(file)
	special := strings.HasPrefix(name, "+") || compact.Listed(" page layout route template handler middleware proxy root ", stem)
	if imported {
		return special || inFolder(file, " pages routes api functions ")
	}
	return special || stem == "" || compact.Listed(loadedStems, stem) || inFolder(file, loadedFolders) ||
		slices.ContainsFunc(strings.Split(name, ".")[1:], func(kind string) bool { return compact.Listed(loadedKinds, kind) })
}

// importsAsWholes returns the files that are imported as one value, and those that each file passes on with "export *".
func importsAsWholes(s *search, files []*file, importers map[string][]graph.Position) (whole map[*file]bool, starred map[*file][]*file, _ error) {
	const reach = 200 // bytes before a specifier
	named := regexp.MustCompile(`(\}\s*from|\bimport|\bimport\s+(type\s+)?[\w$]+\s+from)\s*["']?$`)
	star := regexp.MustCompile(`\bexport\s*(type\s*)?\*\s*from\s*["']?$`)
	whole, starred = map[*file]bool{}, map[*file][]*file{}
	for _, f := range files {
		for _, site := range importers[f.Path] {
			text, err := s.Text(site.File)
			if err != nil {
				return nil, nil, err
			}
			at := specifierAt(text, site.At)
			switch before, by := text[max(0, at-reach):at], s.byPath[site.File.Path]; {
			case star.Match(before):
				starred[by] = append(starred[by], f)
			case !named.Match(before):
				whole[f] = true
			}
		}
	}
	return whole, starred, nil
}

// specifierAt returns the offset of the quote that starts the specifier of the import at an offset.
func specifierAt(text graph.Text, at int) int {
	at = max(0, at-1)
	return at + max(0, bytes.IndexAny(text[at:], "\"'`"))
}

// computedImports returns the starts of the paths that some files may import by a pattern or a computed name.
func computedImports(s *search, files []*file) (prefixes []string, _ error) {
	for _, f := range files {
		text, err := s.Text(f.File)
		if err != nil {
			return nil, err
		}
		for _, call := range []string{"import(", "require(", "require.context(", "import.meta.glob"} {
			for rest := []byte(text); ; {
				var found bool
				if _, rest, found = bytes.Cut(rest, []byte(call)); !found {
					break
				}
				if prefix, computed := importPrefix(rest, strings.Contains(call, ".")); computed {
					prefixes = append(prefixes, pathFrom(f.Path, prefix))
				}
			}
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes), nil
}

// importPrefix reads the argument of an import, and returns the part that is written out if there is more.
func importPrefix(argument []byte, pattern bool) (prefix string, computed bool) {
	argument = bytes.TrimLeft(argument[:min(len(argument), 400)], "( \t\r\n")
	if _, after, ok := bytes.Cut(argument, []byte("*/")); ok && bytes.HasPrefix(argument, []byte("/*")) {
		argument = bytes.TrimSpace(after)
	}
	if len(argument) == 0 || !strings.Contains("\"'`", string(argument[0])) {
		return "", pattern || len(argument) > 0 && lexer.InWord(argument[0])
	}
	end := 1 + max(0, bytes.IndexAny(argument[1:], "\"'`$*{"))
	after := bytes.TrimSpace(argument[min(end+1, len(argument)):])
	return string(argument[1:end]), pattern || end >= len(argument) || argument[end] != argument[0] || bytes.HasPrefix(after, []byte("+"))
}

// pathFrom returns the end of the folder that the start of a specifier leads into, or "" if it may be any.
func pathFrom(importer, start string) string {
	if strings.HasPrefix(start, ".") {
		return strings.TrimSuffix("/"+path.Join(path.Dir(importer), path.Dir(start)), "/.") + "/"
	}
	if _, below, ok := strings.Cut(path.Dir(start), "/"); ok { // after an alias
		return "/" + below + "/"
	}
	return ""
}

// mayImport reports whether a computed import from a folder may mean a file. One from
// anywhere is taken to be of a file that nothing else imports.
func mayImport(folder, file string, imported bool) bool {
	return strings.Contains("/"+file, folder) && (folder != "" || !imported)
}

// markLastExports keeps one export of each file that another passes on, since a file without
// any is no module.
func (s *search) markLastExports() {
	for _, f := range s.files {
		var exports []*node
		for i := 0; f.starred && i < len(f.Facts.Defs); i++ {
			if n := f.nodes[&f.Facts.Defs[i]]; n.public && n.owner == nil {
				exports = append(exports, n)
			}
		}
		if len(exports) > 0 && !slices.ContainsFunc(exports, func(n *node) bool { return n.live }) {
			s.mark(exports[0])
		}
	}
}
