package compact

import (
	"iter"
	"sort"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// The widths of the tags that share a number with something else.
const (
	opBits     = 7
	accessBits = 3
)

// Root is the node of the whole file: the first after the two words of no node.
const Root ID = 2

func (op Op) headWords() uint32 {
	if op.hasNumber() || op.hasText() {
		return 2
	}
	return 1
}

// An IR reads what [FactsBuilder.Close] wrote.
type IR struct {
	// Surface is a hash of all that another file can learn from this one. It holds
	// no offsets, so most edits inside a function leave it as it was.
	Surface uint64

	wide                                       bool
	words, text, sites, imports, checks, flows string
}

// Open returns the IR in encoded, in constant time.
func Open(encoded string) *IR {
	d := lang.NewDecoder(encoded)
	return &IR{
		Surface: uint64(d.Uint()) | uint64(d.Uint())<<32,
		wide:    d.Len() == 4,
		words:   d.Text(),
		text:    d.Text(),
		sites:   d.Text(),
		imports: d.Text(),
		checks:  d.Text(),
		flows:   d.Text(),
	}
}

func (s *IR) word(at ID) uint32 {
	if s.wide {
		w := s.words[4*at:][:4]
		return uint32(w[0]) | uint32(w[1])<<8 | uint32(w[2])<<16 | uint32(w[3])<<24
	}
	w := s.words[2*at:][:2]
	return uint32(w[0]) | uint32(w[1])<<8
}

// Op returns what sort of node id is.
func (s *IR) Op(id ID) Op { return Op(s.word(id) & (1<<opBits - 1)) }

// Len returns how many kids a node has.
func (s *IR) Len(id ID) int { return int(s.word(id) >> opBits) }

// Kid returns a node's kid at an index, or no node.
func (s *IR) Kid(id ID, index int) ID {
	if index >= s.Len(id) {
		return 0
	}
	return ID(s.word(id + ID(s.Op(id).headWords()) + ID(index)))
}

// Number returns the number of a node that has one.
func (s *IR) Number(id ID) int { return int(s.word(id + 1)) }

// Text returns a node's text, or "" if its op has none.
func (s *IR) Text(id ID) string {
	if !s.Op(id).hasText() {
		return ""
	}
	text := s.text[s.word(id+1):]
	return text[:strings.IndexByte(text, 0)]
}

// Lookup finds a name among the sorted [Entry] kids of table, and returns its binding.
func (s *IR) Lookup(table ID, name string) (binding ID, ok bool) {
	i, ok := sort.Find(s.Len(table), func(i int) int { return strings.Compare(name, s.Text(s.Kid(table, i))) })
	if !ok {
		return 0, false
	}
	return s.Kid(s.Kid(table, i), 0), true
}

// Sites yields the uses of names in source order.
func (s *IR) Sites() iter.Seq[Site] { return decodeSites(s.sites) }

// Imports yields the nodes of import statements in source order.
func (s *IR) Imports() iter.Seq[Site] { return decodeSites(s.imports) }

// Checks yields the places that are looked at only for problems, in source order.
func (s *IR) Checks() iter.Seq[Site] { return decodeSites(s.checks) }

// Flows yields what [Builder.Flows] had, in source order.
func (s *IR) Flows() iter.Seq[Site] { return decodeSites(s.flows) }

// Nodes yields every node.
func (s *IR) Nodes() iter.Seq[ID] {
	end := ID(len(s.words) / 2)
	if s.wide {
		end /= 2
	}
	return func(yield func(ID) bool) {
		for id := Root; id < end && yield(id); {
			id += ID(s.Op(id).headWords()) + ID(s.Len(id))
		}
	}
}

func decodeSites(encoded string) iter.Seq[Site] {
	return func(yield func(Site) bool) {
		var at uint32
		for d := lang.NewDecoder(encoded); d.More(); {
			head := d.Uint()
			at += head >> accessBits
			if !yield(Site{At: at, Node: ID(d.Uint()), Access: Access(head & (1<<accessBits - 1))}) {
				return
			}
		}
	}
}
