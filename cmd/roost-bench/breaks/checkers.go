package breaks

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

// lastParameter returns a function's code with one more parameter at the end. It declines
// if the list has any of some marks, after which a required one could not stand.
func lastParameter(code, parameter string, marks ...string) string {
	head, _, _ := strings.Cut(code, "\n")
	open, depth := strings.IndexByte(head, '('), 0
	for i := open; open >= 0 && i < len(code); i++ {
		switch code[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 0 {
			continue
		}
		list := strings.TrimRight(code[open+1:i], ", \t\r\n")
		for _, mark := range marks {
			if strings.Contains(strings.ReplaceAll(list, "=>", ""), mark) {
				return ""
			}
		}
		if list != "" {
			parameter = ", " + parameter
		}
		return code[:open+1+len(list)] + parameter + code[open+1+len(list):]
	}
	return ""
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

// add records an error. A line is mistyped only if all its errors are.
func (v verdict) add(at site, message string, mistyped bool) {
	if _, seen := v.errors[at]; !seen || !mistyped {
		v.errors[at], v.mistyped[at] = message, mistyped
	}
}

func newVerdict() verdict { return verdict{errors: map[site]string{}, mistyped: map[site]bool{}} }
