package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// packageSizes are the sizes of a package's top-level names. They are all filled in before
// the package is checked, and only read afterwards.
type packageSizes struct {
	nested, spelled map[string]size
	// doubling has the fields and methods, also those of imports, whose type repeats a type
	// parameter of their receiver, with the most times that one does.
	doubling map[string]int
	// declarations is nil once the sizes are known.
	declarations map[string]topLevel
}

// A topLevel is the declaration of a package-level name.
type topLevel struct {
	file  *fileImports
	names []*ast.Ident // none for a method
	node  ast.Node     // an *ast.TypeSpec, *ast.ValueSpec or *ast.FuncDecl
}

// fileImports are the sizes of the packages that a file imports.
type fileImports struct {
	named  map[string]*packageSizes
	dotted []*packageSizes
}

// limitSizes changes files wherever checking them could take exponential time, and returns
// the sizes of what they declare. What it does to a declaration depends only on the
// declarations that this one mentions, which every slice with it has too.
func limitSizes(files []*ast.File, imported importer) *packageSizes {
	p := &packageSizes{nested: map[string]size{}, spelled: map[string]size{}, doubling: map[string]int{}, declarations: map[string]topLevel{}}
	for _, pkg := range imported {
		for name, times := range pkg.sizes.doubling {
			p.doubling[name] = max(p.doubling[name], times)
		}
	}
	var all []topLevel
	var embeddings []embedding
	declare := func(d topLevel) {
		all = append(all, d)
		for _, name := range d.names {
			if _, taken := p.declarations[name.Name]; !taken { // the checker too keeps the first
				p.declarations[name.Name] = d
			}
		}
	}
	for _, file := range files {
		imports := importsOf(file, imported)
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv.NumFields() == 0 {
					declare(topLevel{imports, []*ast.Ident{decl.Name}, decl})
				} else {
					declare(topLevel{imports, nil, decl})
					p.noteDoubling(decl.Name, decl.Type.Results, typeArguments(decl.Recv.List[0].Type))
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					switch spec := spec.(type) {
					case *ast.ValueSpec:
						declare(topLevel{imports, spec.Names, spec})
					case *ast.TypeSpec:
						declare(topLevel{imports, []*ast.Ident{spec.Name}, spec})
						p.noteDoublingFields(spec)
						embeddings = append(embeddings, embeddingsOf(spec)...)
					}
				}
			}
		}
	}
	limitEmbeddings(embeddings)
	for _, d := range all {
		p.measure(d)
	}
	// Most names are leaves, which a lookup assumes of one that it does not find.
	p.declarations, p.nested, p.spelled = nil, withoutLeaves(p.nested), withoutLeaves(p.spelled)
	for _, d := range all {
		if decl, ok := d.node.(*ast.FuncDecl); ok && decl.Body != nil {
			ast.Walk(p.spelledIn(d), decl.Body)
		}
	}
	return p
}

func withoutLeaves(sizes map[string]size) map[string]size {
	kept := map[string]size{}
	for name, s := range sizes {
		if s != leaf {
			kept[name] = s
		}
	}
	return kept
}

func importsOf(file *ast.File, imported importer) *fileImports {
	imports := &fileImports{named: map[string]*packageSizes{}}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		switch pkg := imported[path]; {
		case pkg == nil:
		case spec.Name == nil:
			imports.named[pkg.types.Name()] = pkg.sizes
		case spec.Name.Name == ".":
			imports.dotted = append(imports.dotted, pkg.sizes)
		default:
			imports.named[spec.Name.Name] = pkg.sizes
		}
	}
	return imports
}

// measure limits all of a declaration but its body, and keeps the sizes of its names.
func (p *packageSizes) measure(d topLevel) {
	spec, isType := d.node.(*ast.TypeSpec)
	first := slices.ContainsFunc(d.names, func(name *ast.Ident) bool { return p.declarations[name.Name].node == d.node })
	if isType {
		if nested := p.nestedIn(d); first {
			nested.lookup(spec.Name.Name)
		} else {
			nested.declaration(spec)
		}
	}
	spelled := p.spelledIn(d)
	for _, name := range d.names {
		spelled.lookup(name.Name)
	}
	// A lookup reaches no method, no second declaration of a name, and no defined type's inside.
	if !first || isType && !spec.Assign.IsValid() {
		spelled.declaration(d.node)
	}
}

func (p *packageSizes) noteDoublingFields(spec *ast.TypeSpec) {
	if spec.TypeParams == nil {
		return
	}
	ast.Inspect(spec.Type, func(node ast.Node) bool {
		field, ok := node.(*ast.Field)
		if ok {
			for _, name := range field.Names {
				p.noteDoubling(name, &ast.FieldList{List: []*ast.Field{field}}, parameterNames(spec.TypeParams))
			}
		}
		return !ok
	})
}

// noteDoubling records a member if one of its types repeats a type parameter.
func (p *packageSizes) noteDoubling(member *ast.Ident, types *ast.FieldList, parameters []string) {
	if types == nil || len(parameters) == 0 {
		return
	}
	for _, field := range types.List {
		uses := map[string]int{}
		ast.Inspect(field.Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && slices.Contains(parameters, name.Name) {
				if uses[name.Name]++; uses[name.Name] > max(1, p.doubling[member.Name]) {
					p.doubling[member.Name] = uses[name.Name]
				}
			}
			return true
		})
	}
}

// pointerTo returns *typ, through which fields and methods are found as they are through typ.
func pointerTo(typ ast.Expr) ast.Expr { return &ast.StarExpr{Star: typ.Pos(), X: typ} }

// invalidType returns an expression in which the checker resolves the names of typ, but
// which has no type. Uses of its members are then reported as unresolved.
func invalidType(typ ast.Expr) ast.Expr {
	return &ast.ArrayType{Lbrack: typ.Pos(), Len: &ast.BadExpr{From: typ.Pos(), To: typ.Pos()}, Elt: typ}
}

// invalidValue is invalidType for a value.
func invalidValue(value ast.Expr) ast.Expr {
	return &ast.BinaryExpr{X: value, OpPos: value.Pos(), Op: token.ADD, Y: &ast.BadExpr{From: value.Pos(), To: value.Pos()}}
}
