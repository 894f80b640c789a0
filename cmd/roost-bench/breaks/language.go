package breaks

import (
	"context"
	"fmt"

	"github.com/roost/roost/cmd/roost-bench/work"
)

// A language is how to break its code, and how to ask its own checker.
type language struct {
	// patterns are git's pathspecs for the files to break.
	patterns []string
	// fetch returns the repository of a package that is no folder.
	fetch func(context.Context, string) (string, error)
	// addParameter returns a function's code from its name on, with one more required parameter
	// of a given name. addMethod does so for an interface and a method. Either may return "" to decline.
	addParameter, addMethod func(code, name string) string
	// errors runs the checker.
	errors func(context.Context, work.Sandbox) (verdict, error)
	// builders are the commands that check is timed against. Each keeps its cache between runs.
	builders [][]string
	// gopls is set if it is timed too.
	gopls bool
}

// languageNamed returns a language, with its checker installed.
func languageNamed(ctx context.Context, folder *work.Folder, name string) (language, error) {
	switch name {
	case "go":
		l := golang()
		l.fetch = folder.Module
		return l, nil
	case "typescript":
		return typescript(ctx, folder)
	case "python":
		return python(ctx, folder)
	case "java":
		return java(folder), nil
	}
	return language{}, fmt.Errorf("%q is no language of this benchmark; write LANGUAGE=FOLDER", name)
}

// A verdict is what a checker says of a checkout.
type verdict struct {
	// errors has a message for each line that has any.
	errors map[site]string
	// mistyped has those of the lines whose errors only a comparison of types finds.
	mistyped map[site]bool
	// skipped has the files at which it did not look, as a compiler does not at those that import a broken package.
	skipped map[string]bool
}

// A site is a line of a file, by its path in the checkout.
type site struct {
	path string
	line int
}
