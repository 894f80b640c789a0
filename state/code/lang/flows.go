package lang

import "strings"

// Flowing is implemented by the resolver of a language whose functions are values. It says what
// each file does with them, and the graph joins the files when it is asked who calls one. Flows
// are no part of [Links], so they cost nothing until then, and no edit can leave them stale.
type Flowing interface {
	// Flows returns how functions move through f.
	Flows(f *File) *Flows
	// HeldCalls returns the calls within s, or within its file if it has no Def, of what a slot holds.
	HeldCalls(s Symbol) []HeldCall
	// HandedOn reports whether a function is a value where it is defined, as a decorated one is.
	HandedOn(s Symbol) bool
}

// A Slot is something that may hold functions.
type Slot struct {
	File *File
	// Def is the definition by which other files reach the slot. A local one has none.
	Def *Def
	// Node tells apart the slots that share a file and a Def.
	Node uint32
	// Position is that of a parameter, among the arguments of a call.
	Position int
	Role     SlotRole
}

// A SlotRole is a sort of slot.
type SlotRole uint8

// The roles.
const (
	VariableSlot  SlotRole = iota // a variable or a field
	FunctionSlot                  // a function, which holds itself, and its results under [ResultKey]
	ParameterSlot                 // one of a function's parameters
)

// Parameter returns a parameter of the function in s.
func (s Slot) Parameter(position int) Slot {
	s.Role, s.Position = ParameterSlot, position
	return s
}

// Function returns the function whose parameter s is.
func (s Slot) Function() Slot {
	s.Role, s.Position = FunctionSlot, 0
	return s
}

// A Place is a slot, or a part of what it holds.
type Place struct {
	Slot
	Path Path
	// Call, if set, identifies the call that passes the parameter or takes the result.
	// What one call passes to a function comes out of that call alone.
	Call uint32
	// Argument, if set, makes it a parameter of whatever function is there. It counts from 1.
	Argument int
}

// IsFunction reports whether the place is a function itself.
func (p Place) IsFunction() bool { return p.Role == FunctionSlot && p.Path == "" }

// A Flow says that what is in one place is also in another.
type Flow struct{ From, To Place }

// A HeldCall is a call of whatever function is in a place.
type HeldCall struct {
	At     uint32
	Callee Place
}

// Flows are those of one file, by the slots at either end, and its calls by their callees' slots.
type Flows struct {
	From, To map[Slot][]Flow
	Calls    map[Slot][]HeldCall
}

// A Path leads into a value by a series of keys, each ended by a NUL. A key is a position,
// a string after a quote, a member's name after a dot, or one of those below.
type Path string

// The keys that the source does not spell.
const (
	AnyKey    = "*"  // one that is computed
	ResultKey = "()" // what a call of the value gives
)

// maxKeys bounds a path, and so ends the search through a value that contains itself.
const maxKeys = 4

// PathOf returns the path of one key.
func PathOf(key string) Path { return Path(key + "\x00") }

// First returns the key that p starts with, or "".
func (p Path) First() string {
	key, _, _ := strings.Cut(string(p), "\x00")
	return key
}

// Join returns p and then q, unless that is too long.
func (p Path) Join(q Path) (Path, bool) {
	return p + q, strings.Count(string(p), "\x00")+strings.Count(string(q), "\x00") <= maxKeys
}

// Meet follows the path by which something is read along that by which something was stored. If
// they may be the same as far as both go, it returns what is left of each.
func Meet(read, stored Path) (unread, deeper Path, ok bool) {
	for read != "" && stored != "" {
		r, s := read.First(), stored.First()
		// A method that is read by name is seldom what was stored under a computed key.
		if r != s && (r != AnyKey || s == ResultKey) && (s != AnyKey || r == ResultKey || r[0] == '.') {
			return "", "", false
		}
		read, stored = read[len(r)+1:], stored[len(s)+1:]
	}
	return read, stored, true
}
