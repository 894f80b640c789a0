package routing

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

//go:embed labels django.py rails.rb laravel.php
var sources embed.FS

// A table is the truth, or a tool's answer.
type table struct {
	// Files are the starts or the extensions of the paths whose routes are all in Routes.
	Files  []string
	Routes []route
	// Requests has the handlers of each PATH:LINE, and Tests the ids of the tests that reach each handler.
	Requests map[string][]handler
	Tests    map[handler][]string
}

func newTable() *table {
	return &table{Requests: map[string][]handler{}, Tests: map[handler][]string{}}
}

func sorted[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

type route struct {
	Method, Pattern string
	// Handler is empty in the truth if it has no name, or is not written where the framework looks first.
	Handler handler
	// Path is the file that declares it.
	Path string
}

func (r route) is(other route) bool {
	return (r.Method == other.Method || r.Method == "ANY") && shape(r.Pattern) == shape(other.Pattern) && (r.Handler == "" || r.Handler.is(other.Handler))
}

var parameter = regexp.MustCompile(`\(\.:format\)|\.:format$|\{[^/]*\}|<[^>]*>|[:*]\w+`)

func shape(pattern string) string {
	return strings.Trim(parameter.ReplaceAllStringFunc(pattern, func(p string) string {
		if strings.Contains(p, ".:format") {
			return ""
		}
		return "{}"
	}), "/")
}

// A handler is PATH#NAME, where the name may be qualified.
type handler string

// is also takes a method for the class that has it.
func (h handler) is(other handler) bool {
	file, name, _ := strings.Cut(string(h), "#")
	otherFile, qualified, _ := strings.Cut(string(other), "#")
	qualified, _, _ = strings.Cut(qualified, "~")
	return file == otherFile && strings.Contains("."+qualified+".", "."+name+".")
}

// truthOf reads labels, and runs the scripts that ask a framework. Both give lines of these forms:
//
//	commit HASH
//	files PATH...
//	route METHOD PATTERN [HANDLER]
//	request PATH:LINE HANDLER
//	test ID HANDLER
func truthOf(ctx context.Context, sandbox work.Sandbox, names []string, python string) (*table, error) {
	t := newTable()
	for _, name := range names {
		var text []byte
		var err error
		switch name {
		case "django":
			text, err = runScript(ctx, sandbox, python, "django.py")
		case "rails":
			text, err = runScript(ctx, sandbox, "ruby", "rails.rb")
		case "laravel":
			text, err = runScript(ctx, sandbox, "php", "laravel.php")
		default:
			text, err = sources.ReadFile("labels/" + name + ".txt")
		}
		if err != nil {
			return nil, err
		}
		if commit := t.read(string(text)); commit != "" {
			if err := sandbox.Git(ctx, "checkout", "-q", commit); err != nil {
				return nil, fmt.Errorf("the labels are of commit %s: %w", commit, err)
			}
		}
	}
	return t, sandbox.Git(ctx, "clean", "-qfdx")
}

func runScript(ctx context.Context, sandbox work.Sandbox, interpreter, name string) ([]byte, error) {
	script, _ := sources.ReadFile(name)
	file := filepath.Join(sandbox.Home, "ask_"+name)
	if err := os.WriteFile(file, script, 0o600); err != nil {
		return nil, err
	}
	return sandbox.Command([]string{interpreter, file}).Output(ctx)
}

// read adds some lines, and returns the commit that they name.
func (t *table) read(text string) (commit string) {
	for line := range strings.Lines(text) {
		switch words := append(strings.Fields(line), "", "", "", ""); words[0] {
		case "commit":
			commit = words[1]
		case "files":
			t.Files = append(t.Files, strings.Fields(line)[1:]...)
		case "route":
			if r := (route{Method: words[1], Pattern: words[2], Handler: handler(words[3])}); !slices.Contains(t.Routes, r) {
				t.Routes = append(t.Routes, r)
			}
		case "request":
			t.Requests[words[1]] = append(t.Requests[words[1]], handler(words[2]))
		case "test":
			t.Tests[handler(words[2])] = append(t.Tests[handler(words[2])], words[1])
		}
	}
	return commit
}
