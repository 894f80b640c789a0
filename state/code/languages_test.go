package code_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/markdown"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the edits to each marker case")
	edits = flag.Int("edits", 12, "the number of edits to each marker case")
)

// markerCases returns the cases under testdata/lang by "language/name". The tests in this
// file draw on them alone, so they hold for a new language as soon as it has one.
func markerCases(t *testing.T) map[string]*txtar.Archive {
	cases := map[string]*txtar.Archive{}
	for _, file := range must(filepath.Glob("../../testdata/lang/*/*.txtar"))(t) {
		name := filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".txtar")
		cases[name] = must(txtar.ParseFile(file))(t)
	}
	return cases
}

func parses(language lang.Language, f txtar.File) bool {
	return language.Role(f.Name) == lang.Source || language.Role(f.Name) == lang.Prose
}

func TestEveryLanguageHasCases(t *testing.T) {
	cases := slices.Collect(maps.Values(markerCases(t)))
	for _, language := range code.Languages(t.TempDir()) {
		isSource := func(f txtar.File) bool { return parses(language, f) }
		if !slices.ContainsFunc(cases, func(c *txtar.Archive) bool { return slices.ContainsFunc(c.Files, isSource) }) {
			t.Errorf("%s has no case under testdata/lang", language.Name())
		}
	}
}

// A mutator makes random changes to a marker case, knowing nothing of its language.
type mutator struct {
	randomEditor
	original []txtar.File
	word     *regexp.Regexp
}

func (v mutator) someOriginal() txtar.File { return v.original[v.IntN(len(v.original))] }

// someWord draws from the code, and not from the markers beside it.
func (v mutator) someWord(text string) string {
	var words []string
	for line := range strings.Lines(text) {
		source, _, _ := strings.Cut(line, " @")
		words = append(words, v.word.FindAllString(source, -1)...)
	}
	return v.pick(append(words, "novel")...)
}

func (v mutator) edited(text string) string {
	lines := strings.SplitAfter(text, "\n")
	i := v.IntN(len(lines))
	swap := func(text string) string {
		from, to := v.someWord(text), v.someWord(string(v.someOriginal().Data))
		return regexp.MustCompile(`\b`+from+`\b`).ReplaceAllLiteralString(text, to)
	}
	switch v.IntN(6) {
	case 0:
		lines = slices.Delete(lines, i, i+1)
	case 1:
		lines = slices.Insert(lines, i, v.pick(strings.SplitAfter(string(v.someOriginal().Data), "\n")...))
	case 2:
		lines = lines[:i]
	case 3:
		lines[i] = swap(lines[i])
	default:
		return swap(text)
	}
	return strings.Join(lines, "")
}

func (v mutator) change() {
	files, other := v.files(), v.someOriginal()
	action := v.IntN(12)
	if len(files) == 0 || action < 3 {
		v.write(other.Name, string(other.Data))
		return
	}
	name := v.pick(files...)
	text := string(must(os.ReadFile(v.path(name)))(v.t))
	switch action {
	case 3:
		check(v.t, os.Remove(v.path(name)))
	case 4:
		check(v.t, os.Remove(v.path(name)))
		fallthrough
	case 5:
		v.write(path.Join(path.Dir(other.Name), v.pick("", "other")+path.Base(name)), text)
	case 6:
		v.close()
		v.write(name, v.edited(text))
		v.open()
	default:
		v.write(name, v.edited(text))
	}
}

func TestEditedCasesEqualRebuilt(t *testing.T) {
	for name, archive := range markerCases(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, string(txtar.Format(archive)))
			v := mutator{randomEditor{p, rand.New(rand.NewPCG(*seed, uint64(lang.KeyOf(name))))}, archive.Files, regexp.MustCompile(`[A-Za-z_]\w*`)}
			whole := p.graph()
			for range *edits {
				v.change()
				p.wantRebuilt()
			}
			for _, file := range p.files() {
				check(t, os.Remove(p.path(file)))
			}
			for _, f := range archive.Files {
				p.write(f.Name, string(f.Data))
			}
			wantList(t, "the graph with every file restored", p.graph(), whole...)
		})
	}
}

// definitions returns the qualified names that a file defines.
func (p *project) definitions(file string) (names []string) {
	p.query(func(s *graph.Snapshot) error {
		names = nil
		if facts := s.File(file).Facts; facts != nil {
			for _, d := range facts.Defs {
				names = append(names, d.Qualified)
			}
		}
		return nil
	})
	return names
}

// sampleFiles returns, for each extension of source files, the well-formed file of any case
// that defines the most.
func sampleFiles(t *testing.T) map[string]txtar.File {
	found, most := map[string]txtar.File{}, map[string]int{}
	cases := markerCases(t)
	for _, language := range code.Languages(t.TempDir()) {
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			for _, f := range cases[name].Files {
				if !parses(language, f) {
					continue
				}
				extract, extension := language.Extract, path.Ext(f.Name)
				if dialects, ok := language.(lang.Dialects); ok && dialects.Dialect(f.Name) != "" {
					extract = func(src []byte) (*lang.Facts, error) { return dialects.ExtractDialect(dialects.Dialect(f.Name), src) }
				}
				if facts, err := extract(f.Data); err == nil && facts.Problem == "" && len(facts.Defs) > most[extension] {
					found[extension], most[extension] = f, len(facts.Defs)
				}
			}
		}
	}
	return found
}

// TestAwkwardSource adds something awkward to a good file of each kind. The file must keep
// its definitions or be listed with a reason, and every question must still be answered.
func TestAwkwardSource(t *testing.T) {
	const depth = 16_000
	nested := func(open, shut string) string { return strings.Repeat(open, depth) + strings.Repeat(shut, depth) }
	huge := filepath.Join(tempDir(t), "huge")
	check(t, os.WriteFile(huge, []byte(strings.Repeat("generated\n", 5<<20)), 0o600))

	for extension, sample := range sampleFiles(t) {
		t.Run(strings.TrimPrefix(extension, "."), func(t *testing.T) {
			t.Parallel()
			p, good := newProject(t, ""), string(sample.Data)
			p.write(sample.Name, good)
			want := p.definitions(sample.Name)
			lost := func() []string {
				got := p.definitions(sample.Name)
				return slices.DeleteFunc(slices.Clone(want), func(name string) bool { return slices.Contains(got, name) })
			}
			for name, tail := range map[string]string{
				"braces":      nested("{", "}"),
				"parentheses": "x = " + nested("f(", ")") + ";",
				"unclosed":    "x = " + strings.Repeat("[", depth),
				"chain":       "x = a" + strings.Repeat(".b()", depth) + ";",
				"minified":    strings.Repeat("x=f(1);", depth),
			} {
				p.write(sample.Name, good+"\n"+tail+"\n")
				p.settle()
				if lost := lost(); len(lost) > 0 && len(p.status().Skipped) == 0 {
					t.Errorf("%s: %v are gone, and status does not say why", name, lost)
				}
			}

			p.write(sample.Name, good+"\n) ] = = (\n")
			if lost := lost(); len(lost) > 0 {
				t.Errorf("a syntax error at the end cost %v", lost)
			}
			if markdown.New().Role(sample.Name) != lang.Prose && !filetype.IsTemplate(sample.Name) { // any text is Markdown, or markup
				p.wantSkipped(sample.Name, "syntax error")
			}
			p.wantRebuilt()

			generated := "generated" + extension
			check(t, os.Link(huge, p.path(generated)))
			p.wantSkipped(generated, "larger than 16 MiB")
		})
	}
}
