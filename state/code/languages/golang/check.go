package golang

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"strconv"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// A nameTable maps the positions of one parsed file to the ids of its definitions.
type nameTable struct {
	path string // empty in a dependency
	// qualified has, by the offset of their name, the definitions whose qualified
	// name is not simply that name.
	qualified map[uint32]string
}

func newNameTable(src *source, defs []lang.Def) *nameTable {
	n := &nameTable{qualified: map[uint32]string{}}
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
	*nameTable
}

func (l *language) parsePart(src *source, p part) parsed {
	text := p.text(src.skeleton())
	syntax, _ := parse(l.parses.Add(1), text, 0)
	facts := lang.Facts{Defs: findDefinitions(syntax, len(text)).defs}
	facts.Number()
	return parsed{syntax, newNameTable(src, facts.Defs)}
}

// imported returns the surface of a package, checking it if nobody has.
func (l *language) imported(ctx context.Context, r *handle) (*checked, error) {
	return l.packages.get(r.folder, r.key).load(ctx, func() (*checked, error) {
		return l.check(ctx, r, r.surface, nil, r.imports, nil)
	})
}

// findings are what a check of function bodies records, for a version of the language.
type findings struct {
	*types.Info
	errors    typeErrors
	goVersion string
}

// check type-checks a slice of a handle, but takes the files in whole as they are
// there. With no findings to fill, it looks at declarations only.
func (l *language) check(ctx context.Context, r *handle, s *slice, whole map[*source]parsed, imports map[string]*handle, found *findings) (*checked, error) {
	pkg := &checked{types: types.NewPackage(r.folder.id, r.pkg), files: map[int32]*nameTable{}}
	var files []*ast.File
	for i, src := range r.sources {
		p, ok := whole[src]
		if !ok && len(s.parts[i].decls) == 0 {
			continue
		} else if !ok {
			p = l.parsePart(src, s.parts[i])
		}
		p.syntax.Name.Name = r.pkg
		files, pkg.files[parseOf(p.syntax.FileStart)] = append(files, p.syntax), p.nameTable
	}
	imported := importer{}
	for _, file := range files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if imports[path] == nil || imported[path] != nil || path == "unsafe" {
				continue
			}
			var err error
			if imported[path], err = l.imported(ctx, imports[path]); err != nil {
				return nil, err
			}
			pkg.imports = append(pkg.imports, imported[path])
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pkg.sizes = limitSizes(files, imported)
	config := types.Config{IgnoreFuncBodies: found == nil, FakeImportC: true, Importer: imported, Error: func(error) {}}
	var info *types.Info
	if found != nil {
		info, config.Error, config.GoVersion = found.Info, found.errors.add, found.goVersion
	}
	files = stopWith(ctx, &config, files)
	return pkg, bug.Guard(func() error {
		fset := token.NewFileSet()
		fset.AddFile("", 1, math.MaxInt-2) // it only needs some file for each position
		// Errors go to the callback. Every name that could still be placed is kept.
		_ = types.NewChecker(&config, fset, pkg.types, info).Files(files)
		pkg.types.MarkComplete()
		return ctx.Err()
	})
}

// An importer has the packages that some files import, by path.
type importer map[string]*checked

func (i importer) Import(path string) (*types.Package, error) {
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case i[path] == nil:
		// With an error, the checker keeps the package and excuses its use.
		return types.NewPackage(path, guessName(path)), errors.ErrUnsupported
	}
	return i[path].types, nil
}
