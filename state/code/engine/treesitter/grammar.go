// Package treesitter parses source with a tree-sitter grammar into an array that
// Go can walk without calling C.
//
// A language names the node kinds and fields that it cares about in a [NameTable],
// and gets them back as its own constants. One C call parses a file and flattens
// its tree. That call is bounded in time, memory and depth, so a walker may recurse freely.
//
// A [Grammar] and a [Tree] are immutable, and safe for concurrent use. Parses that need much
// memory take turns.
package treesitter

// #include "allocator.h"
// #include "flatten.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	_ "github.com/tree-sitter/go-tree-sitter" // links the C runtime
)

// The limits of one parse. Ordinary source needs about a tenth of the time allowed.
const (
	maxSize     = 16 << 20
	baseTime    = time.Second
	timePerByte = 2 * time.Microsecond
	// Once a parse holds baseMemory, it goes on only while it is on course to stay within
	// maxMemory. So one huge literal is given up early, and no call waits long for it.
	baseMemory = 32 << 20
	maxMemory  = 192 << 20
)

// A NameTable gives a language's own numbers to the names in its grammar.
type NameTable struct {
	// Nodes are the named nodes. Those left out are [Other].
	Nodes map[string]Kind
	// Tokens are keywords and punctuation. Those left out are [Dropped].
	Tokens map[string]Kind
	// Fields that are left out are 0.
	Fields map[string]Field
}

// A Grammar parses one language.
type Grammar struct {
	language *C.TSLanguage
	kinds    []Kind  // by symbol
	fields   []Field // by field id
}

// Load prepares the grammar at language, which a grammar module's Language
// function returns. It touches the grammar's tables, so call it on first need.
func Load(language unsafe.Pointer, table NameTable) *Grammar {
	l := (*C.TSLanguage)(language)
	g := &Grammar{
		language: l,
		kinds:    make([]Kind, C.ts_language_symbol_count(l)),
		fields:   make([]Field, C.ts_language_field_count(l)+1),
	}
	for symbol := range g.kinds {
		name := C.GoString(C.ts_language_symbol_name(l, C.uint16_t(symbol)))
		if C.ts_language_symbol_type(l, C.uint16_t(symbol)) != 0 {
			g.kinds[symbol] = table.Tokens[name]
		} else if kind, ok := table.Nodes[name]; ok {
			g.kinds[symbol] = kind
		} else {
			g.kinds[symbol] = Other
		}
	}
	for id := 1; id < len(g.fields); id++ {
		g.fields[id] = table.Fields[C.GoString(C.ts_language_field_name_for_id(l, C.uint16_t(id)))]
	}
	return g
}

// A Tree is the syntax of one file.
type Tree struct {
	Root Node
	// Broken reports a syntax error, the first of which is near offset BrokenAt.
	Broken   bool
	BrokenAt uint32
}

// Parse returns the tree of src, or says which limit src exceeds.
func (g *Grammar) Parse(src []byte) (Tree, error) {
	if len(src) > maxSize {
		return Tree{}, fmt.Errorf("larger than %d MB", maxSize>>20)
	}
	return g.parse(src, baseTime+timePerByte*time.Duration(len(src)))
}

func (g *Grammar) parse(src []byte, budget time.Duration) (Tree, error) {
	flat := C.flat_parse(g.language, (*C.uint8_t)(&g.kinds[0]), (*C.uint8_t)(&g.fields[0]),
		(*C.char)(unsafe.Pointer(unsafe.SliceData(src))), C.uint32_t(len(src)),
		C.flat_limits{cpu_ns: C.int64_t(budget), base_memory: baseMemory, max_memory: maxMemory})
	defer C.free(unsafe.Pointer(flat.nodes))
	switch flat.status {
	case C.FLAT_BAD_GRAMMAR:
		return Tree{}, errors.New("the grammar was built for another version of tree-sitter")
	case C.FLAT_TOO_SLOW:
		return Tree{}, fmt.Errorf("parsing took more than %v", budget.Round(time.Millisecond))
	case C.FLAT_TOO_BIG:
		return Tree{}, fmt.Errorf("at its density, parsing it would take over %d MB of memory", maxMemory>>20)
	case C.FLAT_TOO_DEEP:
		return Tree{}, fmt.Errorf("nested more than %d levels deep", C.MAX_DEPTH)
	case C.FLAT_NO_MEMORY:
		return Tree{}, errors.New("out of memory")
	}
	nodes := slices.Clone(unsafe.Slice((*entry)(unsafe.Pointer(flat.nodes)), flat.count))
	return Tree{Root: nodes, Broken: bool(flat.broken), BrokenAt: uint32(flat.broken_at)}, nil
}

// FreeOSMemory gives the system the memory that earlier parses have left for later ones.
func FreeOSMemory() { C.memory_trim() }
