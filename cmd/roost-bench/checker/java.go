package checker

import (
	"context"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func java(folder *work.Folder) Checker {
	patterns := []string{"*.java", ":!*/test/*", ":!*-info.java"}
	return Checker{
		Name: "javac", Fetch: folder.DebianSource, patterns: patterns,
		Run: func(ctx context.Context, sandbox work.Sandbox) (Verdict, error) {
			files, err := trackedFiles(ctx, sandbox, patterns)
			if err != nil {
				return Verdict{}, err
			}
			// It goes on after any error as far as types, and writes nothing.
			out, err := complaints(ctx, sandbox, append([]string{"javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", "ISO-8859-1",
				"-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW"}, files...)...)
			if err != nil {
				return Verdict{}, err
			}
			return readJavac(ctx, out, sandbox, files)
		},
	}
}

var (
	javacError = regexp.MustCompile(`(?m)^(\S+\.java):(\d+): error: (.*)`)
	// javacOfTypes matches the errors that only a comparison of types finds.
	javacOfTypes = regexp.MustCompile(`^incompatible types|^bad operand|^unreported exception|is ambiguous|cannot (implement|override) |name clash|not within bounds|has \w+ access|might not have been`)
)

func readJavac(ctx context.Context, out string, sandbox work.Sandbox, compiled []string) (Verdict, error) {
	v := newVerdict()
	for _, m := range javacError.FindAllStringSubmatch(out, -1) {
		line, _ := strconv.Atoi(m[2]) // it is digits
		// This error stands at the annotation, and check's at the method's name below.
		if strings.HasPrefix(m[3], "method does not override") {
			text, err := os.ReadFile(sandbox.Checkout + "/" + m[1])
			if err != nil {
				return v, err
			}
			for lines := strings.Split(string(text), "\n"); line < len(lines) && annotationLine.MatchString(lines[line-1]); {
				line++
			}
		}
		v.add(Site{m[1], line}, m[3], javacOfTypes.MatchString(m[3]))
	}
	all, err := trackedFiles(ctx, sandbox, nil)
	for _, path := range all {
		v.Skipped[path] = true
	}
	for _, path := range compiled {
		v.Skipped[path] = false
	}
	return v, err
}

var annotationLine = regexp.MustCompile(`^\s*(@\w+(\(.*\))?\s*)*(//.*)?\r?$`)
