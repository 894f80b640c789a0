// Package programtest finds the outside programs that tests run. A test is skipped when its
// program is absent or too old, except under CI, where it fails.
//
// The package keeps no state.
package programtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"golang.org/x/mod/semver"
)

var versionNumber = regexp.MustCompile(`\d+\.\d+`)

// Need returns the first program of a name on PATH whose --version is at least oldest,
// such as "2.45". With an empty oldest any will do, and the program is not run.
func Need(t testing.TB, name, oldest string) string {
	t.Helper()
	found := "none"
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			continue
		} else if oldest == "" {
			return path
		}
		cmd := exec.CommandContext(t.Context(), path, "--version")
		cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
		out, _ := cmd.Output() // one that fails has no version
		version := string(versionNumber.Find(out))
		if semver.Compare("v"+version, "v"+oldest) >= 0 {
			return path
		}
		found = "only version " + version
	}
	if oldest != "" {
		name += " " + oldest + " or later"
	}
	Lacks(t, name+", and PATH has "+found)
	return ""
}

// Lacks ends a test that cannot run without something.
func Lacks(t testing.TB, what string) {
	t.Helper()
	end := t.Skipf
	if os.Getenv("CI") == "true" {
		end = t.Fatalf
	}
	end("needs %s; see .ci/run", what)
}

// UseMonitoringGit puts first on PATH a git that has the built-in file monitor.
func UseMonitoringGit(t testing.TB) {
	t.Helper()
	oldest := "2.56"
	if runtime.GOOS == "darwin" {
		oldest = "2.37"
	}
	t.Setenv("PATH", filepath.Dir(Need(t, "git", oldest))+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
