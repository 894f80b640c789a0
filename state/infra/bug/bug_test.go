package bug_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/bug"
)

func explode() error { panic("out of range") }

func TestAPanicIsLoggedWithItsStack(t *testing.T) {
	var log strings.Builder
	bug.LogTo(slog.New(slog.NewTextHandler(&log, nil)))
	defer bug.LogTo(nil)
	bug.Expect(t, "out of range")
	err := bug.Guard(explode)
	if !bug.Is(fmt.Errorf("a.go: %w", err)) || err.Error() != "a bug in roost: out of range" {
		t.Errorf("got %v", err)
	}
	if !strings.Contains(log.String(), "bug_test.explode") {
		t.Errorf("the log does not say where: %s", &log)
	}
}

func TestDamageIsNoBug(t *testing.T) {
	damaged := errors.New("damaged")
	if err := bug.GuardMapped(damaged, explode); !errors.Is(err, damaged) || bug.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestReportsAndExpectationsMustMatch(t *testing.T) {
	switch os.Getenv("BUG_TEST") {
	case "unexpected":
		_ = bug.Guard(explode)
		return
	case "absent":
		bug.Expect(t, "never")
		return
	}
	for mode, want := range map[string]string{"unexpected": "unexpected bug: out of range", "absent": `no bug was reported that says "never"`} {
		child := exec.Command(os.Args[0], "-test.run="+t.Name())
		child.Env = append(os.Environ(), "BUG_TEST="+mode)
		if out, err := child.CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: the test ended with %v:\n%s", mode, err, out)
		}
	}
}
