package git

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"

	"golang.org/x/mod/semver"
)

// Oldest is the oldest git that is known to work. [History.Read] needs options that came with 2.32.
const Oldest = "2.33"

var versionNumber = regexp.MustCompile(`\d+\.\d+`)

// Version returns the major and minor version of the git on PATH. It fails if that is older than [Oldest].
func Version(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return "", fmt.Errorf("git cannot be run: %w", err)
	}
	version := string(versionNumber.Find(out))
	if semver.Compare("v"+version, "v"+Oldest) < 0 {
		return "", fmt.Errorf("git %s is too old: roost needs %s or later", version, Oldest)
	}
	return version, nil
}
