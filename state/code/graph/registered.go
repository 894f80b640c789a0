package graph

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
)

// registration matches the code that gives templates a function under a name in quotes: Django's
// and Flask's filters and tags, Jinja's and Twig's, Handlebars' helpers and the entries of a Go FuncMap.
var registration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:register\.\w+|template_(?:filter|global|test)|[rR]egister_?(?:[hH]elper|[fF]ilter|[fF]unction)|addFilter|Twig(?:Filter|Function))` +
		`\((?:[^()\n]*name\s*=\s*|\s*)["'](\w+)["']|\.(?:filters|globals|tests)\[["'](\w+)["']\]|"(\w+)":\s*[\w.]*$`)
})

// addRegisteredUses adds the uses in templates of the other names under which a function is given to them.
// The function's own decorators may give one, and so may the line of each of some edges to it.
func (w *walk) addRegisteredUses(ctx context.Context, of Symbol, edges []Edge) error {
	if !of.Def.Kind.Callable() || len(w.snapshot.templates()) == 0 {
		return nil
	}
	var names []string
	read := func(f *File, around func(Text) []byte) error {
		text, err := w.snapshot.Text(f)
		if err != nil {
			return err
		}
		if code := around(text); bytes.ContainsAny(code, `"'`) {
			for _, match := range registration().FindAllSubmatch(code, -1) {
				if name := string(bytes.Join(match[1:], nil)); (match[3] == nil || bytes.Contains(text, []byte("FuncMap"))) && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
		return nil
	}
	if w.LanguageName() == "python" {
		if err := read(of.File, func(text Text) []byte { return text[of.Def.Start:of.Def.At] }); err != nil {
			return err
		}
	}
	for _, e := range edges {
		if !e.Value {
			continue
		}
		if err := read(e.File, func(text Text) []byte { start, _ := text.LineAround(e.At); return text[max(start, e.At-200):e.At] }); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := w.addUsesAs(ctx, of, name); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) addUsesAs(ctx context.Context, of Symbol, name string) error {
	found, err := w.snapshot.candidates(ctx, name, w.Tree)
	for _, c := range found {
		if c.kind != occurrence.Expression || !w.rendersIn(c.File) {
			continue
		}
		text, err := w.snapshot.Text(c.File)
		if err != nil {
			return err
		}
		use, ok := templateUse(&lang.Def{Name: name, Kind: lang.Function}, text, c, true)
		if ok && !slices.ContainsFunc(w.Edges, func(e Edge) bool { return e.Position == c.Position && e.Of == of }) {
			w.add(of, c.File, []lang.Site{{At: uint32(c.At), Use: use, Likely: true}}, "")
		}
	}
	return err
}
