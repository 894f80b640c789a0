package renames

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A language says where its projects come from, and how they are checked.
type language struct {
	fetch func(*work.Folder, context.Context, string) (string, error)
	// sources is git's pathspec for the files that are checked.
	sources string
	checker string
	// command checks some files. scratch is an empty folder.
	command func(ctx context.Context, folder *work.Folder, scratch string, files []string) ([]string, error)
	// errors matches one error in the checker's output, with its path and line as groups.
	errors string
}

func languages() map[string]language {
	npm := func(pkg, program string, options ...string) func(context.Context, *work.Folder, string, []string) ([]string, error) {
		return func(ctx context.Context, folder *work.Folder, _ string, files []string) ([]string, error) {
			path, err := folder.NPMProgram(ctx, pkg, program)
			return append(append([]string{path}, options...), files...), err
		}
	}
	return map[string]language{
		"go": {
			fetch: (*work.Folder).Module, sources: "*.go", checker: "the compiler", errors: `(?m)^(\S+\.go):(\d+):.*`,
			command: func(context.Context, *work.Folder, string, []string) ([]string, error) {
				return []string{"go", "list", "-e", "-test", "-export", "-gcflags=-e", "-f", "{{with .Error}}{{.}}{{end}}", "./..."}, nil
			},
		},
		"typescript": {
			fetch: (*work.Folder).NPM, sources: "*.ts", checker: "tsc", errors: `(?m)^(\S+)\((\d+),\d+\): error .*`,
			command: npm("typescript@5.9.3", "tsc", "--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "preserve", "--pretty", "false"),
		},
		"python": {
			fetch: (*work.Folder).Debian, sources: "*.py", checker: "pyright", errors: `(?m)^ +(\S+\.py):(\d+):\d+ - (?:error|warning): .*`,
			command: npm("pyright@1.1.414", "pyright"),
		},
		"java": {
			fetch: (*work.Folder).DebianSource, sources: "src/main/*.java", checker: "javac", errors: `(?m)^(\S+\.java):(\d+): error: .*`,
			command: func(_ context.Context, _ *work.Folder, scratch string, files []string) ([]string, error) {
				return append([]string{"javac", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-Xmaxerrs", "100000", "--should-stop=ifError=FLOW", "-d", scratch}, files...), nil
			},
		},
	}
}

// A complaint is one error of a checker's.
type complaint struct{ path, line, text string }

// check runs the language's checker on the checkout as it is.
func (t *trial) check(ctx context.Context) (complaints []complaint, _ error) {
	files, err := t.sources(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(t.sandbox.Home, "checker")
	if err != nil {
		return nil, err
	}
	args, err := t.command(ctx, t.folder, scratch, files)
	if err != nil {
		return nil, err
	}
	out, err := process.Command{Args: args, Dir: t.sandbox.Checkout}.Output(ctx)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		out = append(out, err.Error()...) // which quotes the standard error
	} else if err != nil {
		return nil, err
	}
	for _, match := range regexp.MustCompile(t.errors).FindAllStringSubmatch(string(out), -1) {
		path := filepath.Clean(strings.TrimPrefix(match[1], t.sandbox.Checkout+"/"))
		complaints = append(complaints, complaint{path, match[2], strings.TrimSpace(match[0])})
	}
	if complaints != nil {
		err = nil
	}
	return complaints, err
}

func (t *trial) sources(ctx context.Context) ([]string, error) {
	if err := t.sandbox.Git(ctx, "add", "--all"); err != nil {
		return nil, err
	}
	listed, err := t.sandbox.GitOutput(ctx, "ls-files", "--", t.language.sources)
	unbuilt := regexp.MustCompile(`^_.*/|(^|/)testdata/`)
	return slices.DeleteFunc(strings.Fields(listed), unbuilt.MatchString), err
}
