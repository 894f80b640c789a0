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
type automaton struct {
	program *syntax.Prog
	// search ends the work: once it is done, nothing more is found.
	search context.Context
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

func newAutomaton(search context.Context, program *syntax.Prog) *automaton {
	a := &automaton{program: program, search: search, visited: make([]bool, len(program.Inst))}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.next, a.threads = append(a.next[:0], make([]state, rowSize)...), append(a.threads[:0], threads{})
	a.wide, a.states = map[wideStep]state{}, map[string]state{}
	a.state(threads{last: endOfLine})
}

// index returns the offset of the end of the first match in text, or of the last
// byte before it on the same line, or -1. A line ends with LF or CRLF.
func (a *automaton) index(text []byte) int {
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
			return -1
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == '\r' && i+1 < len(text) && text[i+1] == '\n' {
			r, size = '\n', 2
		}
		if s = a.step(s, r); s == matched {
			return inMatch(text, i)
		}
		i += size
	}
	if len(text) > 0 && text[len(text)-1] != '\n' && a.step(s, '\n') == matched {
		return len(text) - 1
	}
	return -1
}

func inMatch(text []byte, end int) int {
	if end > 0 && text[end-1] != '\n' {
		return end - 1
	}
	return end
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
	if r < utf8.RuneSelf && r != '\r' && to != matched {
		a.next[from+state(r)] = to
	} else {
		a.wide[wideStep{from, r}] = to
	}
	return to
}

// advance runs the threads, and a new one from the program's start, over one rune.
func (a *automaton) advance(from threads, r rune) state {
	if r == '\n' {
		r = endOfLine
	}
	context := syntax.EmptyOpContext(from.last, r)
	clear(a.visited)
	to := threads{last: ' '}
	if syntax.IsWordChar(r) {
		to.last = 'a'
	}
	stack := append(slices.Clone(from.waiting), uint32(a.program.Start))
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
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
			if inst.MatchRune(r) {
				to.waiting = append(to.waiting, inst.Out)
			}
		}
	}
	if r == endOfLine {
		return lineStart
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
