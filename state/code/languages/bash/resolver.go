package bash

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
)

// standard are the builtins and the usual utilities. Unless a function takes the name of
// one, a call of it is no link.
const standard = ` . : [ alias awk basename bg break builtin cat cd chmod chown cmp command continue cp cut date diff dirname
 echo env eval exec exit expr false find getopts grep head kill let ln ls mapfile mkdir mktemp mv popd printf pushd pwd read
 readarray readlink realpath return rm rmdir sed set shift shopt sleep sort source tail tee test time touch tr trap true type
 ulimit umask uname uniq wait wc xargs `

// maxMeanings is the most definitions that one site is linked to.
const maxMeanings = 8

type resolver struct {
	lang.Static
	scripts func() *scripts
}

func (*resolver) Unit(f *lang.File) string   { return f.Path }
func (*resolver) Module(f *lang.File) string { return f.Path }

func (*resolver) Qualifier(f *lang.File) string {
	return strings.TrimSuffix(f.Path, path.Ext(f.Path))
}

func (r *resolver) Current(_ *lang.File, links *lang.Links) bool {
	return links.Inputs == r.scripts().digest
}

func (r *resolver) Imports(f *lang.File) (imports []lang.Import) {
	for _, source := range r.scripts().sources[f.Path] {
		imports = append(imports, lang.Import{Module: source.file.Path, At: source.at})
	}
	return imports
}

func (r *resolver) Resolve(ctx context.Context, files []*lang.File) ([]*lang.Links, error) {
	links := make([]*lang.Links, len(files))
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		links[i] = &lang.Links{Uses: r.scripts().link(f).Uses(), Inputs: r.scripts().digest}
		links[i].Problems, links[i].Checked = r.scripts().problems(f, links[i].Uses)
	}
	return links, nil
}

func (s *scripts) link(f *lang.File) lang.Sites {
	sites := lang.Sites{}
	users := sync.OnceValue(func() []*lang.File { return s.users(f) })
	ir := compact.Open(f.Facts.Private)
	for site := range ir.Sites() {
		key, use := name{ir.Text(site.Node), lang.Function}, lang.Use(site.Access)
		if ir.Op(site.Node) == opVariable {
			key.kind = lang.Var
		}
		meanings := s.meanings(f, key)
		if meanings == nil && s.defined[key] != nil {
			meanings = s.inherited(users(), key)
		}
		if len(meanings) > maxMeanings {
			meanings = nil
		}
		for _, m := range meanings {
			target := lang.Target{Name: key.text, Path: m.File.Path, Qualified: m.Def.Qualified}
			sites.Add(target, lang.Site{At: site.At, Use: use, Likely: m.Likely || len(meanings) > 1})
		}
		if meanings == nil && key.kind == lang.Function && !compact.Listed(standard, key.text) {
			sites.Add(lang.Target{Name: key.text}, lang.Site{At: site.At, Use: use})
		}
	}
	return sites
}
