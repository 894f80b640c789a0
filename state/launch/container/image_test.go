package container

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDockersContainerRunsAsTheHostsUser(t *testing.T) {
	d := Driver{engine: filepath.Join(t.TempDir(), "docker")}
	if err := os.WriteFile(d.engine, []byte("#!/bin/sh\ntest \"$*\" = 'info --format {{json .SecurityOptions}}' && echo \"$OPTIONS\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for options, want := range map[string]string{
		`["name=seccomp,profile=builtin"]`:                 "--user 1000:100",
		`["name=seccomp,profile=builtin","name=rootless"]`: "--user 0:0",
		`["name=userns"]`:                                  "--user 1000:100 --userns host",
	} {
		if got := strings.Join(d.dockerUser(t.Context(), "1000:100", []string{"OPTIONS=" + options}), " "); got != want {
			t.Errorf("%s: got %s, want %s", options, got, want)
		}
	}
}
