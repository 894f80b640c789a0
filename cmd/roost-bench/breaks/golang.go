package breaks

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func golang() language {
	return language{
		patterns: []string{"*.go", ":!*testdata/*", ":(exclude)_*"},
		addParameter: func(code, name string) string {
			return afterFirst(code, "(", name+" int, ")
		},
		addMethod: func(code, name string) string { return afterFirst(code, "{", "\n"+name+"()\n") },
		errors:    compile,
		builders:  [][]string{{"go", "vet", "./..."}},
		gopls:     true,
	}
}

var compilerError = regexp.MustCompile(`(?m)^(\S+\.go):(\d+):\d+: (.*)`)

// compile compiles every package and its tests, with no limit on errors and no linking.
func compile(ctx context.Context, sandbox work.Sandbox) (verdict, error) {
	v := verdict{errors: map[site]string{}, skipped: map[string]bool{}}
	args := []string{"go", "list", "-e", "-test", "-export", "-gcflags=-e", "-json=Dir,Export,Error,GoFiles,IgnoredGoFiles", "./..."}
	out, err := sandbox.Command(args, userGoFlags()).Output(ctx)
	if err != nil {
		return v, err
	}
	compiled := map[string]bool{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			Dir, Export             string
			Error                   *struct{ Err string }
			GoFiles, IgnoredGoFiles []string
		}
		if err := decoder.Decode(&pkg); err != nil {
			return v, err
		}
		dir, _ := filepath.Rel(sandbox.Checkout, pkg.Dir)
		var found [][]string
		if pkg.Error != nil {
			found = compilerError.FindAllStringSubmatch(pkg.Error.Err, -1)
		}
		for _, m := range found {
			line, _ := strconv.Atoi(m[2])
			v.errors[site{filepath.Join(dir, filepath.Base(m[1])), line}] = m[3]
		}
		// A syntax error ends the compiler before it checks types.
		checked := pkg.Export != "" || found != nil && !strings.Contains(pkg.Error.Err, "syntax error")
		for i, name := range slices.Concat(pkg.GoFiles, pkg.IgnoredGoFiles) {
			path := filepath.Join(dir, name)
			compiled[path] = compiled[path] || checked && i < len(pkg.GoFiles)
			v.skipped[path] = !compiled[path]
		}
	}
	return v, nil
}
