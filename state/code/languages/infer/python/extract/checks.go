package extract

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// This file records what only the search for problems needs.

// transparent are the decorators, in lower case, that leave parameters and members as they are declared.
const transparent = ` abstractmethod asynccontextmanager atomic cache classmethod contextmanager dataclass deprecated final lru_cache
overload override runtime_checkable staticmethod total_ordering unique `

// takes returns the node that describes a list of parameters.
func (w *walker) takes(list node) ir.ID {
	var items []string
	from := list.Start()
	slash := func(to uint32) { // it has no node
		for line := range strings.Lines(w.src[from:to]) {
			if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, "/") {
				items = append(items, arity.Unnamed)
			}
		}
	}
	for n := range list.Children() {
		slash(n.Start())
		from = n.End()
		switch text := w.text(n); {
		case strings.HasPrefix(text, "**"):
			items = append(items, arity.AnyKeyword)
		case n.Kind() == kStar:
			items = append(items, arity.KeywordsOnly)
		case strings.HasPrefix(text, "*"):
			items = append(items, arity.Rest)
		case n.Kind() == kDefaultParameter:
			items = append(items, text[:nameLength(text)]+arity.Optional)
		default:
			items = append(items, text[:nameLength(text)])
		}
	}
	slash(list.End())
	return w.Named(ir.Takes, string(arity.Takes(items...)))
}

// takesFields returns the parameters that a dataclass declares itself, or no node if its options change them.
func (w *walker) takesFields(class, whole node) ir.ID {
	header, body := w.src[whole.Start():class.Start()], class.Child(fBody)
	if strings.Contains(header, "init") || strings.Contains(header, "kw_only") {
		return 0
	}
	var items []string
	for statement := range body.Children() {
		if statement.Kind() != kAssignment {
			statement = statement.Nth(0)
		}
		name, declared, value := w.text(statement.Child(fLeft)), w.text(statement.Child(fType)), w.text(statement.Child(fRight))
		isField := strings.Contains(value, "field(")
		switch {
		case statement.Kind() != kAssignment || declared == "" || strings.Contains(declared, "ClassVar"):
		case nameLength(name) < len(name), isField && (strings.Contains(value, "init") || strings.Contains(value, "kw_only")):
			return 0
		case strings.HasSuffix(declared, "KW_ONLY"):
			items = append(items, arity.KeywordsOnly)
		case value == "" || isField && !strings.Contains(value, "default") && !strings.Contains(value, "**"):
			items = append(items, name)
		default:
			items = append(items, name+arity.Optional)
		}
	}
	return w.Named(ir.Takes, string(arity.Takes(append([]string{"self"}, items...)...)))
}

func (w *walker) describeClass(s *scope, d decoration) {
	if d.opaque {
		w.obscure(s.class)
	}
	if slices.Sort(s.abstract); len(s.abstract) > 0 {
		table := w.Table(slices.Compact(s.abstract), func(string) ir.ID { return 0 })
		w.Node(s.class).Kids[ir.ClassAbstract] = table
	}
}

// obscure records that a function or a class may have been replaced by something unlike it.
func (w *walker) obscure(code ir.ID) {
	switch d := w.Node(code); d.Op {
	case ir.Class:
		d.Kids[ir.ClassOpen] = w.none
	case ir.Static, ir.ClassMethod:
		w.obscure(d.Kids[0])
	case ir.Function:
		if last := len(d.Kids) - 1; w.Node(d.Kids[last]).Op == ir.Takes {
			d.Kids = d.Kids[:last]
		}
	}
}

// openness returns the module's [ir.FileOpen].
func (w *walker) openness() ir.ID {
	for _, word := range [...]string{"globals()", "locals()", "vars()", "sys.modules[", "exec(", "global_enum", "_convert_("} {
		if strings.Contains(w.src, word) {
			return w.none
		}
	}
	return 0
}

