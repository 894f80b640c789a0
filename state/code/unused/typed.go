package unused

import (
	"path"
	"regexp"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

func jvmRules() *rules {
	return &rules{
		inherits: true, discovers: true, survey: surveyByProgram(regexp.MustCompile(`(Main|App|Application)\.(java|kt)$`)),
		mark: regexp.MustCompile(`@(?:\w+[.:])*(\w+)`), inert: " Override Deprecated SuppressWarnings Suppress SafeVarargs Nullable NonNull NotNull ",
		protocol:   regexp.MustCompile(`^(<.*|(get|set|is)[A-Z]\w*|toString|equals|hashCode|clone|finalize|close|valueOf|of|from\w*|(read|write)(Object\w*|Resolve|Replace)|(pre|agent)?main)$`),
		reflective: phrasesOf(`getMethods?\(`, `getDeclaredMethods?\(`, `native\s`),
		judge: func(d declaration) standing {
			own := standing{public: d.has("public", "protected"), private: d.has("private")}
			if path.Ext(d.file.Path) != ".java" {
				own.public = !d.has("private", "internal")
			}
			if d.has("override", "operator", "companion", "expect", "actual") || strings.HasSuffix(d.file.Path, ".kts") || d.owner != nil && d.Name == "Companion" {
				own.keep = withOwner
			}
			return own
		},
	}
}

func csharpRules() *rules {
	return &rules{
		inherits: true, discovers: true, survey: surveyByProgram(regexp.MustCompile(`(^|/)Program\.cs$`)),
		mark: regexp.MustCompile(`\[\s*(\w+)`), inert: " Obsolete ",
		protocol: regexp.MustCompile(`^(\W.*|op_\w+|operator.*|this.*|Main|Invoke(Async)?|Configure\w*|Create\w*Builder|Get(Async)?Enumerator|GetAwaiter|Dispose(Async)?|` +
			`MoveNext(Async)?|GetResult|GetPinnableReference|Slice|Select(Many)?|Where|(Group)?Join|GroupBy|(Order|Then)By(Descending)?|Cast|` +
			`Deconstruct|Add|TryParse|BindAsync|ShouldSerialize\w+|On[A-Z]\w*)$`),
		reflective: phrasesOf(`GetMethods?\(`),
		judge: func(d declaration) standing {
			own := standing{public: d.has("public", "protected")}
			// Extension methods are called without their class's name, and ASP.NET finds some classes by theirs.
			if d.has("override", "partial", "extern") || strings.HasSuffix(d.Name, "Controller") || d.Name == "Startup" || d.owner != nil && strings.HasSuffix(d.owner.Name, "Controller") {
				own.keep = withOwner
			}
			return own
		},
	}
}

// surveyByProgram takes a module of a build for an application if it has a file whose path says so.
func surveyByProgram(program *regexp.Regexp) func(*search, []*file) error {
	return func(s *search, files []*file) error {
		modules, applications := map[string]bool{}, map[string]bool{}
		for _, f := range s.Files() {
			if name := path.Base(f.Path); name == "pom.xml" || strings.HasPrefix(name, "build.gradle") || path.Ext(name) == ".csproj" {
				modules[path.Dir(f.Path)] = true
			}
		}
		moduleOf := func(f *file) string {
			folder := path.Dir(f.Path)
			for folder != "." && !modules[folder] {
				folder = path.Dir(folder)
			}
			return folder
		}
		for _, f := range files {
			if program.MatchString(f.Path) && !isSample(f.Path) {
				applications[moduleOf(f)] = true
			}
		}
		for _, f := range files {
			f.library = !applications[moduleOf(f)]
		}
		return nil
	}
}

func rustRules() *rules {
	return &rules{
		mark:  regexp.MustCompile(`#\[(?:\w+::)*(\w+)`),
		inert: " derive inline cold must_use cfg doc deprecated repr non_exhaustive serde ",
		survey: func(s *search, files []*file) error {
			for _, f := range files {
				folder, inCrate := s.nearest(f, "Cargo.toml")
				named, err := s.contains(folder+"Cargo.toml", "[lib]")
				if err != nil {
					return err
				}
				f.opaque, f.library = !inCrate, named || s.File(folder+"src/lib.rs") != nil
			}
			return nil
		},
		judge: func(d declaration) standing {
			own := standing{public: d.has("pub") && !d.has("crate", "super")}
			if d.has("extern", "macro_rules") || d.Name == "_" || d.Kind == lang.Interface { // a trait is used by being implemented
				own.keep = always
			}
			return own
		},
	}
}
