package mutation

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/process"
)

// A pythonSuite names a test as pytest does.
type pythonSuite struct{ dir, python string }

//go:embed functions.py
var listFunctions string

func (s *pythonSuite) functions(ctx context.Context) (functions []function, err error) {
	out, err := process.Command{Args: []string{s.python, "-I", "-c", listFunctions}, Dir: s.dir}.Output(ctx)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(out, &functions)
	return functions, err
}

func (*pythonSuite) crash(f function, number int) string {
	return fmt.Sprintf("%sif __import__('os').getenv('%s') == '%d': raise RuntimeError('mutant')\n", f.Indent, variable, number)
}

func (s *pythonSuite) build(ctx context.Context) error {
	if err := process.Run(ctx, s.dir, s.python, "-m", "pytest", "--version"); err != nil {
		return fmt.Errorf("%w\ninstall pytest, or name another interpreter with --python", err)
	}
	return nil
}

func (s *pythonSuite) passing(ctx context.Context, number int) (map[string]bool, error) {
	limited, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	out, _ := process.Command{ // it fails if a test does
		Args: []string{s.python, "-m", "pytest", "-q", "-rp", "--tb=no", "--assert=plain", "--continue-on-collection-errors", "-p", "no:cacheprovider"},
		Dir:  s.dir, Env: append(environment(number), "PYTHONPATH=.:src", "PYTHONHASHSEED=0"),
	}.Output(limited)
	passing := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		if test, ok := strings.CutPrefix(strings.TrimSpace(line), "PASSED "); ok {
			passing[test] = true
		}
	}
	return passing, limited.Err()
}

func (*pythonSuite) covers(id, test string) bool {
	file, name, _ := strings.Cut(id, "#")
	name, _, _ = strings.Cut(name, "~")
	rest, ok := strings.CutPrefix(test, file+"::"+strings.ReplaceAll(name, ".", "::"))
	return ok && (rest == "" || rest[0] == '[' || rest[0] == ':')
}
