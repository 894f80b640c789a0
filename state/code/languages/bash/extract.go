package bash

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

// The nodes of a script's IR. Each has only a text.
const (
	opCommand  = compact.FirstNamed + iota // its name
	opVariable                             // its name
	opSource                               // the path, as [walker.value] writes it
)

// Extract implements [lang.Language].
func (l language) Extract(src []byte) (*lang.Facts, error) {
	tree, text, err := l.parse(src)
	if err != nil {
		return nil, err
	}
	w := walker{FactsBuilder: compact.NewFactsBuilder(src, len(tree.Root)/4), src: text, values: map[string]string{}, defined: map[string]bool{}}
	if tree.Broken {
		w.BrokenAt(tree.BrokenAt)
		malformed.Prove(w.Facts, src, func(uint32) string { return malformed.Unclosed(l.grammar(), []byte(text), "fi", "done", "esac", "}") })
	}
	w.children(tree.Root)
	return w.Close(w.Add(compact.Table)), nil
}

// parse returns the tree of src, and the text that was parsed in its place.
func (l language) parse(src []byte) (treesitter.Tree, string, error) {
	text := withoutHeredocs(src)
	// The grammar ends no line at a carriage return, and a blank must not split "\" from it.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\\\r\n"), []byte(" \\\n")), []byte("\r"), []byte(" "))
	tree, err := l.grammar().Parse(text)
	return tree, string(text), err
}

// A walker extracts one file.
type walker struct {
	compact.FactsBuilder
	src string
	// prefix names the function being read, and locals are its own variables.
	prefix string
	locals map[string]bool
	// values are what each variable was last given, and defined has the top-level ones.
	values  map[string]string
	defined map[string]bool
	// comment is the run of whole-line comments that was read last.
	comment struct{ start, end uint32 }
}

func (w *walker) text(n node) string { return w.src[n.Start():n.End()] }

func (w *walker) children(n node) {
	for child := range n.Children() {
		w.walk(child)
	}
}

func (w *walker) walk(n node) {
	switch n.Kind() {
	case kComment:
		w.remark(n)
	case kFunction:
		w.function(n)
	case kAssignment:
		w.assignment(n, n)
	case kDeclaration:
		w.declaration(n)
	case kCommand:
		w.command(n)
	case kFor:
		delete(w.values, w.text(n.Child(fName)))
		w.children(n)
	case kVariable:
		if !w.locals[w.text(n)] {
			w.use(opVariable, n, lang.Mention)
		}
	default:
		w.children(n)
	}
}

func (w *walker) remark(n node) {
	before := strings.TrimRight(w.src[:n.Start()], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") || strings.HasPrefix(w.text(n), "#!") {
		return
	}
	w.comment.start, w.comment.end = w.withComment(n), n.End()
}

// withComment returns where n starts, with the comments directly above it.
func (w *walker) withComment(n node) uint32 {
	if before := strings.TrimRight(w.src[:n.Start()], " \t"); w.comment.end > 0 && len(before) == int(w.comment.end)+1 {
		return w.comment.start
	}
	return n.Start()
}

func (w *walker) define(whole, name node, kind lang.Kind) {
	if name != nil && utf8.ValidString(w.prefix+w.text(name)) {
		w.Define(w.prefix, lang.Def{Name: w.text(name), Start: w.withComment(whole), End: whole.End(), At: name.Start(), Kind: kind})
	}
}

// use records a site, if n is a name as it stands.
func (w *walker) use(op compact.Op, n node, use lang.Use) {
	if name := w.text(n); name != "" && utf8.ValidString(name) && !strings.ContainsAny(name, "\x00$\"'`/\\= ") {
		w.Use(name, n.Start(), w.Named(op, name), compact.Access(use))
	}
}

func (w *walker) function(n node) {
	name, prefix, locals := n.Child(fName), w.prefix, w.locals
	w.define(n, name, lang.Function)
	w.prefix, w.locals = prefix+w.text(name)+".", map[string]bool{}
	w.children(n)
	w.prefix, w.locals = prefix, locals
}

func (w *walker) declaration(n node) {
	text := w.text(n)
	local := w.locals != nil && !strings.HasPrefix(text, "export") && !strings.HasPrefix(text, "readonly") && !strings.Contains(text, " -g")
	for child := range n.Children() {
		switch {
		case child.Kind() == kAssignment:
			if local {
				w.locals[w.text(child.Child(fName))] = true
			}
			w.assignment(child, n)
		case child.Kind() == kVariable && strings.Contains(text, " -f"):
			w.use(opCommand, child, lang.Value)
		case child.Kind() == kVariable && local:
			w.locals[w.text(child)] = true
		default:
			w.walk(child)
		}
	}
}

// assignment reads one that is part of a statement. The first at the top level defines.
func (w *walker) assignment(n, statement node) {
	target := n.Child(fName)
	name := w.text(target)
	if target.Kind() == kVariable && w.locals == nil && !w.defined[name] {
		w.defined[name] = true
		w.define(statement, target, lang.Var)
	} else {
		w.walk(target)
	}
	w.walk(n.Child(fValue))
	w.values[name] = w.value(n.Child(fValue))
}

func (w *walker) command(n node) {
	name, args := n.Child(fName), arguments(n)
	w.use(opCommand, name, lang.Call)
	if len(args) > 0 {
		switch w.text(name) {
		case "source", ".":
			w.Imports = append(w.Imports, compact.Site{At: args[0].Start(), Node: w.Named(opSource, w.sourced(n, args[0]))})
		case "trap":
			w.use(opCommand, unquoted(args[0]), lang.Value)
		case "time", "eval", "coproc":
			w.use(opCommand, unquoted(args[0]), lang.Call)
		}
	}
	for child := range n.Children() {
		if child.Kind() == kAssignment { // it holds for this command only
			child = child.Child(fValue)
		}
		w.walk(child)
	}
}

func arguments(command node) (args []node) {
	for child := range command.Children() {
		if child.Field() == fArgument {
			args = append(args, child)
		}
	}
	return args
}

func unquoted(n node) node {
	if n.Kind() == kString && len(n) == 2 {
		return n.Nth(0)
	}
	return n
}

// sourced returns the path that a command sources. What the code leaves open, a
// directive to ShellCheck may say.
func (w *walker) sourced(command, argument node) string {
	value := w.value(argument)
	_, directive, _ := strings.Cut(w.src[w.withComment(command):command.Start()], "shellcheck source=")
	if words := strings.Fields(directive); strings.Contains(value, unknown) && len(words) > 0 && words[0] != "/dev/null" {
		return strings.Replace(literal(words[0]), "SCRIPTDIR", ownFolder, 1)
	}
	return value
}
