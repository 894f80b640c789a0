package golang

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A skeleton is the part of a file that other files can depend on.
type skeleton struct {
	// imports are those that decls may use, and not those that only bodies do.
	imports []skeletonImport
	// unexplained are the qualifiers in decls that no import seems to declare. Each is a
	// package-level name, or else a package whose name differs from its path.
	unexplained []string
	decls       []declaration
	// digest covers all of the above, so what is computed from a skeleton alone may be
	// cached under it. It is set by decodeSkeleton.
	digest lang.Hash
}

type skeletonImport struct {
	path   string
	rename string // empty if the import has no name of its own
}

// name returns the qualifier that the import most likely declares.
func (i skeletonImport) name() string {
	if i.rename != "" {
		return i.rename
	}
	return guessName(i.path)
}

// mayBeUsed reports whether some code can use the import, given whether it has the
// import's likely name as a qualifier, and whether it has one that is unexplained.
func (i skeletonImport) mayBeUsed(named, unexplained bool) bool {
	return named || i.rename == "." || i.rename == "" && unexplained
}

// A declaration is one of a skeleton's: a function without its body, a type, a
// variable, or a group of constants.
type declaration struct {
	// names are those that need it, separated by spaces. A method is needed by its
	// receiver's type.
	names string
	text  string
}

// skeletonOf returns a file's skeleton, and all of its imports.
func skeletonOf(file *ast.File, src []byte) (skeleton, []importSpec) {
	s := skeletonWriter{src: src, comments: file.Comments, qualifiers: map[string]bool{}}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			s.function(decl)
		case *ast.GenDecl:
			s.general(decl)
		}
	}

	found, unexplained := skeleton{decls: s.decls}, maps.Clone(s.qualifiers)
	var all []importSpec
	for _, spec := range file.Imports {
		if importPath, err := strconv.Unquote(spec.Path.Value); err == nil {
			imported := skeletonImport{path: importPath}
			if spec.Name != nil {
				imported.rename = spec.Name.Name
			}
			all, found.imports = append(all, importSpec{importPath, offset(spec.Path.Pos())}), append(found.imports, imported)
			delete(unexplained, imported.name())
		}
	}
	found.unexplained = slices.Sorted(maps.Keys(unexplained))
	found.imports = slices.DeleteFunc(found.imports, func(i skeletonImport) bool {
		return !i.mayBeUsed(s.qualifiers[i.name()], len(unexplained) > 0)
	})
	return found, all
}

func (s *skeleton) encode() string {
	var e lang.Encoder
	e.Len(len(s.imports))
	for _, imported := range s.imports {
		e.Text(imported.path)
		e.Text(imported.rename)
	}
	e.Text(strings.Join(s.unexplained, " "))
	e.Len(len(s.decls))
	for _, decl := range s.decls {
		e.Text(decl.names)
		e.Text(decl.text)
	}
	return e.String()
}

func decodeSkeleton(encoded string) skeleton {
	d := lang.NewDecoder(encoded)
	s := skeleton{digest: xxh3.HashString128(encoded), imports: make([]skeletonImport, d.Len())}
	for i := range s.imports {
		s.imports[i] = skeletonImport{d.Text(), d.Text()}
	}
	s.unexplained = strings.Fields(d.Text())
	s.decls = make([]declaration, d.Len())
	for i := range s.decls {
		s.decls[i] = declaration{d.Text(), d.Text()}
	}
	return s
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
