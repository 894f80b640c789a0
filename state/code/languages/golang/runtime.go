package golang

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/code/lang"
)

// standardMethods are those that the standard library calls through its interfaces.
const standardMethods = " Accept AppendBinary AppendText As Close Deadline Done Enabled Err Error Flush Format Get GoString GobDecode GobEncode" +
	" Handle Header Is IsBoolFlag IsZero Len Less Lock LogValue MarshalBinary MarshalJSON MarshalText MarshalXML MarshalXMLAttr Open Pop Push" +
	" Read ReadAt ReadByte ReadDir ReadFrom ReadRune Reset RoundTrip Scan Seek ServeHTTP Set Stat String Sum Swap Timeout Unlock" +
	" UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalXML UnmarshalXMLAttr Unwrap Value Visit WithAttrs WithGroup" +
	" Write WriteAt WriteByte WriteHeader WriteString WriteTo "

// Entry implements [lang.Runtime].
func (*resolver) Entry(s lang.Symbol) (lang.Entry, error) {
	switch {
	case s.Def == nil:
	case s.Def.Kind == lang.Method && strings.Contains(standardMethods, " "+s.Def.Name+" "):
		return lang.Implicit, nil
	case s.Def.Kind != lang.Function:
	case s.Def.Name == "init", s.Def.Name == "TestMain" && hasTests(s.File):
		return lang.OnLoad, nil
	case s.Def.Name == "main" && headerOf(s.File).pkg == "main":
		return lang.Program, nil
	case hasTests(s.File) && isTest(*s.Def):
		return lang.Test, nil
	}
	return lang.ByName, nil
}

// hasTests reports whether `go test` looks for tests in a file.
func hasTests(f *lang.File) bool {
	return strings.HasSuffix(f.Path, "_test.go") && !strings.Contains("/"+f.Path, "/testdata/")
}

func isTest(def lang.Def) bool {
	return def.Kind == lang.Function && def.Name != "TestMain" && slices.ContainsFunc([]string{"Test", "Example", "Fuzz"}, func(prefix string) bool {
		rest, ok := strings.CutPrefix(def.Name, prefix)
		first, _ := utf8.DecodeRuneInString(rest)
		return ok && !unicode.IsLower(first)
	})
}

// RunsOnLoad implements [lang.Runtime].
func (*resolver) RunsOnLoad(holder lang.Symbol, site lang.Site) bool {
	return site.Use == lang.Call && (holder.Def == nil || holder.Def.Kind == lang.Var)
}

// LoadedWith implements [lang.Runtime].
func (r *resolver) LoadedWith(f *lang.File) (files []*lang.File, imported bool) {
	for _, src := range r.folder(path.Dir(f.Path)).sources {
		if hasTests(src.file) {
			files = append(files, src.file)
		}
	}
	return files, !strings.HasSuffix(f.Path, "_test.go")
}

// TestCommands implements [lang.Runtime]. Packages that run whole share a command.
func (r *resolver) TestCommands(tests []lang.Symbol, wide bool) ([]string, error) {
	names := map[string][]string{} // by folder
	for _, test := range tests {
		dir := path.Dir(test.File.Path)
		names[dir] = append(names[dir], test.Def.Name)
	}
	var commands []string
	whole := map[string][]string{} // by module
	for _, dir := range slices.Sorted(maps.Keys(names)) {
		module, pkg := ".", "./"+dir
		if m := r.folder(dir).module; m != nil && m.dir != "." {
			module, pkg = "./"+m.dir, "."+dir[len(m.dir):]
		} else if dir == "." {
			pkg = "."
		}
		if wide || len(names[dir]) == r.countTests(dir) {
			whole[module] = append(whole[module], pkg)
			continue
		}
		slices.Sort(names[dir])
		commands = append(commands, goTest(module, pkg, "-run", "^("+strings.Join(slices.Compact(names[dir]), "|")+")$"))
	}
	for _, module := range slices.Sorted(maps.Keys(whole)) {
		commands = append(commands, goTest(module, whole[module]...))
	}
	return commands, nil
}

func (r *resolver) countTests(dir string) (n int) {
	for _, src := range r.folder(dir).sources {
		for _, def := range src.file.Facts.Defs {
			if hasTests(src.file) && isTest(def) {
				n++
			}
		}
	}
	return n
}

func goTest(module string, args ...string) string {
	if module != "." {
		args = append([]string{"-C", module}, args...)
	}
	return "go test " + shellescape.QuoteCommand(args)
}
