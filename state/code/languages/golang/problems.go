package golang

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/roost/roost/state/code/lang"
)

// A typeError is one of the checker's, with the notes that point to other places.
type typeError struct {
	types.Error
	notes []token.Pos
}

// typeErrors gathers the errors of one check.
type typeErrors []typeError

func (list *typeErrors) add(err error) {
	var e types.Error
	switch last := len(*list) - 1; {
	case !errors.As(err, &e):
	case strings.HasPrefix(e.Msg, "\t") && last >= 0:
		(*list)[last].notes = append((*list)[last].notes, e.Pos)
	default:
		*list = append(*list, typeError{Error: e})
	}
}

// A reviewer turns the checker's errors into the problems of one file. The checker sees neither
// a dependency that is not installed nor C, so it also has errors that the compiler would not.
type reviewer struct {
	*siteVisitor
	file     *ast.File
	problems []lang.Problem
	// counted are the calls whose number of arguments the checker has rejected.
	counted map[*ast.CallExpr]bool
	// qualifying remembers [reviewer.qualifiers].
	qualifying map[string]bool
}

// review returns the problems of a file that has no syntax error.
func (v *siteVisitor) review(file *ast.File, errs typeErrors) []lang.Problem {
	r := &reviewer{siteVisitor: v, file: file, counted: map[*ast.CallExpr]bool{}}
	for _, e := range errs {
		if at, ok := r.place(&e); ok {
			r.judge(at, e.Msg)
		}
	}
	r.reviewUnseen()
	for i := range r.problems {
		if problem := &r.problems[i]; problem.Proof == lang.Unjudged || v.plan.standIn || v.plan.foreign {
			problem.Proof, problem.Message = lang.Unjudged, ""
		}
	}
	return lang.SortProblems(r.problems)
}

func (r *reviewer) has(pos token.Pos) bool { return parseOf(pos) == parseOf(r.file.FileStart) }

// place returns where an error stands in the file, if it does. That must not depend on which
// other files were checked whole, so an error that spans files is placed and worded anew.
func (r *reviewer) place(e *typeError) (token.Pos, bool) {
	own := slices.DeleteFunc(append([]token.Pos{e.Pos}, e.notes...), func(pos token.Pos) bool { return !r.has(pos) })
	switch {
	case len(own) == 0:
		return 0, false
	case strings.Index(e.Msg, "invalid type") > 0 || strings.Index(e.Msg, "invalid operand") > 0:
		return 0, false // it follows from another, and the checker drops all such but a first
	case strings.HasPrefix(e.Msg, "could not import"):
		return 0, false // see [resolver.LayoutProblems]
	case e.Msg == checkpointError && slices.ContainsFunc(r.file.Decls, func(d ast.Decl) bool { return d.Pos() == e.Pos }):
		return 0, false
	case strings.HasPrefix(e.Msg, "initialization cycle"):
		return slices.Min(own), len(own) == 1+len(e.notes) // a skeleton has no bodies to close it
	case len(e.notes) > 0 && (strings.HasPrefix(e.Msg, "invalid recursive type") || strings.HasPrefix(e.Msg, "invalid cycle in declaration")):
		e.Msg = "invalid recursive declaration"
		return slices.Min(own), true
	case r.has(e.Pos):
		return e.Pos, true
	}
	// Of two declarations the checker blames the later, whose own build may lack this file.
	return own[0], isDuplicate(e.Msg) && r.isAbsentBeside(r.pkg.files[parseOf(e.Pos)])
}

func isDuplicate(message string) bool {
	return strings.Contains(message, " redeclared") || strings.Contains(message, " already declared") || strings.HasPrefix(message, "field and method with the same name")
}

// isAbsentBeside reports whether another file of the package is checked without this one.
func (r *reviewer) isAbsentBeside(other *nameTable) bool {
	own := r.plan.source
	return slices.ContainsFunc(r.plan.pkg.sources, func(src *source) bool {
		return other != nil && src.file.Path == other.path && (own.isTest() && !src.isTest() || !own.in(hostPlatform()) && src.in(hostPlatform()))
	})
}

var (
	// The checker writes positions, which mean nothing here, and quotes a package's path
	// if it has met another of the same name.
	writtenPosition = regexp.MustCompile(` \(declared at [\d:]+\)| at (?:line )?\d[\d:]*`)
	quotedPackage   = regexp.MustCompile(`"[^" ]+"\.`)
	lackedMethod    = regexp.MustCompile(`\((?:missing method|wrong type for method|method) ([\pL\pN_]+)`)
)

// maxMessage is how many characters of a message are kept. One may quote a whole literal.
const maxMessage = 400

