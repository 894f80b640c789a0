package briefing

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/search"
)

const (
	// Each of mostTemplates comes with templateBytes of source.
	mostTemplates, templateBytes = 2, 700
	mostCompanions               = 3
)

func (b *Briefing) addRelated() error {
	for _, symbol := range b.Leaders {
		if err := b.addTemplates(symbol); err != nil {
			return err
		}
	}
	limit := len(b.Related) + mostCompanions
	if len(b.Leaders) > 0 {
		b.addOwnTest(b.Leaders[0].File)
	}
	for _, symbol := range b.Leaders {
		b.addCompanions(symbol.File.Path, limit)
	}
	return nil
}

func (b *Briefing) relates(file string) bool {
	return slices.ContainsFunc(b.Related, func(r protocol.Related) bool { return r.Path == file })
}

// addTemplates adds the templates that go with a symbol, unless their source is shown already.
func (b *Briefing) addTemplates(symbol graph.Symbol) error {
	templates, err := b.templatesOf(symbol)
	for _, f := range templates {
		if len(b.Related) == mostTemplates || b.relates(f.Path) || b.hasSource(f.Path) {
			continue
		}
		s := &sheet{Suspect: search.Suspect{File: f, Chance: 1}}
		if err := b.read(s); err != nil {
			return err
		}
		if choose([]*sheet{s}, templateBytes, lastChance); s.shown == nil { // no part stands out
			s.shown = []excerpt.Span{s.choice.Head(s.choice.Span, templateBytes)}
		}
		b.Related = append(b.Related, protocol.Related{
			Path: f.Path, Of: symbol.ID(), Reason: "template", Folded: s.choice.Show(s.shown), EndLine: s.choice.Last,
		})
	}
	return err
}

// templatesOf returns the templates that a symbol names, or that go with it by convention.
func (b *Briefing) templatesOf(symbol graph.Symbol) ([]*graph.File, error) {
	code, err := b.snapshot.Code(symbol)
	if err != nil {
		return nil, err
	}
	if symbol.Def == nil && !filetype.IsTemplate(symbol.File.Path) {
		code = "" // a whole file names the templates of all its definitions
	}
	quoted := quotedNames(code)
	named := 0
	for _, f := range b.templates {
		if namedIn(quoted, f.Path) {
			named++
		}
	}
	// A component's imports and a list of all templates name some that are not their own.
	if named > mostTemplates || symbol.Def != nil && symbol.Def.Kind == lang.Component {
		quoted = nil
	}
	return slices.DeleteFunc(slices.Clone(b.templates), func(f *graph.File) bool {
		return f == symbol.File || !namedIn(quoted, f.Path) && !byConvention(symbol, f.Path)
	}), nil
}

// allTemplates returns the pages of a snapshot, without their styles.
func allTemplates(s *graph.Snapshot) (templates []*graph.File) {
	for _, f := range s.Files() {
		if f.Unread() == nil && filetype.IsTemplate(f.Path) && !f.IsTest() && !strings.HasSuffix(f.Path, "css") {
			templates = append(templates, f)
		}
	}
	return templates
}

// quotedNames returns the strings in some code that may name a template: "users/show.html",
// "users/show", or in Laravel "users.show". One bare word is too often something else.
func quotedNames(code string) map[string]bool {
	quoted := map[string]bool{}
	for _, quote := range []string{`"`, `'`, "`"} {
		parts := strings.Split(code, quote)
		for _, part := range parts[1:max(1, len(parts)-1)] {
			if name := strings.TrimLeft(part, "./~@"); strings.ContainsAny(name, "./") && !strings.ContainsAny(name, " \n") {
				quoted[name], quoted[strings.ReplaceAll(name, ".", "/")] = true, true
			}
		}
	}
	return quoted
}

// namedIn reports whether one of some names is the end of a template's path, with or without
// its extensions and the underscore of a partial.
func namedIn(quoted map[string]bool, file string) bool {
	for tail, ok := file, len(quoted) > 0; ok; _, tail, ok = strings.Cut(tail, "/") {
		if dir, _ := path.Split(tail); quoted[tail] || dir != "" && quoted[dir+strings.TrimPrefix(stem(tail), "_")] {
			return true
		}
	}
	return false
}

// byConvention reports whether a template goes with a symbol without being named: it lies
// beside the symbol's file and has its name, as in Angular and Razor, or it is the view
// users/show of the action UsersController.show, as in Rails and ASP.NET.
func byConvention(symbol graph.Symbol, file string) bool {
	if stem(file) == stem(symbol.File.Path) && path.Dir(file) == path.Dir(symbol.File.Path) {
		return true
	}
	if symbol.Def == nil || !symbol.Def.Kind.Callable() || squeezed(stem(file)) != squeezed(symbol.Def.Name) {
		return false
	}
	owner := strings.TrimSuffix(stem(symbol.File.Path), "Controller")
	return squeezed(path.Base(path.Dir(file))) == squeezed(strings.TrimSuffix(owner, "_controller"))
}

// stem returns a file's name without any extension.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// squeezed returns a name without its case and separators.
func squeezed(name string) string { return strings.Join(names.Fold(name).Words(), "") }

// addOwnTest adds the test that is named after a file, in its language. Its folder must have
// the name of the file's too, unless it is the only one and lies in a folder for tests.
func (b *Briefing) addOwnTest(of *graph.File) {
	var tests []string
	file, subject := of.Path, filetype.Subject(of.Path)
	for _, f := range b.snapshot.Files() {
		if strings.Contains(f.Path, subject) && f != of && f.IsCode() && filetype.Subject(f.Path) == subject && f.IsTest() &&
			b.snapshot.TreeOf(f) == b.snapshot.TreeOf(of) {
			tests = append(tests, f.Path)
		}
	}
	several := len(tests) > 1
	tests = slices.DeleteFunc(tests, func(test string) bool {
		return path.Base(path.Dir(test)) != path.Base(path.Dir(file)) && (several || !filetype.IsTest(path.Dir(test)+"/"))
	})
	if len(tests) == 1 && !b.hasSource(tests[0]) {
		b.Related = append(b.Related, protocol.Related{Path: tests[0], Of: file, Reason: "test"})
	}
}

// addCompanions adds the files that changed in a good share of a file's latest commits, until
// there are limit related files.
func (b *Briefing) addCompanions(file string, limit int) {
	const leastCommits, leastShare = 2, 0.25
	counts, of := b.relevance.History().Together(file)
	for _, other := range slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) }) {
		if n := counts[other]; n < leastCommits || float64(n) < leastShare*float64(of) || len(b.Related) >= limit {
			return
		}
		if f := b.snapshot.File(other); f != nil && !b.relates(other) && !b.hasSource(other) && !filetype.IsGenerated(other, nil) && !filetype.IsTranslation(other) &&
			(!f.Secondary() || filetype.IsTest(other)) {
			b.Related = append(b.Related, protocol.Related{Path: other, Of: file, Reason: fmt.Sprintf("%d of %d commits", counts[other], of)})
		}
	}
}
