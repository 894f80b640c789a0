package golang

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/roost/roost/state/code/lang"
)

// This file is about what the checker cannot see: packages that are not installed, and C.
// Their types are invalid to it, and it is silent on most code that has one.

func isInvalid(typ types.Type) bool {
	return typ == nil || types.Unalias(typ) == types.Typ[types.Invalid]
}

// isOpaque reports whether a type seems valid, though its methods, fields or underlying type
// are partly unknown, or whether it leads to such a type as its element or result.
func isOpaque(typ types.Type, seen map[types.Type]bool) bool {
	if typ == nil || seen[typ] {
		return false
	}
	seen[typ] = true
	unknown := func(part types.Type) bool { return isInvalid(part) || isOpaque(part, seen) }
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		return unknown(typ.Origin().Underlying()) || slices.ContainsFunc(slices.Collect(typ.TypeArgs().Types()), unknown)
	case *types.TypeParam:
		return unknown(typ.Constraint())
	case *types.Map:
		return unknown(typ.Key()) || unknown(typ.Elem())
	case interface{ Elem() types.Type }:
		return unknown(typ.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(typ.Fields()), func(f *types.Var) bool { return f.Embedded() && unknown(f.Type()) })
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(typ.EmbeddedTypes()), unknown)
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(typ.Terms()), func(t *types.Term) bool { return unknown(t.Type()) })
	case *types.Signature:
		return slices.ContainsFunc(slices.Collect(typ.TypeParams().TypeParams()), func(t *types.TypeParam) bool { return unknown(t) }) ||
			slices.ContainsFunc(slices.Collect(typ.Results().Variables()), func(v *types.Var) bool { return isOpaque(v.Type(), seen) })
	}
	return false
}

// mentionsOpaque reports whether the statement or declaration around an error names anything of an opaque type.
func (r *reviewer) mentionsOpaque(around []ast.Node) (found bool) {
	i := slices.IndexFunc(around, func(node ast.Node) bool {
		switch node.(type) {
		case ast.Stmt, ast.Spec, ast.Decl, *ast.Field, *ast.KeyValueExpr:
			return true
		}
		return false
	})
	if i < 0 {
		return false
	}
	seen := map[types.Type]bool{}
	ast.Inspect(around[i], func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			if obj := r.info.ObjectOf(name); obj != nil && isOpaque(obj.Type(), seen) {
				found = true
			}
		}
		_, nested := node.(*ast.BlockStmt)
		return !found && !nested
	})
	return found
}

// isUnseen reports whether an import is of a package that the checker has not got.
func (r *reviewer) isUnseen(spec *ast.ImportSpec) bool {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path != "unsafe" && r.plan.imports[path] == nil
}

// mayDeclare reports whether an unseen import may declare a name that was not found. Its own
// name is a guess, which is taken to be right once the file uses it.
func (r *reviewer) mayDeclare(spec *ast.ImportSpec, qualifier bool) bool {
	if !r.isUnseen(spec) || spec.Name != nil {
		return r.isUnseen(spec) && spec.Name.Name == "."
	}
	return qualifier && !r.qualifiers()[importedName(spec)]
}

func importedName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	path, _ := strconv.Unquote(spec.Path.Value)
	return guessName(path)
}

// qualifiers returns the names before a dot that are not known to be anything but a package.
// The empty name is among them if one of those is not known at all.
func (r *reviewer) qualifiers() map[string]bool {
	if r.qualifying == nil {
		r.qualifying = map[string]bool{}
		ast.Inspect(r.file, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if x, ok := selector.X.(*ast.Ident); ok {
					switch r.info.Uses[x].(type) {
					case nil:
						r.qualifying[x.Name], r.qualifying[""] = true, true
					case *types.PkgName:
						r.qualifying[x.Name] = true
					}
				}
			}
			return true
		})
	}
	return r.qualifying
}

