package lang

import (
	"cmp"
	"slices"
)

// A Problem is a site that is wrong, may be wrong, or could not be judged. Those that a file
// has alone are in its [Facts], and the rest in its [Links].
//
// Users are told only of those that a checkout has and its base did not, so a blind spot
// in old code cancels out. One in new code does not, which is why each has a [Proof].
type Problem struct {
	At    uint32 // byte offset: of the name, if the problem is about one
	Kind  ProblemKind
	Proof Proof
	// Name is the name that the problem is about, as its definition spells it or would:
	// the callee, or the missing member. For a missing module it is the import as written.
	Name string
	// Message says what is wrong, in one line. It is how a problem is recognised in another
	// version of the file, so it has no line number. An unjudged site needs none.
	Message string
	// Cause is the id of the definition that the site disagrees with, if that is known: the
	// callee, or the member that is not implemented. For what is missing it is the id that
	// the definition would have, or the path of the file in which it was looked for.
	Cause string
}

// A ProblemKind is a sort of problem.
type ProblemKind uint8

// The kinds of problem.
const (
	Syntax        ProblemKind = iota
	Mistyped                  // any error of a type checker that is none of the others
	Missing                   // a name, member or import that does not exist
	Arguments                 // a call whose arguments or keywords do not fit
	Unimplemented             // a type that lacks an abstract or interface member
)

func (k ProblemKind) String() string {
	return [...]string{"syntax", "type", "missing", "arguments", "unimplemented"}[k]
}

// A Proof says how far a problem can be trusted.
type Proof uint8

// The degrees of proof.
const (
	// Proven holds whatever the resolver cannot see: dependencies, generated code, macros.
	Proven Proof = iota
	// Suspected is for something missing that may come from where the resolver cannot see.
	// It is reported only if the change removed that very definition: the base had Cause,
	// or this file's links to Name were exact there, and what they led to is gone.
	// Otherwise it counts as unjudged.
	Suspected
	// Doubtful is Suspected where a library may well supply the name, as to a class that
	// extends one of its own. Removing an override breaks nothing, so it is reported only if
	// the definition was renamed.
	Doubtful
	// Unjudged is no problem, but a site that may have one: a call with spread arguments, say.
	// It is only counted. A use that is unresolved or likely counts so without being listed.
	Unjudged
)

func (p Proof) String() string { return [...]string{"proven", "suspected", "doubtful", "unjudged"}[p] }

// SortProblems puts problems in the order of their file, and drops those that repeat.
func SortProblems(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Proof, b.Proof), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Cause, b.Cause))
	})
	return slices.Compact(problems)
}

// encodeProblems writes each distinct problem once, and then by its number.
func encodeProblems(e *Encoder, problems []Problem) {
	e.Len(len(problems))
	first := map[Problem]int{}
	for i, p := range problems {
		e.Uint(p.At)
		p.At = 0
		if earlier, seen := first[p]; seen {
			e.Len(earlier)
			continue
		}
		first[p] = i
		e.Len(i)
		e.Uint(uint32(p.Kind)<<2 | uint32(p.Proof))
		e.Text(p.Name)
		e.Text(p.Message)
		e.Text(p.Cause)
	}
}

func decodeProblems(d *Decoder) []Problem {
	n := d.Len()
	if n == 0 {
		return nil
	}
	problems := make([]Problem, n)
	for i := range problems {
		at, first := d.Uint(), d.Len()
		if first == i {
			packed := d.Uint()
			problems[i] = Problem{Kind: ProblemKind(packed >> 2), Proof: Proof(packed & 3), Name: d.Text(), Message: d.Text(), Cause: d.Text()}
		}
		problems[i] = problems[first]
		problems[i].At = at
	}
	return problems
}
