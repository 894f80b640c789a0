package code_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// TestMarkers runs each case under testdata/lang, whose README has the markers. Every
// case also runs as Windows saves it, and must give the same answers.
func TestMarkers(t *testing.T) {
	for name, parsed := range markerCases(t) {
		archive := string(txtar.Format(parsed))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, archive)
			markers := readMarkers(t, archive)
			markers.check(p)
			for _, f := range parsed.Files {
				plain := strings.ReplaceAll(strings.TrimPrefix(string(f.Data), "\uFEFF"), "\r\n", "\n")
				p.write(f.Name, "\uFEFF"+strings.ReplaceAll(plain, "\n", "\r\n"))
			}
			if !t.Failed() {
				markers.check(p)
			}
		})
	}
}

// markers are the edges that each question expects.
type markers map[question][]edge

type question struct{ relation, symbol string }

func readMarkers(t *testing.T, archive string) markers {
	found := markers{}
	known := []string{"callers", "callees", "references", "implementations", "importers", "unresolved", "def", "none", "problem"}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			for _, marker := range strings.Split(line, "@")[1:] {
				words := strings.Fields(marker)
				if len(words) < 2 || !slices.Contains(known, words[0]) {
					continue // a decorator, say
				}
				if words[0] == "none" {
					found[question{words[1], words[2]}] = nil
					continue
				}
				e := edge{Site: fmt.Sprintf("%s:%d", f.Name, i+1)}
				if words[0] == "problem" {
					problemMarker(t, found, e, words[1:])
					continue
				}
				for _, word := range words[2:] {
					switch key, value, _ := strings.Cut(word, "="); {
					case endsComment(word):
					case words[0] == "def":
						e.ID = word
					case key == "likely":
						e.Likely = true
					case key == "via":
						e.Via, e.Likely = value, true
					case key == "id":
						e.ID = value
					default:
						t.Fatalf("%s: unknown word %q", e.Site, word)
					}
				}
				q := question{words[0], words[1]}
				found[q] = append(found[q], e)
			}
		}
	}
	if len(found) == 0 {
		t.Fatal("the case has no markers")
	}
	return found
}

// allProblems asks for the proven and suspected problems of every file, and unjudged for
// the rest. Each is an edge with its kind and proof in Via, and its cause in ID.
var allProblems, unjudged = question{"problem", "anywhere"}, question{"problem", "unjudged"}

func problemMarker(t *testing.T, found markers, e edge, words []string) {
	q, proof := allProblems, "proven"
	found[q] = slices.Clip(found[q]) // which asks the question, even if it expects nothing
	for _, word := range words[1:] {
		switch cause, isCause := strings.CutPrefix(word, "cause="); {
		case endsComment(word):
		case isCause:
			e.ID = cause
		case word == "suspected", word == "doubtful":
			proof = word
		case word == "unjudged":
			q, proof = unjudged, word
		default:
			t.Fatalf("%s: unknown word %q", e.Site, word)
		}
	}
	e.Via = words[0] + " " + proof
	found[q] = append(found[q], e)
}

func endsComment(word string) bool { return word == "-->" || strings.HasPrefix(word, "*/") }

func (m markers) check(p *project) {
	for _, q := range slices.SortedFunc(maps.Keys(m), func(a, b question) int { return strings.Compare(a.symbol+a.relation, b.symbol+b.relation) }) {
		got := q.answer(p)
		matches := func(want, got edge) bool {
			if want.ID == "" {
				got.ID = ""
			}
			return want == got
		}
		for _, want := range m[q] {
			if !slices.ContainsFunc(got, func(e edge) bool { return matches(want, e) }) {
				p.t.Errorf("%s of %s: missing %+v", q.relation, q.symbol, want)
			}
		}
		for _, e := range got {
			if q != unjudged && !slices.ContainsFunc(m[q], func(want edge) bool { return matches(want, e) }) {
				p.t.Errorf("%s of %s: unexpected %+v", q.relation, q.symbol, e)
			}
		}
	}
}

func (q question) answer(p *project) (edges []edge) {
	switch q.relation {
	case "def":
		p.query(func(s *graph.Snapshot) error {
			symbol, err := s.Find(q.symbol)
			if err == nil {
				edges = []edge{{Site: fmt.Sprintf("%s:%d", symbol.File.Path, symbol.Def.Line), ID: symbol.Def.Kind.String()}}
			}
			return err
		})
	case "problem":
		for _, problem := range p.problems() {
			if (problem.Proof == lang.Unjudged) == (q == unjudged) {
				edges = append(edges, edge{Site: problem.site, ID: problem.Cause, Via: fmt.Sprint(problem.Kind, " ", problem.Proof)})
			}
		}
	case "unresolved":
		_, sites := p.trace(q.symbol, protocol.References)
		for _, site := range sites {
			edges = append(edges, edge{Site: site})
		}
	default:
		edges, _ = p.trace(q.symbol, protocol.Relation(q.relation))
	}
	return edges
}
