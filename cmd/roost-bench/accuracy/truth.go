package accuracy

import (
	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/sample"
)

// A label is what the oracle says of a line, for one definition. Where a line or a
// caller has several, the last in this order holds.
type label int

const (
	// unrelated does not use the definition, so an edge to it is wrong.
	unrelated label = iota
	// unseen has the name, and the oracle cannot tell what it means there. It is set apart.
	unseen
	// dispatched uses a method that the definition overrides. Whether the receiver can be of
	// the definition's class is beyond an oracle, so it is set apart, unless given as exact.
	dispatched
	// named passes, stores or returns the definition. It is right to give, and not required.
	named
	// called calls the definition, so a missing edge is a miss.
	called
)

// truth is an oracle's survey, indexed for look-up.
type truth struct {
	read        map[string]bool
	definitions map[string][]oracle.Definition // by path
	meaning     map[string][]oracle.Use        // by target
	unresolved  map[string][]oracle.Use        // by name
	// indirect has the lines with a nameless call. That excuses no edge from a line which
	// spells the definition's name and means something else by it.
	indirect map[sample.Site]bool
	spelled  map[spelling]bool
}

type spelling struct {
	sample.Site
	name string
}

func newTruth(survey *oracle.Survey) *truth {
	t := &truth{
		read: map[string]bool{}, definitions: map[string][]oracle.Definition{}, meaning: map[string][]oracle.Use{},
		unresolved: map[string][]oracle.Use{}, indirect: map[sample.Site]bool{}, spelled: map[spelling]bool{},
	}
	for _, path := range survey.Files {
		t.read[path] = true
	}
	for _, d := range survey.Definitions {
		t.definitions[d.Path] = append(t.definitions[d.Path], d)
	}
	for _, use := range survey.Uses {
		t.spelled[spelling{use.Site, use.Name}] = true
		if use.Name == "" && len(use.Targets) == 0 {
			t.indirect[use.Site] = true
		} else if len(use.Targets) == 0 {
			t.unresolved[use.Name] = append(t.unresolved[use.Name], use)
		}
		for _, target := range use.Targets {
			t.meaning[target] = append(t.meaning[target], use)
		}
	}
	return t
}

// around gives the innermost definition that holds a line, or nil.
func (t *truth) around(site sample.Site) (inner *oracle.Definition) {
	for i, d := range t.definitions[site.Path] {
		if d.From <= site.Line && site.Line <= d.To && (inner == nil || d.To-d.From < inner.To-inner.From) {
			inner = &t.definitions[site.Path][i]
		}
	}
	return inner
}

// caller stands for the definition around a line by that definition's site, and for the top
// level of a file by line 0.
func (t *truth) caller(site sample.Site) sample.Site {
	if d := t.around(site); d != nil {
		return d.Site
	}
	return sample.Site{Path: site.Path}
}

// labels are what the oracle says of each line and caller, for one definition.
type labels struct {
	*truth
	definition     oracle.Definition
	lines, callers map[sample.Site]label
}

func (t *truth) about(d oracle.Definition) labels {
	v := labels{t, d, map[sample.Site]label{}, map[sample.Site]label{}}
	raise := func(use oracle.Use, to label) {
		v.lines[use.Site] = max(v.lines[use.Site], to)
		caller := t.caller(use.Site)
		v.callers[caller] = max(v.callers[caller], to)
	}
	for _, use := range t.unresolved[d.Name] {
		raise(use, unseen)
	}
	for _, base := range d.Bases {
		for _, use := range t.meaning[base] {
			raise(use, dispatched)
		}
	}
	for _, use := range t.meaning[d.Key] {
		if raise(use, named); use.Call {
			raise(use, called)
		}
	}
	return v
}

func (v labels) line(site sample.Site) label {
	if !v.read[site.Path] || v.indirect[site] && !v.spelled[spelling{site, v.definition.Name}] {
		return max(unseen, v.lines[site])
	}
	return v.lines[site]
}
