package breaks

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func python(ctx context.Context, folder *work.Folder) (language, error) {
	pyright, err := folder.NPMProgram(ctx, "pyright@1.1.414", "pyright")
	return language{
		patterns:     []string{"*.py"},
		fetch:        folder.Debian,
		addParameter: func(code, name string) string { return lastParameter(code, name, "=", "*", "#") },
		addMethod:    func(string, string) string { return "" }, // no class is an interface
		errors: func(ctx context.Context, sandbox work.Sandbox) (verdict, error) {
			out, err := complaints(ctx, sandbox, pyright, "--outputjson", ".")
			if err != nil {
				return verdict{}, err
			}
			return readPyright(out, sandbox.Checkout)
		},
	}, err
}

func readPyright(out, checkout string) (verdict, error) {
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
			v.add(site{path, d.Range.Start.Line + 1}, message, !slices.Contains(ofNames, d.Rule))
		}
	}
	return v, err
}
