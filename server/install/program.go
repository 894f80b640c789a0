package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

// fromNPM reports whether a path is in a folder of npm's. None of those lasts: npx's is a
// cache, a global one goes with its version of Node, and pnpm names one for each release.
func fromNPM(path string) bool { return strings.Contains(path, "/node_modules/") }

func (in Installer) copyPath() string { return filepath.Join(in.RoostHome, "bin", name) }

// LastingProgram returns the path by which clients can go on starting this program. If npm
// has installed it, that is a copy, which [Installer.Install] makes.
func (in Installer) LastingProgram() string {
	if fromNPM(in.Program) {
		return in.copyPath()
	}
	return in.Program
}

// copyProgram brings the copy up to date, if there is to be one.
func (in Installer) copyProgram() ([]Change, error) {
	target := in.LastingProgram()
	if target == in.Program || in.find(target) != "" && sameContent(in.Program, target) {
		return nil, nil
	}
	if !in.DryRun {
		if err := copyExecutable(in.Program, target); err != nil {
			return nil, fmt.Errorf("copy roost out of npm's folder: %w", err)
		}
	}
	return []Change{{Client: name, File: target, Action: Copied}}, nil
}

// copyExecutable replaces target by renaming, so a program that runs from it is not disturbed.
// It keeps the file's time, by which owners and clients tell the newer build.
func copyExecutable(source, target string) error {
	data, err := os.ReadFile(source)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o700)
	}
	if err == nil {
		err = renameio.WriteFile(target, data, 0o755, renameio.WithTempDir(filepath.Dir(target)))
	}
	if err != nil {
		return err
	}
	// The file that was replaced passes on its mode, which may have been spoiled.
	return errors.Join(os.Chmod(target, 0o755), os.Chtimes(target, time.Time{}, writtenAt(source)))
}

// outdated reports whether a command starts the copy, and this program is another and later build.
func (in Installer) outdated(command string) bool {
	copied := in
	copied.Program = in.copyPath()
	return copied.starts(command) && writtenAt(in.Program).After(writtenAt(copied.Program)) && !sameContent(in.Program, copied.Program)
}

func writtenAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func sameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errors.Join(errA, errB) == nil && bytes.Equal(first, second)
}
