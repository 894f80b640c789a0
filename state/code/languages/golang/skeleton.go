package golang

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"strconv"
	"strings"
	"unicode"
)

// A declaration is one of a skeleton's: a function without its body, a type, a
// variable, or a group of constants.
type declaration struct {
	// names are those that need it, separated by spaces. A method is needed by its
	// receiver's type.
	names string
	text  string
}

// skeleton returns the part of a file that other files can depend on, and all of the
// file's imports. used has every name that stands before a dot in the file.
func skeleton(file *ast.File, src []byte, used map[string]bool) ([]declaration, []importSpec) {
	s := skeletonWriter{src: src, comments: file.Comments, qualifiers: map[string]bool{}}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			s.function(decl)
		case *ast.GenDecl:
			s.general(decl)
		}
	}

	unexplained := maps.Clone(s.qualifiers)
	for _, spec := range file.Imports {
		delete(unexplained, importName(spec))
	}
	var imports []importSpec
	for _, spec := range file.Imports {
		importPath, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			continue
		}
		name := importName(spec)
		found := importSpec{path: importPath, at: offset(spec.Path.Pos())}
		if spec.Name != nil {
			found.rename = name
		}
		// An import's name is known only to its package. A guess that never stands
		// before a dot was wrong, and that import may be any unexplained qualifier.
		if s.qualifiers[name] {
			found.inSkeleton, found.qualifier = true, name
		} else {
			found.inSkeleton = name == "." || spec.Name == nil && !used[name] && len(unexplained) > 0
		}
		imports = append(imports, found)
	}
	return s.decls, imports
}

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return guessName(strings.Trim(spec.Path.Value, "\"`"))
}

// guessName returns the name that a package at an import path most likely has.
func guessName(importPath string) string {
	name := path.Base(importPath)
	if _, err := strconv.Atoi(strings.TrimPrefix(name, "v")); err == nil && name != "v1" && strings.Contains(importPath, "/") {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if i := strings.IndexFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); i > 0 {
		name = name[:i]
	}
	return name
}

// A skeletonWriter copies declarations, leaving out what decides no type.
type skeletonWriter struct {
	src        []byte
	decls      []declaration
	out        []byte
	at         token.Pos           // how far the current declaration has been copied
	comments   []*ast.CommentGroup // those not yet passed
	qualifiers map[string]bool
}

func (s *skeletonWriter) function(decl *ast.FuncDecl) {
	name := decl.Name
	if name.Name == "_" || name.Name == "init" && decl.Recv == nil {
		return
	}
	s.begin("", decl)
	if decl.Recv.NumFields() > 0 {
		name = cmp.Or(typeName(decl.Recv.List[0].Type), name)
		ast.Walk(s, decl.Recv)
	}
	ast.Walk(s, decl.Type)
	s.end(decl.Type, name)
}

func (s *skeletonWriter) general(decl *ast.GenDecl) {
	if decl.Tok == token.CONST { // whole, since each may repeat the one before it
		s.begin("", decl)
		var names []*ast.Ident
		for _, spec := range decl.Specs {
			names = append(names, spec.(*ast.ValueSpec).Names...)
			ast.Walk(s, spec)
		}
		s.end(decl, names...)
		return
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names := []*ast.Ident{spec.Name}
			if target := typeName(spec.Type); target != nil && spec.Assign.IsValid() {
				names = append(names, target) // which may get methods through its alias
			}
			s.begin("type ", spec)
			ast.Walk(s, spec)
			s.end(spec, names...)
		case *ast.ValueSpec:
			var needed ast.Node = spec
			if spec.Type != nil {
				needed = spec.Type
			}
			s.begin("var ", spec)
			ast.Walk(s, needed)
			s.end(needed, spec.Names...)
		}
	}
}

func (s *skeletonWriter) begin(keyword string, first ast.Node) {
	s.out, s.at = append(s.out[:0], keyword...), first.Pos()
}

func (s *skeletonWriter) end(last ast.Node, names ...*ast.Ident) {
	s.copyTo(last.End())
	var list []string
	for _, name := range names {
		if name.Name != "_" {
			list = append(list, name.Name)
		}
	}
	if list != nil {
		s.decls = append(s.decls, declaration{strings.Join(list, " "), string(s.out)})
	}
}

func (s *skeletonWriter) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if x, ok := node.X.(*ast.Ident); ok {
			s.qualifiers[x.Name] = true
		}
	case *ast.FuncLit:
		ast.Walk(s, node.Type)
		s.omit(node.Body.Lbrace+1, node.Body.Rbrace)
		return nil
	case *ast.CompositeLit:
		// The elements of [...]T{} give it its length.
		if array, ok := node.Type.(*ast.ArrayType); ok {
			if _, ok := array.Len.(*ast.Ellipsis); ok {
				return s
			}
		}
		if node.Type != nil {
			ast.Walk(s, node.Type)
		}
		s.omit(node.Lbrace+1, node.Rbrace)
		return nil
	}
	return s
}

func (s *skeletonWriter) omit(from, to token.Pos) {
	s.copyTo(from)
	s.at = max(s.at, to)
}

// copyTo copies up to a position, without comments or the space before them.
func (s *skeletonWriter) copyTo(end token.Pos) {
	for ; len(s.comments) > 0 && s.comments[0].Pos() < end; s.comments = s.comments[1:] {
		for _, comment := range s.comments[0].List {
			if comment.Pos() < s.at {
				continue
			}
			s.copyRaw(comment.Pos())
			rest := s.src[offset(comment.Pos()):]
			// Not comment.End, which does not count carriage returns.
			if before, _, _ := bytes.Cut(rest, []byte("\n")); strings.HasPrefix(comment.Text, "//") {
				s.out, s.at = bytes.TrimRight(s.out, " \t\r\n"), s.at+token.Pos(len(before))
			} else if inner, _, _ := bytes.Cut(rest[2:], []byte("*/")); strings.Contains(comment.Text, "\n") {
				s.out, s.at = append(s.out, '\n'), s.at+token.Pos(len(inner)+4)
			} else {
				s.out, s.at = append(s.out, ' '), s.at+token.Pos(len(inner)+4)
			}
		}
	}
	s.copyRaw(end)
}

func (s *skeletonWriter) copyRaw(end token.Pos) {
	if end > s.at {
		size := uint32(len(s.src))
		s.out, s.at = append(s.out, s.src[min(offset(s.at), size):min(offset(end), size)]...), end
	}
}
