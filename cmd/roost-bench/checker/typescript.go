package checker

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func typescript(ctx context.Context, folder *work.Folder) (Checker, error) {
	tsc, err := folder.NPMProgram(ctx, "typescript@5.9.3", "tsc")
	patterns := []string{"*.ts", "*.tsx"}
	// A package's sources come without a tsconfig.json, so one list of options serves all.
	options := strings.Fields("--noEmit --incremental --pretty false --strict --skipLibCheck --jsx preserve --target es2022 --module esnext --moduleResolution bundler")
	return Checker{
		Name: "tsc --incremental", Fetch: folder.NPMSources, patterns: patterns,
		Run: func(ctx context.Context, sandbox work.Sandbox) (Verdict, error) {
			files, err := trackedFiles(ctx, sandbox, patterns)
			if err != nil {
				return Verdict{}, err
			}
			out, err := complaints(ctx, sandbox, slices.Concat([]string{tsc, "--tsBuildInfoFile", filepath.Join(sandbox.Home, "tsbuildinfo")}, options, files)...)
			if err != nil {
				return Verdict{}, err
			}
			return readTSC(out)
		},
	}, err
}

func readTSC(out string) (Verdict, error) {
	// After an error that is of no file, it looks at no types.
	if fault := tscFault.FindString(out); fault != "" {
		return Verdict{}, fmt.Errorf("tsc: %s", fault)
	}
	v := newVerdict()
	for _, m := range tscError.FindAllStringSubmatch(out, -1) {
		line, _ := strconv.Atoi(m[2]) // it is digits
		v.add(Site{m[1], line}, m[3]+" "+m[4], !tscOfSyntax.MatchString(m[3]) && !slices.Contains(strings.Fields(tscOfNames), m[3]))
	}
	return v, nil
}

var (
	tscFault    = regexp.MustCompile(`(?m)^error TS.*`)
	tscError    = regexp.MustCompile(`(?m)^(\S+)\((\d+),\d+\): error (TS\d+): (.*)`)
	tscOfSyntax = regexp.MustCompile(`^TS1\d{3}$`)
)

// tscOfNames are the codes of the errors about names, numbers of arguments and members that are not implemented.
const tscOfNames = `TS2304 TS2305 TS2306 TS2307 TS2339 TS2353 TS2420 TS2459 TS2515 TS2551 TS2552 TS2554 TS2555 TS2561 TS2575
TS2614 TS2654 TS2662 TS2663 TS2694 TS2724 TS2739 TS2740 TS2741`
