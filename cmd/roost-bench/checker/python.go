package checker

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func python(ctx context.Context, folder *work.Folder) (Checker, error) {
	pyright, err := folder.NPMProgram(ctx, "pyright@1.1.414", "pyright")
	return Checker{
		Name: "pyright", Fetch: folder.Debian, patterns: []string{"*.py"},
		Run: func(ctx context.Context, sandbox work.Sandbox) (Verdict, error) {
			out, err := complaints(ctx, sandbox, pyright, "--outputjson", ".")
			if err != nil {
				return Verdict{}, err
			}
			return readPyright(out, sandbox.Checkout)
		},
	}, err
}

func readPyright(out, checkout string) (Verdict, error) {
	var report struct {
		GeneralDiagnostics []struct {
			File, Severity, Message, Rule string
			Range                         struct{ Start struct{ Line int } }
		}
	}
	err := json.NewDecoder(strings.NewReader(out[max(0, strings.IndexByte(out, '{')):])).Decode(&report)
	v := newVerdict()
	for _, d := range report.GeneralDiagnostics {
		// A name in __all__ that does not exist is only a warning, though "import *" then fails.
		if path, _ := filepath.Rel(checkout, d.File); d.Severity == "error" || d.Rule == "reportUnsupportedDunderAll" {
			ofNames := []string{"", "reportAbstractUsage", "reportAttributeAccessIssue", "reportCallIssue", "reportMissingImports", "reportUndefinedVariable", "reportUnsupportedDunderAll"}
			message, _, _ := strings.Cut(d.Message, "\n")
			v.add(Site{path, d.Range.Start.Line + 1}, message, !slices.Contains(ofNames, d.Rule))
		}
	}
	return v, err
}