func (w *walker) checkCall(function, list node, callee ir.ID) {
	name := lastName(function)
	if d := w.Node(callee); name == nil || callee == 0 || d.Op == ir.Global && ir.IsBuiltin(d.Text) {
		return
	}
	var passed arity.Arguments
	for argument := range list.Children() {
		switch {
		case list.Kind() != kArguments: // a generator
			passed.Positional = 1
		case argument.Kind() == kKeyword:
			passed.Keywords = append(passed.Keywords, w.text(argument.Child(fName)))
		case strings.HasPrefix(w.text(argument), "*"):
			passed.Spread = true
		default:
			passed.Positional++
		}
	}
	w.Check(name.Start(), w.Named(ir.Passes, passed.String(), callee))
}

// excuse records the problems that some code is written to meet, given the text that names their classes.
func (w *walker) excuse(code node, classes string) {
	names := func(class string) bool { return strings.Contains(classes, class) }
	if slices.ContainsFunc([]string{"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}, names) {
		w.Excuse(code.Start(), code.End(), lang.Missing)
	}
	if names("TypeError") {
		w.Excuse(code.Start(), code.End(), lang.Arguments, lang.Unimplemented)
	}
}

func (w *walker) excuseTry(n node) {
	var classes string
	body := n.Child(fBody)
	for _, clause := range children(n, kExcept) {
		caught := w.src[clause.Start():max(clause.Start(), clause.Find(kBlock).Start())]
		// Catching everything is a habit, and says what is expected only around an import.
		if (strings.HasPrefix(caught, "except:") || strings.Contains(caught, " Exception")) && (body.Find(kImport) != nil || body.Find(kImportFrom) != nil) {
			caught = "ImportError"
		}
		classes += caught
	}
	w.excuse(body, classes)
}

// excuseWith is for pytest.raises, assertRaises and contextlib.suppress.
func (w *walker) excuseWith(n node) {
	if body := n.Find(kBlock); body != nil {
		w.excuse(body, w.src[n.Start():body.Start()])
	}
}

// excuseLines excuses those that a type checker or a linter is told to pass over.
func (w *walker) excuseLines() {
	at := 0
	for line := range strings.Lines(w.src) {
		_, comment, _ := strings.Cut(line, "# ")
		if comment = strings.TrimSpace(comment); strings.Contains(comment, ": ignore") || strings.Contains(comment, "F821") || comment == "noqa" {
			w.Excuse(uint32(at), uint32(at+len(line)-1))
		}
		at += len(line)
	}
}

// checkIndentation finds the errors of a block that the grammar lets pass.
func (w *walker) checkIndentation(block node) {
	if width, ok := w.indentation(block.Nth(0)); ok && block.Kind() == kBlock {
		w.checkAligned(block, width)
	}
}

// checkAligned checks that the statements of a block are indented by some width, and have their own blocks.
func (w *walker) checkAligned(block node, width int) {
	for statement := range block.Children() {
		if own, ok := w.indentation(statement); ok && own != width {
			w.misindented(statement.Start(), "the indentation fits no block")
		}
		switch statement.Kind() {
		case kFunction, kClass, kIf, kFor, kWhile, kWith, kTry:
			if statement.Find(kBlock) == nil {
				w.misindented(statement.Start(), "an indented block is missing")
			}
		}
	}
}

// indentation returns that of a statement, if it starts its line and blanks alone measure it.
func (w *walker) indentation(statement node) (width int, ok bool) {
	before := strings.TrimRight(w.src[:statement.Start()], " ")
	previous, ok := strings.CutSuffix(before, "\n")
	return int(statement.Start()) - len(before), ok && !strings.HasSuffix(strings.TrimSuffix(previous, "\r"), `\`)
}

func (w *walker) misindented(at uint32, fault string) {
	if w.Facts.Problem == "" {
		w.BrokenAt(at)
		malformed.Prove(w.Facts, []byte(w.src), func(uint32) string { return fault })
	}
}
