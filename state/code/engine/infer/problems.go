package infer

import (
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// A Report gathers the problems of one file, so that every language words them alike.
// It belongs to one goroutine.
type Report struct {
	// At is the offset of what is being judged.
	At       uint32
	problems []lang.Problem
}

// Add records a problem at the current offset.
func (r *Report) Add(kind lang.ProblemKind, proof lang.Proof, name, cause, message string) {
	r.problems = append(r.problems, lang.Problem{At: r.At, Kind: kind, Proof: proof, Name: name, Message: message, Cause: cause})
}

// Undefined records a bare name that means nothing. A path says that the file there would
// have to declare or import it, even if it is a library's.
func (r *Report) Undefined(proof lang.Proof, name, path string) {
	r.Add(lang.Missing, proof, name, path, name+" is not defined")
}

// NoModule records an import, as it is written, that leads nowhere.
func (r *Report) NoModule(written string) {
	r.Add(lang.Missing, lang.Suspected, written, "", "module "+written+" does not exist")
}

// NoMember records a name that a type lacks, or with no Def a file.
func (r *Report) NoMember(proof lang.Proof, owner lang.Symbol, name string) {
	if owner.Def == nil {
		r.Add(lang.Missing, proof, name, lang.ID(owner.File.Path, name), owner.File.Path+" has no "+name)
	} else {
		r.Add(lang.Missing, proof, name, owner.ID()+"."+name, owner.Def.Name+" has no member "+name)
	}
}

// Misfit records a call that a function cannot take, for a reason that follows its name.
func (r *Report) Misfit(proof lang.Proof, name string, callee lang.Symbol, reason string) {
	r.Add(lang.Arguments, proof, name, idOf(callee), name+" "+reason)
}

// Unjudged records a call whose arguments cannot be compared with its function's parameters.
func (r *Report) Unjudged(name string, callee lang.Symbol) {
	r.Add(lang.Arguments, lang.Unjudged, name, idOf(callee), "")
}

// Lacks records that something, called subject, does not implement a member.
func (r *Report) Lacks(subject, name string, member lang.Symbol) {
	full := name
	if member.Def != nil {
		full, _, _ = strings.Cut(member.Def.Qualified, "~")
	}
	r.Add(lang.Unimplemented, lang.Proven, name, idOf(member), subject+" does not implement "+full)
}

func idOf(s lang.Symbol) string {
	if s.Def == nil {
		return ""
	}
	return s.ID()
}

// Problems returns all that were recorded, as [lang.Links] has them.
func (r *Report) Problems() []lang.Problem { return lang.SortProblems(r.problems) }
