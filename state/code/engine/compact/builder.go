package compact

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A Draft is a node that is still being built. Until it is encoded, the Number of
// a definition is the offset of its name.
type Draft struct {
	Op     Op
	Number uint32
	Text   string
	Kids   []ID
}

// A Builder collects one file's nodes and sites.
type Builder struct {
	// Sites are the uses of names. Imports are the nodes of import statements.
	Sites, Imports []Site
	// Checks are the places that can have a problem and need no link, such as a call's arguments.
	Checks []Site
	// Flows are nodes that matter only to where functions go as values: assignments, calls with their
	// arguments, and calls of local variables. One at a definition's name says that it is handed on there.
	Flows []Site

	nodes []Draft
	kids  []ID // one allocation backs many nodes' Kids
}

// newBuilder returns a builder with room for about n nodes.
func newBuilder(n int) *Builder {
	return &Builder{nodes: make([]Draft, 1, n+1), kids: make([]ID, 0, n), Sites: make([]Site, 0, n/2)}
}

func (b *Builder) add(d Draft, kids []ID) ID {
	from := len(b.kids)
	b.kids = append(b.kids, kids...)
	d.Kids = slices.Clip(b.kids[from:])
	b.nodes = append(b.nodes, d)
	return ID(len(b.nodes) - 1)
}

// Add adds a node that has only kids.
func (b *Builder) Add(op Op, kids ...ID) ID { return b.add(Draft{Op: op}, kids) }

// Named adds a node with a text, which must hold no NUL.
func (b *Builder) Named(op Op, text string, kids ...ID) ID {
	return b.add(Draft{Op: op, Text: text}, kids)
}

// Numbered adds a node with a number.
func (b *Builder) Numbered(op Op, number uint32, kids ...ID) ID {
	return b.add(Draft{Op: op, Number: number}, kids)
}

// Union returns a node for any one of alternatives, which it may reorder.
func (b *Builder) Union(alternatives ...ID) ID {
	slices.Sort(alternatives)
	if alternatives = slices.Compact(alternatives); len(alternatives) == 1 {
		return alternatives[0]
	}
	return b.Add(Union, alternatives...)
}

// Node returns a node for reading or changing, valid until another is added.
func (b *Builder) Node(id ID) *Draft { return &b.nodes[id] }

// encode returns the IR of the file at root, whose finished definitions are
// defs. It keeps only the nodes that root or a site leads to.
func (b *Builder) encode(root ID, defs []lang.Def, broken bool) string {
	e := encoder{
		nodes:     b.nodes,
		positions: make([]uint32, len(b.nodes)),
		words:     append(make([]uint32, 0, 2*len(b.nodes)), 0, 0), // no node
		texts:     map[string]uint32{},
		defs:      make(map[uint32]uint32, len(defs)),
	}
	for i, d := range defs {
		e.defs[d.At] = uint32(i)
	}
	e.layOut(root)
	surface := e.surface(defs)
	if broken { // what it seems to lack may be in the part that was not read
		surface++
	}
	sites, imports, checks, flows := e.sites(b.Sites), e.sites(b.Imports), e.sites(b.Checks), e.sites(b.Flows)

	width := 2
	if slices.Max(e.words) > math.MaxUint16 {
		width = 4
	}
	var out lang.Encoder
	out.Uint(uint32(surface))
	out.Uint(uint32(surface >> 32))
	out.Len(width)
	out.Text(string(e.pack(width)))
	out.Text(string(e.text))
	out.Text(sites)
	out.Text(imports)
	out.Text(checks)
	out.Text(flows)
	return out.String()
}

// An encoder lays nodes out as words: the op with the count of kids, then the
// number or the offset of the text if the op has one, then the kids' positions.
type encoder struct {
	nodes     []Draft
	positions []uint32 // each node's position in words, or 0
	queue     []ID     // placed nodes whose kids are not
	words     []uint32
	text      []byte
	texts     map[string]uint32
	defs      map[uint32]uint32
}

// layOut writes a node and all that it leads to, and returns its position. It
// does not recurse, since a chain of assignments may be as long as the file.
func (e *encoder) layOut(id ID) uint32 {
	at := e.reserve(id)
	for i := 0; i < len(e.queue); i++ {
		d := &e.nodes[e.queue[i]]
		first := e.positions[e.queue[i]] + d.Op.headWords()
		for k, kid := range d.Kids {
			position := e.reserve(kid)
			e.words[first+uint32(k)] = position
		}
	}
	e.queue = e.queue[:0]
	return at
}

func (e *encoder) reserve(id ID) uint32 {
	// A union of one is that one. The bound ends a cycle of them.
	for hops := 0; hops < 4 && e.nodes[id].Op == Union && len(e.nodes[id].Kids) == 1; hops++ {
		id = e.nodes[id].Kids[0]
	}
	if id == 0 || e.positions[id] != 0 {
		return e.positions[id]
	}
	d := &e.nodes[id]
	e.positions[id] = uint32(len(e.words))
	e.queue = append(e.queue, id)
	e.words = append(e.words, uint32(d.Op)|uint32(len(d.Kids))<<opBits)
	switch {
	case d.Op.Defines():
		e.words = append(e.words, e.defs[d.Number])
	case d.Op.hasNumber():
		e.words = append(e.words, d.Number)
	case d.Op.hasText():
		e.words = append(e.words, e.intern(d.Text))
	}
	e.words = append(e.words, make([]uint32, len(d.Kids))...)
	return e.positions[id]
}

func (e *encoder) intern(text string) uint32 {
	at, ok := e.texts[text]
	if !ok {
		at = uint32(len(e.text))
		e.texts[text] = at
		e.text = append(append(e.text, text...), 0)
	}
	return at
}

// surface hashes what is placed so far, with the names of the definitions.
func (e *encoder) surface(defs []lang.Def) uint64 {
	data := append(e.pack(4), e.text...)
	for _, d := range defs {
		data = append(append(data, d.Qualified...), byte(d.Kind))
	}
	return xxh3.Hash(data)
}

func (e *encoder) pack(width int) []byte {
	data := make([]byte, 0, width*len(e.words))
	for _, w := range e.words {
		if width == 2 {
			data = binary.LittleEndian.AppendUint16(data, uint16(w))
		} else {
			data = binary.LittleEndian.AppendUint32(data, w)
		}
	}
	return data
}

func (e *encoder) sites(sites []Site) string {
	slices.SortStableFunc(sites, func(a, b Site) int { return int(a.At) - int(b.At) })
	var out lang.Encoder
	var last uint32
	for _, s := range sites {
		out.Uint((s.At-last)<<accessBits | uint32(s.Access))
		out.Uint(e.layOut(s.Node))
		last = s.At
	}
	return out.String()
}
