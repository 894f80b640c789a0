package code_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/state/code/graph"
)

// TestRoutes runs each case under testdata/routes, whose README has the format. It then saves every
// file as Windows does, and cuts each short in turn, so that what is kept of the others must be read again.
func TestRoutes(t *testing.T) {
	names, err := filepath.Glob("../../testdata/routes/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			archive := txtar.Parse(data)
			want := archive.Files[len(archive.Files)-1]
			archive.Files = archive.Files[:len(archive.Files)-1]
			lines := strings.Split(strings.TrimSpace(string(want.Data)), "\n")
			p := newProject(t, string(txtar.Format(archive)))
			agrees := func(when string) {
				if got := p.routes(lines); !slices.Equal(got, lines) {
					t.Fatalf("%s, the routes are:\n%s", when, strings.Join(got, "\n"))
				}
			}
			agrees("at first")
			for _, f := range archive.Files {
				p.write(f.Name, "\uFEFF"+strings.ReplaceAll(string(f.Data), "\n", "\r\n"))
			}
			agrees("with CRLF")
			for _, f := range archive.Files {
				p.write(f.Name, string(f.Data[:len(f.Data)*2/3]))
				p.routes(nil)
			}
			for _, f := range archive.Files {
				p.write(f.Name, string(f.Data))
				p.routes(nil)
			}
			agrees("after each file was cut short and came back")
		})
	}
}

// routes lists each route with the requests that go to it, and then answers the questions among some lines.
func (p *project) routes(questions []string) (lines []string) {
	p.query(func(s *graph.Snapshot) error {
		lines = nil
		table, err := s.Routes().Table(p.t.Context())
		if err != nil {
			return err
		}
		requests, err := s.Routes().Requests(p.t.Context())
		for _, r := range table.Routes {
			line := r.String() + " " + r.Handler.ID()
			if r.Inline() {
				line += " inline"
			}
			if r.Partial {
				line += " partial"
			}
			lines = append(lines, line)
			for _, request := range requests {
				match := table.Match(request)
				if hit, _ := s.Hit(request.File, request.At); slices.Contains(match.Likely, r) {
					lines = append(lines, fmt.Sprintf("  < %s:%d", hit.Path, hit.Line))
				} else if slices.Contains(match.Possible, r) {
					lines = append(lines, fmt.Sprintf("  ? %s:%d", hit.Path, hit.Line))
				}
			}
		}
		for _, question := range questions {
			if request, _, ok := strings.Cut(question, " => "); ok {
				answer := "nothing"
				if symbol, err := s.Find(request); err == nil {
					answer = symbol.ID()
				}
				lines = append(lines, request+" => "+answer)
			}
		}
		return err
	})
	return lines
}