func (r *reviewer) reword(message string) string {
	message = quotedPackage.ReplaceAllStringFunc(writtenPosition.ReplaceAllString(message, ""), func(quoted string) string {
		if pkg := r.findPath(quoted[1 : len(quoted)-2]); pkg != nil {
			return pkg.Name() + "."
		}
		return quoted
	})
	lines := strings.Split(message, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	message = strings.Join(lines, "; ")
	if runes := []rune(message); len(runes) > maxMessage {
		return string(runes[:maxMessage/2]) + "…" + string(runes[len(runes)-maxMessage/2:])
	}
	return message
}

// around returns the nodes around a position, innermost first.
func (r *reviewer) around(at token.Pos) []ast.Node {
	narrowed := *r.file // or each error would cost a pass over all the declarations
	if i := sort.Search(len(r.file.Decls), func(i int) bool { return r.file.Decls[i].Pos() > at }) - 1; i >= 0 {
		narrowed.Decls = r.file.Decls[i:min(i+2, len(r.file.Decls))]
	}
	path, _ := astutil.PathEnclosingInterval(&narrowed, at, at+1)
	return path
}

// judge adds the problem that an error is.
func (r *reviewer) judge(at token.Pos, message string) {
	around := r.around(at)
	p := lang.Problem{At: offset(at), Kind: lang.Mistyped, Message: r.reword(message)}
	name, _ := around[0].(*ast.Ident)
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(message, prefix) })
	}
	sure := true
	switch {
	case starts("not enough arguments in call", "too many arguments in call"):
		if call := rejectedCall(around, at, starts("too many")); call != nil {
			r.counted[call], p = true, r.callProblem(call, p.Message)
			sure = len(call.Args) != 1 || !strings.Contains(message, "have (unknown type)") || !r.mayBeSeveral(call.Args[0])
		}
		p.Kind = lang.Arguments
	case name != nil && (starts("undefined: ", "unknown field ") || strings.Contains(message, " undefined (")):
		sure = r.describeMissing(&p, name, around)
	case strings.HasSuffix(message, " and not used") && strings.Contains(message, " imported "):
		sure = r.isUnusedImport(around)
	case name != nil && strings.Contains(message, "declared and not used"):
		sure = !r.mayUse(around, name)
	case starts("missing type in composite literal"): // which an outer literal of an unseen type would give it
		sure = !slices.ContainsFunc(around, func(node ast.Node) bool {
			outer, ok := node.(*ast.CompositeLit)
			return ok && outer.Type != nil
		})
	case isDuplicate(message):
		sure = !r.plan.ignored && !r.plan.tagged // its tag may stand for a platform that is not known here
	case starts("missing return", "assignment mismatch", "not enough return values", "too many return values", "no new variables", "label ", "invalid recursive", "initialization cycle"):
	default:
		if method := lackedMethod.FindStringSubmatch(message); method != nil {
			p.Kind, p.Name = lang.Unimplemented, method[1]
		}
		sure = !r.mentionsOpaque(around)
	}
	if !sure {
		p.Proof = lang.Unjudged
	}
	r.problems = append(r.problems, p)
}

// rejectedCall returns the call of an error that stands within an argument too many, or at the closing parenthesis.
func rejectedCall(around []ast.Node, at token.Pos, inArgument bool) *ast.CallExpr {
	for _, node := range around {
		if call, ok := node.(*ast.CallExpr); ok && (call.Rparen == at || inArgument && call.Lparen < at) {
			return call
		}
	}
	return nil
}

// callProblem returns a problem with the arguments of a call. It stands at the callee, whose
// line says more than that of the closing parenthesis.
func (r *reviewer) callProblem(call *ast.CallExpr, message string) lang.Problem {
	p := lang.Problem{At: offset(call.Lparen), Kind: lang.Arguments, Message: message}
	if name := calledName(call.Fun); name != nil {
		p.At, p.Name = offset(name.Pos()), name.Name
		if obj := r.info.Uses[name]; obj != nil {
			if target, ok := r.target(obj); ok && target.Path != "" {
				p.Cause = target.ID()
			}
		}
	}
	return p
}

// describeMissing fills in the problem of a name that was not found, and reports whether it
// cannot come from where the checker did not see.
func (r *reviewer) describeMissing(p *lang.Problem, name *ast.Ident, around []ast.Node) bool {
	p.Kind, p.Name = lang.Missing, name.Name
	if r.plan.ignored || r.plan.tagged { // it may be built with other files, or more tags
		p.Proof = lang.Suspected
	}
	selector, _ := around[1].(*ast.SelectorExpr)
	if selector == nil || selector.Sel != name {
		if strings.HasPrefix(p.Message, "unknown field") {
			if r.plan.newLanguage { // a later language lets a literal name promoted fields
				p.Proof = lang.Suspected
			}
			return true
		}
		return !slices.ContainsFunc(r.file.Imports, func(spec *ast.ImportSpec) bool { return r.mayDeclare(spec, selector != nil) })
	}
	owner := r.info.Uses[lastName(selector.X)]
	if imported, ok := owner.(*types.PkgName); ok {
		dir, inTree := strings.CutPrefix(imported.Imported().Path(), inCheckout)
		if inTree {
			p.Cause = dir
		}
		first, _, _ := strings.Cut(dir, "/")
		return inTree || strings.Contains(first, ".") || !r.plan.oldStd
	}
	if owner != nil {
		p.Cause = r.homeOf(owner.Type())
	}
	if p.Cause == "" && r.plan.oldStd {
		p.Proof = lang.Suspected
	}
	if owner == nil {
		return !r.mentionsOpaque(around)
	}
	return !isOpaque(owner.Type(), map[types.Type]bool{})
}

// homeOf returns the path of the file that declares a type, or what it points to or returns.
func (r *reviewer) homeOf(typ types.Type) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Pointer:
		return r.homeOf(typ.Elem())
	case *types.Signature:
		if typ.Results().Len() > 0 {
			return r.homeOf(typ.Results().At(0).Type())
		}
	case *types.Named:
		target, _ := r.target(typ.Obj())
		return target.Path
	}
	return ""
}

// lastName returns the name that decides the type of x.f, f(a), (x) or x, or nil.
func lastName(expr ast.Expr) *ast.Ident {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		expr = call.Fun
	}
	return typeName(expr)
}