// isUnusedImport reports whether an import that the checker calls unused is also not named in code that it skipped.
func (r *reviewer) isUnusedImport(around []ast.Node) bool {
	for _, node := range around {
		if spec, ok := node.(*ast.ImportSpec); ok {
			name := importedName(spec)
			if path, _ := strconv.Unquote(spec.Path.Value); spec.Name == nil && r.plan.imports[path] != nil {
				name = r.plan.imports[path].pkg
			}
			return !r.qualifiers()[name] && (name != "." || !slices.ContainsFunc(r.file.Imports, r.isUnseen))
		}
	}
	return false
}

// mayUse reports whether code that the checker skipped or gave up on may use a variable.
func (r *reviewer) mayUse(around []ast.Node, declared *ast.Ident) (found bool) {
	own := r.info.Defs[declared]
	assigned := map[ast.Expr]bool{}
	ast.Inspect(around[max(0, len(around)-2)], func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for _, left := range node.Lhs {
				assigned[left] = true
			}
		case *ast.IncDecStmt:
			assigned[node.X] = true
		case *ast.SelectorExpr:
			assigned[node.Sel] = true
		case *ast.Ident:
			if node.Name == declared.Name && node.Pos() > declared.Pos() && !assigned[node] {
				_, defined := r.info.Defs[node]
				found = found || !defined && (r.info.Uses[node] == nil || r.info.Uses[node] == own)
			}
		}
		return !found
	})
	return found
}

// reviewUnseen adds what the checker is silent on. Unused imports and the number of a call's
// arguments need no types, and the rest is marked as unjudged.
func (r *reviewer) reviewUnseen() {
	for _, spec := range r.file.Imports {
		if name := importedName(spec); r.isUnseen(spec) && name != "_" && name != "." && name != "C" && !r.qualifiers()[name] && !r.qualifiers()[""] {
			r.problems = append(r.problems, lang.Problem{At: offset(spec.Path.Pos()), Kind: lang.Mistyped, Message: spec.Path.Value + " imported and not used"})
		}
	}
	for _, call := range r.calls {
		if !r.counted[call] {
			r.reviewCall(call)
		}
	}
	for _, name := range r.unseen {
		r.problems = append(r.problems, lang.Problem{At: offset(name.Pos()), Kind: lang.Mistyped, Proof: lang.Unjudged})
	}
}

// reviewCall counts the arguments of a call of a function, which the checker does only if it knows all their types.
func (r *reviewer) reviewCall(call *ast.CallExpr) {
	callee, ok := r.info.Uses[calledName(call.Fun)].(*types.Func)
	if !ok {
		return
	}
	signature := callee.Signature()
	have, want := len(call.Args), signature.Params().Len()
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && r.info.Selections[selector] != nil && r.info.Selections[selector].Kind() == types.MethodExpr {
		want++
	}
	fits := have == want || signature.Variadic() && !call.Ellipsis.IsValid() && have >= want-1
	if !fits && (have != 1 || !r.mayBeSeveral(call.Args[0])) {
		words := map[bool]string{true: "not enough", false: "too many"}[have < want]
		message := fmt.Sprintf("%s arguments in call to %s; have %d; want %d", words, types.ExprString(call.Fun), have, want)
		r.problems = append(r.problems, r.callProblem(call, message))
		return
	}
	if slices.ContainsFunc(call.Args, r.isUnknown) || slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool { return isInvalid(v.Type()) }) {
		if p := r.callProblem(call, ""); p.Cause != "" {
			p.Proof = lang.Unjudged
			r.problems = append(r.problems, p)
		}
	}
}

// mayBeSeveral reports whether an argument is a call that is not known to have one result.
func (r *reviewer) mayBeSeveral(argument ast.Expr) bool {
	call, ok := ast.Unparen(argument).(*ast.CallExpr)
	if !ok {
		return false
	}
	callee, ok := r.info.Uses[calledName(call.Fun)].(*types.Func)
	return !ok || callee.Signature().Results().Len() != 1
}

// isUnknown reports whether an expression plainly has no type.
func (r *reviewer) isUnknown(expr ast.Expr) bool {
	name := lastName(expr)
	if name == nil {
		return false
	}
	switch obj := r.info.Uses[name].(type) {
	case nil:
		return true
	case *types.Var, *types.Const:
		return isInvalid(obj.Type())
	}
	return false
}
