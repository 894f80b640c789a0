package search

import (
	"context"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// An automaton finds the lines that match a regular expression with one table lookup
// per byte, where package regexp steps through every live instruction. It is a
// deterministic automaton over the same compiled program, whose states are made when
// first reached. It is for one goroutine.
//
// A match may cross lines, and ^ and $ hold at each. LF and CRLF are both one \n.
type automaton struct {
	program *syntax.Prog
	// search ends the work: once it is done, nothing more is found.
	search context.Context
	// pauses makes run stop at the first line break that no match is crossing.
	pauses bool
	// next has a row for each state, with the state that each byte leads to. A zero
	// sends that byte down the slow path: it is new, ends a match, or needs context.
	next    []state
	wide    map[wideStep]state // the same for runes outside ASCII
	threads []threads          // by state
	states  map[string]state
	visited []bool
}

// A state is the offset of its row in the table.
type state int32

type wideStep struct {
	from state
	by   rune
}

// threads are the instructions that wait for the next rune, and a rune of the same
// kind as the last, which decides ^ and \b.
type threads struct {
	waiting []uint32
	last    rune
}

const (
	rowSize   = 256
	lineStart = state(rowSize)
	matched   = state(-1)
	// Past maxStates the table starts again, which bounds its memory.
	maxStates = 4096
	endOfLine = rune(-1)
)

func newAutomaton(search context.Context, program *syntax.Prog, pauses bool) *automaton {
	a := &automaton{program: program, search: search, pauses: pauses, visited: make([]bool, len(program.Inst))}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.next, a.threads = append(a.next[:0], make([]state, rowSize)...), append(a.threads[:0], threads{})
	a.wide, a.states = map[wideStep]state{}, map[string]state{}
	a.state(threads{last: endOfLine})
}

// run returns the offset at which the first match in text ends, or else how far it got.
func (a *automaton) run(text []byte) (end int, found bool) {
	s := lineStart
	for i := 0; i < len(text); {
		for next := a.next; i < len(text); i++ {
			to := next[s+state(text[i])]
			if to == 0 {
				break
			}
			s = to
		}
		if i == len(text) {
			break
		}
		if a.search.Err() != nil { // one slow step may run thousands of instructions
			return len(text), false
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == '\r' && i+1 < len(text) && text[i+1] == '\n' {
			r, size = '\n', 2
		}
		if s = a.step(s, r); s == matched {
			return i, true
		}
		if i += size; a.pauses && s == lineStart {
			return i, false
		}
	}
	if s == lineStart || a.step(s, '\n') != matched {
		return len(text), false
	}
	// A final line break does not start an empty line.
	return len(text), text[len(text)-1] != '\n' || a.step(lineStart, '\n') != matched
}

func (a *automaton) step(from state, r rune) state {
	if r < utf8.RuneSelf && a.next[from+state(r)] != 0 {
		return a.next[from+state(r)]
	}
	if to, ok := a.wide[wideStep{from, r}]; ok {
		return to
	}
	if len(a.threads) >= maxStates || len(a.wide) >= maxStates*rowSize/8 {
		current := a.threads[from/rowSize]
		a.reset()
		from = a.state(current)
	}
	to := a.advance(a.threads[from/rowSize], r)
	if r < utf8.RuneSelf && r != '\r' && to != matched && (to != lineStart || !a.pauses) {
		a.next[from+state(r)] = to
	} else {
		a.wide[wideStep{from, r}] = to
	}
	return to
}

// advance runs the threads, and a new one from the program's start, over one rune.
func (a *automaton) advance(from threads, r rune) state {
	to := threads{last: ' '}
	if r == '\n' {
		to.last = endOfLine
	} else if syntax.IsWordChar(r) {
		to.last = 'a'
	}
	context := syntax.EmptyOpContext(from.last, to.last)
	clear(a.visited)
	stack, isNew := append([]uint32{uint32(a.program.Start)}, from.waiting...), false
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		isNew = isNew || len(stack) == 1
		if stack = stack[:len(stack)-1]; a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			// A match starts with a line break only if it spells one out. Otherwise \s+$
			// would find every line above an empty one.
			if inst.MatchRune(r) && (r != '\n' || !isNew || inst.Op == syntax.InstRune1) {
				to.waiting = append(to.waiting, inst.Out)
			}
		}
	}
	slices.Sort(to.waiting)
	to.waiting = slices.Compact(to.waiting)
	return a.state(to)
}

func (a *automaton) state(t threads) state {
	key := []byte{byte(t.last)}
	for _, pc := range t.waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	s, ok := a.states[string(key)]
	if !ok {
		s = state(len(a.next))
		a.states[string(key)] = s
		a.next, a.threads = append(a.next, make([]state, rowSize)...), append(a.threads, t)
	}
	return s
}
