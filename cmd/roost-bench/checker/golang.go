package checker

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func golang(folder *work.Folder) Checker {
	return Checker{Name: "the compiler", Fetch: folder.Module, Run: compile, patterns: []string{"*.go", ":!*testdata/*", ":(exclude)_*"}}
}

// UserGoFlags passes on the flags that the user's build cache was filled with.
func UserGoFlags() string { return "GOFLAGS=" + os.Getenv("GOFLAGS") }

var compilerError = regexp.MustCompile(`(?m)^(\S+\.go):(\d+):\d+: (.*)`)

// compile compiles every package and its tests, with no limit on errors and no linking.
func compile(ctx context.Context, sandbox work.Sandbox) (Verdict, error) {
	v := newVerdict()
	args := []string{"go", "list", "-e", "-test", "-export", "-gcflags=-e", "-json=Dir,Export,Error,GoFiles,IgnoredGoFiles", "./..."}
	out, err := sandbox.Command(args, UserGoFlags()).Output(ctx)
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
			v.add(Site{filepath.Join(dir, filepath.Base(m[1])), line}, m[3], false)
		}
		// A syntax error ends the compiler before it checks types.
		checked := pkg.Export != "" || found != nil && !strings.Contains(pkg.Error.Err, "syntax error")
		for i, name := range slices.Concat(pkg.GoFiles, pkg.IgnoredGoFiles) {
			path := filepath.Join(dir, name)
			compiled[path] = compiled[path] || checked && i < len(pkg.GoFiles)
			v.Skipped[path] = !compiled[path]
		}
	}
	return v, nil
}
