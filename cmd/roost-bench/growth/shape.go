package growth

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/cmd/roost-bench/mcp"
)

//go:embed shapes/*.txtar
var shapeFiles embed.FS

// A shape is a kind of code that can be generated at any size. See shapes/README.md.
type shape struct {
	name     string
	template *template.Template
}

// An instance is a shape at one size.
type instance struct {
	// size is the smaller of the two sizes at which the shape asks to be run.
	size int
	// files are the contents of each stage by path. The first commit's stage is "".
	files map[string]map[string][]byte
	steps []step
}

// A step is one line of a shape's script.
type step struct {
	verb  string // "apply", "measure", or else empty for a call
	stage string
	call  mcp.Call
	// total is what the call's result must have in that field, if it is not nil.
	total *int
}

// findShapes returns the shapes whose names match the patterns, each of which must match one.
func findShapes(patterns []string) ([]shape, error) {
	var names []string
	for _, pattern := range patterns {
		found, _ := fs.Glob(shapeFiles, "shapes/"+pattern+".txtar") // a bad pattern matches nothing
		if len(found) == 0 {
			return nil, fmt.Errorf("no shape matches %q", pattern)
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	functions := template.FuncMap{
		"add": func(a, b int) int { return a + b },
		"mul": func(a, b int) int { return a * b },
		"mod": func(a, b int) int { return a % b },
	}
	var shapes []shape
	for _, name := range slices.Compact(names) {
		parsed, err := template.New(path.Base(name)).Delims("«", "»").Funcs(functions).ParseFS(shapeFiles, name)
		if err != nil {
			return nil, err
		}
		shapes = append(shapes, shape{strings.TrimSuffix(path.Base(name), ".txtar"), parsed})
	}
	return shapes, nil
}

// at generates the shape at size n.
func (s shape) at(n int) (*instance, error) {
	var text bytes.Buffer
	if err := s.template.Execute(&text, n); err != nil {
		return nil, err
	}
	archive := txtar.Parse(text.Bytes())
	in := &instance{files: map[string]map[string][]byte{}}
	for _, f := range archive.Files {
		stage, name, staged := strings.Cut(f.Name, ": ")
		if !staged {
			stage, name = "", f.Name
		}
		if in.files[stage] == nil {
			in.files[stage] = map[string][]byte{}
		}
		in.files[stage][name] = f.Data
	}
	for line := range strings.Lines(string(archive.Comment)) {
		if err := in.parseLine(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s has %q: %w", s.name, line, err)
		}
	}
	if in.size < 1 || !slices.ContainsFunc(in.steps, func(s step) bool { return s.total != nil }) {
		return nil, fmt.Errorf("%s needs a size, and a call with a total that shows the work was done", s.name)
	}
	return in, nil
}

func (in *instance) parseLine(line string) (err error) {
	switch verb, rest, _ := strings.Cut(line, " "); {
	case line == "" || line[0] == '#':
	case verb == "size":
		in.size, err = strconv.Atoi(rest)
	case verb == "apply" && in.files[rest] == nil:
		return fmt.Errorf("no file belongs to the stage %q", rest)
	case verb == "apply" || verb == "measure":
		in.steps = append(in.steps, step{verb: verb, stage: rest})
	default:
		s := step{call: mcp.Call{Tool: verb}}
		arguments, total, checked := strings.Cut(rest, "} => ")
		if checked {
			arguments, s.total = arguments+"}", new(int)
			if *s.total, err = strconv.Atoi(total); err != nil {
				return err
			}
		}
		err = json.Unmarshal([]byte(arguments), &s.call.Arguments)
		in.steps = append(in.steps, s)
	}
	return err
}
