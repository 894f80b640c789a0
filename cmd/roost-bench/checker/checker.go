// Package checker runs each language's own checker, by which the benchmarks of check and rename
// are judged: the Go compiler, tsc, pyright and javac.
//
// A [Checker] is immutable. It runs in one sandbox at a time, where it may keep a cache.
package checker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

// A Checker is that of one language, with the source of that language's projects.
type Checker struct {
	Name string
	// Fetch returns the repository of a package.
	Fetch func(context.Context, string) (string, error)
	// Run checks the checkout as it is.
	Run func(context.Context, work.Sandbox) (Verdict, error)
	// patterns are git's pathspecs for the files that are checked.
	patterns []string
}

// For returns the checker of a language, which it installs if need be.
func For(ctx context.Context, folder *work.Folder, language string) (Checker, error) {
	switch language {
	case "go":
		return golang(folder), nil
	case "typescript":
		return typescript(ctx, folder)
	case "python":
		return python(ctx, folder)
	case "java":
		return java(folder), nil
	}
	return Checker{}, fmt.Errorf("%q is no language of this benchmark; write go=, typescript=, python= or java= before a project", language)
}

// Files returns the tracked files that are checked.
func (c Checker) Files(ctx context.Context, sandbox work.Sandbox) ([]string, error) {
	return trackedFiles(ctx, sandbox, c.patterns)
}

// A Verdict is what a checker says of a checkout.
type Verdict struct {
	// Errors has those of each line that has any.
	Errors map[Site]Errors
	// Skipped has the files at which it did not look, as a compiler does not at those that import a broken package.
	Skipped map[string]bool
}

// A Site is a line of a file, by its path in the checkout.
type Site struct {
	Path string
	Line int
}

// Errors are those of one line.
type Errors struct {
	Count int
	// Message is that of one of them.
	Message string
	// Mistyped says that only a comparison of types finds any of them.
	Mistyped bool
}

func newVerdict() Verdict { return Verdict{Errors: map[Site]Errors{}, Skipped: map[string]bool{}} }

func (v Verdict) add(at Site, message string, mistyped bool) {
	line := v.Errors[at]
	if line.Count++; line.Count == 1 || !mistyped {
		line.Message, line.Mistyped = message, mistyped
	}
	v.Errors[at] = line
}

// Drop removes the errors that another verdict has too, on whichever line.
func (v Verdict) Drop(other Verdict) {
	standing := map[[2]string]bool{}
	for at, errors := range other.Errors {
		standing[[2]string{at.Path, errors.Message}] = true
	}
	maps.DeleteFunc(v.Errors, func(at Site, errors Errors) bool { return standing[[2]string{at.Path, errors.Message}] })
}

// complaints runs a checker, which fails when it has any, and returns all that it prints.
func complaints(ctx context.Context, sandbox work.Sandbox, args ...string) (string, error) {
	out, err := sandbox.Command(append([]string{"sh", "-c", `"$@" 2>&1 || test $? -le 2`, "sh"}, args...)).Output(ctx)
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = errors.Join(err, errors.New(string(out)))
	}
	return string(out), err
}

func trackedFiles(ctx context.Context, sandbox work.Sandbox, patterns []string) ([]string, error) {
	listed, err := sandbox.GitOutput(ctx, append([]string{"ls-files", "-z", "--"}, patterns...)...)
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), err
}
