package golang

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// A linker turns what the checker recorded for a package into links.
type linker struct {
	pkg  *checked
	info *types.Info
	// packages are those met so far in a breadth-first search of the imports, and
	// unexplored those of them whose own imports have not been added.
	packages   map[*types.Package]*checked
	unexplored []*checked
	targets    map[types.Object]lang.Target
	// receivers has the encoded form of each.
	receivers map[receiver]string
}

func newLinker(pkg *checked, info *types.Info) *linker {
	return &linker{
		pkg: pkg, info: info, packages: map[*types.Package]*checked{pkg.types: pkg}, unexplored: []*checked{pkg},
		targets: map[types.Object]lang.Target{}, receivers: map[receiver]string{},
	}
}

// find returns the checked package with the given types, or nil. It searches no further
// than it must, since most of what a package imports indirectly is never named.
func (l *linker) find(wanted *types.Package) *checked {
	for l.packages[wanted] == nil && len(l.unexplored) > 0 {
		next := l.unexplored[0]
		l.unexplored = l.unexplored[1:]
		for _, imported := range next.imports {
			if l.packages[imported.types] == nil {
				l.packages[imported.types], l.unexplored = imported, append(l.unexplored, imported)
			}
		}
	}
	return l.packages[wanted]
}

// findPath returns the package that has a path among those imported, directly or not, or nil.
// An external test package has its folder's path too, and is chosen only if no other has.
func (l *linker) findPath(path string) (found *types.Package) {
	l.find(nil)
	for pkg := range l.packages {
		if pkg.Path() == path && (found == nil || strings.HasSuffix(found.Name(), "_test")) {
			found = pkg
		}
	}
	return found
}

func (l *linker) link(p *plan, file *ast.File, errs typeErrors) *lang.Links {
	v := &siteVisitor{linker: l, plan: p, sites: lang.Sites{}}
	for _, decl := range file.Decls {
		ast.Walk(v, decl)
	}
	links := &lang.Links{Uses: v.sites.Uses(), Inputs: p.inputs(), Private: l.summaries(p, file, v.structs)}
	if links.Checked = p.source.file.Facts.Problem == ""; links.Checked { // or else the rest follows from that
		links.Problems = v.review(file, errs)
	}
	return links
}

// target returns the definition that an object is, or false for one that has no id:
// a local, a built-in, or a field of a type with no name.
func (l *linker) target(obj types.Object) (lang.Target, bool) {
	member := obj.Parent() == nil
	if !member && (obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope()) {
		return lang.Target{}, false
	}
	t, ok := l.targets[obj]
	if !ok {
		t = l.describe(obj, member)
		l.targets[obj] = t
	}
	return t, !t.Unresolved()
}

func (l *linker) describe(obj types.Object, member bool) lang.Target {
	t := lang.Target{Name: obj.Name()}
	if obj.Pkg() == nil { // the one member in the universe
		t.Qualified = "error.Error"
		return t
	}
	var file *nameTable
	if pkg := l.find(obj.Pkg()); pkg != nil {
		file = pkg.files[parseOf(obj.Pos())]
	}
	if file != nil {
		t.Path, t.Qualified = file.path, file.qualified[offset(obj.Pos())]
	}
	if _, isMethod := obj.(*types.Func); t.Qualified == "" && member && isMethod {
		return lang.Target{Name: t.Name, Qualified: "interface." + t.Name}
	}
	if t.Qualified == "" && !member {
		t.Qualified = t.Name
	}
	if t.Qualified != "" && t.Path == "" {
		t.Qualified = obj.Pkg().Path() + "." + t.Qualified
	}
	return t
}

// A siteVisitor gathers the sites of one file.
type siteVisitor struct {
	*linker
	plan  *plan
	sites lang.Sites
	// called are the names of the calls that the walk is inside and has yet to reach.
	called []*ast.Ident
	// structs are those that embed several types, and so may have a new method set.
	structs []*ast.StructType
	// calls are those that name their callee, and unseen the names of missing packages' members.
	calls  []*ast.CallExpr
	unseen []*ast.Ident
}

