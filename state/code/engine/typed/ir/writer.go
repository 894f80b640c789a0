package ir

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

// A Writer builds the IR of one file. Each Begin is matched by a [Writer.End],
// and whatever is still open at the end of the file is ended there.
type Writer struct {
	compact.FactsBuilder
	Source  string
	Dialect string

	frames    []*frame
	locals    map[local][]ID // the innermost last
	shared    map[sharedKey]ID
	published table
	originals map[string]string // by the other names that the file gives them
	namespace string            // that of the file's first definition
}

// A frame is a declaration or a block that has begun.
type frame struct {
	node ID // zero for a block that has only locals
	// scope is where names are looked up, and prefix what qualifies definitions.
	scope  ID
	prefix string

	locals                      []local
	members                     table
	generics, inputs, wildcards []ID
	returns                     []ID
}

type local struct {
	name   string
	isType bool
}

type table map[string][]ID

type sharedKey struct {
	op       compact.Op
	text     string
	number   uint32
	children [2]ID
}

// NewWriter returns the writer of src, whose syntax is tree.
func NewWriter(dialect string, src []byte, tree treesitter.Tree) *Writer {
	w := &Writer{
		FactsBuilder: compact.NewFactsBuilder(src, len(tree.Root)/2), Source: string(src), Dialect: dialect,
		locals: map[local][]ID{}, shared: map[sharedKey]ID{}, published: table{}, originals: map[string]string{},
	}
	if tree.Broken {
		w.BrokenAt(tree.BrokenAt)
	}
	root := w.Named(Block, "", make([]ID, declChildren)...)
	w.frames = []*frame{{node: root, scope: root}}
	return w
}

// Finish returns the file's facts.
func (w *Writer) Finish() *lang.Facts {
	w.EndTo(1)
	published := w.table(w.published)
	root := w.End()
	w.Node(root).Text, w.Node(root).Kids[DeclPublished] = w.namespace, published
	return w.Close(root)
}

// A Word is a name in the source, and where it is.
type Word struct {
	Text string
	At   uint32
}

// Text returns the source of n.
func (w *Writer) Text(n treesitter.Node) string { return w.Source[n.Start():n.End()] }

// Word returns the name that n spells. It is empty if an IR or an id could not hold it.
func (w *Writer) Word(n treesitter.Node) Word {
	text := w.Text(n)
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
		return Word{}
	}
	return Word{text, n.Start()}
}

func (w *Writer) top() *frame { return w.frames[len(w.frames)-1] }

// innermost returns the nearest frame whose node has one of ops, or nil.
func (w *Writer) innermost(ops ...compact.Op) *frame {
	for _, f := range slices.Backward(w.frames) {
		if slices.Contains(ops, w.Node(f.node).Op) {
			return f
		}
	}
	return nil
}

func (w *Writer) push(node ID) *frame {
	f := &frame{node: node, scope: w.top().scope, prefix: w.top().prefix}
	w.frames = append(w.frames, f)
	return f
}

// BeginBlock begins a block. What is declared in it is known from there on.
func (w *Writer) BeginBlock() { w.push(0) }

// Depth returns how many things have begun and not ended, for [Writer.EndTo].
func (w *Writer) Depth() int { return len(w.frames) }

// EndTo ends all that has begun since Depth gave depth.
func (w *Writer) EndTo(depth int) {
	for len(w.frames) > depth {
		w.End()
	}
}

// End ends what began last, and returns its node.
func (w *Writer) End() ID {
	f := w.top()
	w.frames = w.frames[:len(w.frames)-1]
	for _, l := range f.locals {
		w.locals[l] = w.locals[l][:len(w.locals[l])-1]
	}
	switch {
	case f.node == 0:
	case w.Node(f.node).Op == Lambda:
		result := w.Primitive(Void)
		if len(f.returns) > 0 {
			result = w.Either(f.returns...)
		}
		w.Node(f.node).Kids = append([]ID{w.Node(f.node).Kids[0], result}, f.inputs...)
	default:
		if len(f.returns) > 0 && w.Node(f.node).Kids[DeclValue] == 0 {
			w.set(f.node, DeclValue, w.Either(f.returns...))
		}
		w.set(f.node, DeclInputs, w.list(f.inputs))
		w.set(f.node, DeclGenerics, w.list(f.generics))
		w.set(f.node, DeclMembers, w.table(f.members))
		w.set(f.node, DeclWildcards, w.list(f.wildcards))
	}
	return f.node
}

// set gives a node a child, and the room for it.
func (w *Writer) set(node ID, index int, child ID) {
	if d := w.Node(node); child != 0 {
		d.Kids = append(d.Kids, make([]ID, max(0, index+1-len(d.Kids)))...)
		d.Kids[index] = child
	}
}

func (w *Writer) list(children []ID) ID {
	if len(children) == 0 {
		return 0
	}
	return w.Add(List, children...)
}

func (w *Writer) table(t table) ID {
	if len(t) == 0 {
		return 0
	}
	return w.Table(slices.Sorted(maps.Keys(t)), func(name string) ID { return w.list(t[name]) })
}

// share returns the one node that is as key says, which is then evaluated once.
func (w *Writer) share(key sharedKey, children int) ID {
	n, ok := w.shared[key]
	if !ok {
		n = w.Named(key.op, key.text, key.children[:children]...)
		w.Node(n).Number, w.shared[key] = key.number, n
	}
	return n
}

func (w *Writer) bind(f *frame, l local, value ID) {
	w.MentionLocal(l.name)
	f.locals, w.locals[l] = append(f.locals, l), append(w.locals[l], value)
}

// Local declares a local variable, of a type or with a value, in the current block.
// Declaring it again narrows or shadows it.
func (w *Writer) Local(name string, value ID) { w.bind(w.top(), local{name, false}, value) }

// Refine gives a local variable one more value, which from here on fills the gaps in its type.
func (w *Writer) Refine(name string, value ID) {
	if before, ok := w.LocalNamed(name); ok {
		values := w.locals[local{name, false}]
		values[len(values)-1] = w.Either(before, value)
	}
}

// hides stands among the locals for a member that shadows one.
const hides = Bare

// LocalNamed returns the value of a local variable, if there is one.
func (w *Writer) LocalNamed(name string) (ID, bool) { return w.find(local{name, false}) }

func (w *Writer) find(l local) (ID, bool) {
	values := w.locals[l]
	if len(values) == 0 || values[len(values)-1] == hides {
		return 0, false
	}
	return values[len(values)-1], true
}

func (w *Writer) publish(key string, node ID) {
	w.Mention(key)
	w.published[key] = append(w.published[key], node)
}

// Join returns a full dotted name.
func Join(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}

// Split undoes [Join].
func Split(full string) (owner, name string) {
	dot := strings.LastIndexByte(full, '.')
	return full[:max(0, dot)], full[dot+1:]
}

// Last returns the last part of a dotted name.
func Last(full string) string { return full[strings.LastIndexByte(full, '.')+1:] }
