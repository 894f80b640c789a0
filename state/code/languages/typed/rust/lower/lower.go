// Package lower writes the syntax of a Rust file as [ir] nodes.
//
// A reference is the type that it refers to. Fields have a dot before their names, those of
// a variant its name before that, and macros a "!" after, since each sort is looked up
// apart from functions. Arrays, tuples and the like are types of the prelude.
//
// It keeps no state between files.
package lower

import (
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

type id = ir.ID

// The types of the prelude that syntax stands for.
const (
	sliceType    = "std.slice.Slice"
	tupleType    = "std.tuple.Tuple"
	iteratorType = "std.iter.Adapter"
	futureType   = "std.future.Future"
	vectorType   = "std.vec.Vec"
	stringType   = "std.string.String"
)

// A lowerer lowers one file.
type lowerer struct {
	*ir.Writer
	grammar *treesitter.Grammar
	prelude bool
	// budget is how many more bytes of macros' arguments may be parsed, and failures how
	// many such parses have failed.
	budget, failures int

	// inline are the modules that have begun in this file.
	inline []inlineModule
	owner  owner
	// hole is what a type that is written "_" stands for.
	hole id
	// inParameters says that "impl Trait" declares a type parameter.
	inParameters bool
	// inRule says that the code is a macro's, which defines nothing until it is expanded.
	inRule bool
	// inMacro says that the arguments of a macro are being lowered.
	inMacro bool
}

// An owner is the trait or the impl whose items are being lowered.
type owner struct {
	node id
	// flags are those of its functions.
	flags      ir.Flags
	associated map[string]id
}

// File lowers the tree of a file, which grammar has parsed. The modules of the prelude are namespaces.
func File(w *ir.Writer, grammar *treesitter.Grammar, root node, prelude bool) {
	l := &lowerer{Writer: w, grammar: grammar, prelude: prelude, budget: 8*len(w.Source) + 1<<12}
	l.statements(root)
}

// word returns the name that n spells, without the mark of a raw identifier.
func (l *lowerer) word(n node) ir.Word {
	word := l.Word(n)
	if name, raw := strings.CutPrefix(word.Text, "r#"); raw {
		return ir.Word{Text: name, At: word.At + 2}
	}
	return word
}

// lastName returns the node that a path, a type or a callee ends with.
func lastName(n node) node {
	for {
		switch n.Kind() {
		case kGeneric:
			n = n.Nth(0)
		case kScoped, kAccess:
			return n.Child(fName)
		case kPointer, kSliceType:
			n = n.Child(fType)
		case kDynamic:
			n = n.Child(fTrait)
		case kBounded:
			n = n.Nth(0)
		case kName, kPrimitive, kSelf:
			return n
		default:
			return nil
		}
	}
}