func (v *siteVisitor) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.ImportSpec, *ast.BranchStmt, *ast.BasicLit:
		return nil
	case *ast.LabeledStmt:
		ast.Walk(v, node.Stmt)
		return nil
	case *ast.StructType:
		if len(embeddedNames(node)) > 1 {
			v.structs = append(v.structs, node)
		}
	case *ast.CallExpr:
		if name := calledName(node.Fun); name != nil {
			v.called, v.calls = append(v.called, name), append(v.calls, node)
		}
	case *ast.SelectorExpr:
		ast.Walk(v, node.X)
		v.name(node.Sel, node)
		return nil
	case *ast.Ident:
		v.name(node, nil)
		return nil
	}
	return v
}

func (v *siteVisitor) name(id *ast.Ident, selector *ast.SelectorExpr) {
	site := lang.Site{At: offset(id.Pos())}
	if last := len(v.called) - 1; last >= 0 && v.called[last] == id {
		site.Use, v.called = lang.Call, v.called[:last]
	}
	obj := v.info.Uses[id]
	if obj == nil {
		if _, declared := v.info.Defs[id]; !declared && id.Name != "_" {
			v.sites.Add(v.unknown(id, selector), site)
		}
		return
	}
	target, ok := v.target(obj)
	if !ok {
		return
	}
	switch obj := obj.(type) {
	case *types.Func:
		if site.Use != lang.Call {
			site.Use = lang.Value
		}
		target.Receiver = v.receiver(obj, v.info.Selections[selector])
	case *types.TypeName:
		site.Use = lang.Mention // a conversion runs no code
	}
	if unsafe := v.plan.imports["unsafe"]; obj.Pkg() == types.Unsafe && unsafe != nil && unsafe.folder.inTree() {
		if i := slices.IndexFunc(unsafe.surface.parts, func(p part) bool { return len(p.decls) > 0 }); i >= 0 {
			target.Path, target.Qualified = unsafe.sources[i].file.Path, target.Name
		}
	}
	v.sites.Add(target, site)
}

// unknown describes a name that the checker could not resolve. One that follows the
// name of a missing import is at least known not to be the checkout's, unless there
// is no go.mod to say what the checkout's import paths are.
func (v *siteVisitor) unknown(id *ast.Ident, selector *ast.SelectorExpr) lang.Target {
	target := lang.Target{Name: id.Name}
	if selector == nil {
		return target
	}
	x, _ := selector.X.(*ast.Ident)
	if name, ok := v.info.Uses[x].(*types.PkgName); ok {
		imported := name.Imported()
		if own := v.plan.pkg.folder.module.path(); imported.Path() == "C" || own != "" && v.find(imported) == nil && !within(imported.Path(), own) {
			target.Qualified, v.unseen = imported.Path()+"."+id.Name, append(v.unseen, id)
		}
	}
	return target
}

// receiver describes the interface that a method is selected from, or returns ""
// if the method is a concrete one.
func (l *linker) receiver(method *types.Func, selection *types.Selection) string {
	recv := method.Origin().Signature().Recv()
	if recv == nil || selection == nil {
		return ""
	}
	declaring, ok := recv.Type().Underlying().(*types.Interface)
	if !ok {
		return ""
	}
	// The interface may be a field, embedded at any depth.
	typ, index := selection.Recv(), selection.Index()
	for _, i := range index[:len(index)-1] {
		if pointer, ok := typ.Underlying().(*types.Pointer); ok {
			typ = pointer.Elem()
		}
		if fields, ok := typ.Underlying().(*types.Struct); ok {
			typ = fields.Field(i).Type()
		}
	}
	static, ok := typ.Underlying().(*types.Interface)
	if !ok {
		static = declaring
	}
	key := receiver{static: static, declaring: declaring}
	if parameter, ok := typ.(*types.TypeParam); ok {
		typ = parameter.Constraint()
	}
	if named, ok := types.Unalias(typ).(*types.Named); ok {
		key.foreign = named.Obj().Pkg() == nil || !strings.HasPrefix(named.Obj().Pkg().Path(), inCheckout)
	}
	if l.receivers[key] == "" {
		l.receivers[key] = key.encode()
	}
	return l.receivers[key]
}
