package breaks

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func typescript(ctx context.Context, folder *work.Folder) (language, error) {
	tsc, err := folder.NPMProgram(ctx, "typescript@5.9.3", "tsc")
	// A package's sources come without a tsconfig.json, so one list of options serves all.
	command := []string{"sh", "-c", `git ls-files -z '*.ts' '*.tsx' | xargs -0 "$@" || true`, "sh", tsc,
		"--noEmit", "--incremental", "--tsBuildInfoFile", "node_modules/.cache/tsbuildinfo", "--pretty", "false", "--strict",
		"--skipLibCheck", "--jsx", "preserve", "--target", "es2022", "--module", "esnext", "--moduleResolution", "bundler"}
	return language{
		patterns: []string{"*.ts", "*.tsx"},
		fetch:    folder.NPMSources,
		addParameter: func(code, name string) string {
			return lastParameter(code, name+": number", "?", "=", "...", "//")
		},
		addMethod: func(code, name string) string { return afterFirst(code, "{\n", name+"(): void;\n") },
		builders:  [][]string{command},
		errors: func(ctx context.Context, sandbox work.Sandbox) (verdict, error) {
			out, err := complaints(ctx, sandbox, command...)
			v := newVerdict()
			for _, m := range tscError.FindAllStringSubmatch(out, -1) {
				line, _ := strconv.Atoi(m[2]) // it is digits
				v.add(site{m[1], line}, m[3]+" "+m[4], !strings.HasPrefix(m[3], "TS1") && !strings.Contains(tscOfNames, m[3]))
			}
			return v, err
		},
	}, err
}

var tscError = regexp.MustCompile(`(?m)^(\S+)\((\d+),\d+\): error (TS\d{4})\d?: (.*)`)

// tscOfNames are the codes of the errors about names, numbers of arguments and members that are not implemented.
const tscOfNames = `TS2304 TS2305 TS2306 TS2307 TS2339 TS2353 TS2420 TS2459 TS2515 TS2551 TS2552 TS2554 TS2555 TS2561 TS2575
TS2614 TS2654 TS2662 TS2663 TS2694 TS2724 TS2739 TS2740 TS2741`
