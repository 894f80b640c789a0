package golang

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/roost/roost/state/code/lang"
)

// A naming says which definitions the objects declared in one parse are.
type naming struct {
	path string // empty in a dependency
	// qualified has, by the offset of their name, the definitions whose qualified
	// name is not simply that name.
	qualified map[uint32]string
}

func newNaming(src *source, defs []lang.Def) *naming {
	n := &naming{qualified: map[uint32]string{}}
	if src.file != nil {
		n.path = src.file.Path
	}
	for _, def := range defs {
		if def.Qualified != def.Name {
			n.qualified[def.At] = def.Qualified
		}
	}
	return n
}

// parsed is one file's syntax, whole or as its skeleton.
type parsed struct {
	syntax *ast.File
	*naming
}

func (l *language) parsePart(src *source, p part) parsed {
	text := p.text(src.header())
	syntax, _ := parse(l.parses.Add(1), text, 0)
	facts := lang.Facts{Defs: findDefinitions(syntax, len(text)).defs}
	facts.Number()
	return parsed{syntax, newNaming(src, facts.Defs)}
}

// imported returns the surface of a package, checking it if nobody has.
func (l *language) imported(r *recipe) *checked {
	pkg := l.packages.get(r.folder, r.key)
	pkg.once.Do(func() { l.check(pkg, r, r.surface, nil, r.imports, nil) })
	return pkg
}

// check fills pkg from a slice of a recipe, but takes the files in whole as they are
// there. With no info to fill, it looks at declarations only.
func (l *language) check(pkg *checked, r *recipe, s *slice, whole map[*source]parsed, imports map[string]*recipe, info *types.Info) {
	pkg.types, pkg.files = types.NewPackage(r.folder.id, r.pkg), map[int32]*naming{}
	var files []*ast.File
	for i, src := range r.sources {
		p, ok := whole[src]
		if !ok && len(s.parts[i].decls) == 0 {
			continue
		} else if !ok {
			p = l.parsePart(src, s.parts[i])
		}
		p.syntax.Name.Name = r.pkg
		files, pkg.files[parseOf(p.syntax.FileStart)] = append(files, p.syntax), p.naming
	}
	config := types.Config{
		IgnoreFuncBodies: info == nil, FakeImportC: true, DisableUnusedImportCheck: true,
		Error: func(error) {},
		Importer: importer(func(path string) (*types.Package, error) {
			if path == "unsafe" {
				return types.Unsafe, nil
			}
			if imports[path] == nil {
				// With an error, the checker keeps the package and excuses its use.
				return types.NewPackage(path, guessName(path)), errors.ErrUnsupported
			}
			imported := l.imported(imports[path])
			pkg.imports = append(pkg.imports, imported)
			return imported.types, nil
		}),
	}
	// The checker can panic on code that does not compile. What it has recorded
	// by then is right, and the remaining names count as unresolved.
	defer func() {
		_ = recover()
		pkg.types.MarkComplete()
	}()
	fset := token.NewFileSet()
	fset.AddFile("", 1, math.MaxInt-2) // it only needs some file for each position
	_ = types.NewChecker(&config, fset, pkg.types, info).Files(files)
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }
