package work

import (
	"context"
	"os"
	"path/filepath"

	"github.com/roost/roost/cmd/roost-bench/process"
)

// The peers' pinned versions.
const (
	CodegraphVersion = "1.6.1"
	GoplsVersion     = "v0.23.0"
	ZoektVersion     = "v0.0.0-20260114143800-c747a3bccc2a"
)

// Roost gives the absolute path of the given binary or, with none given, builds the
// source around the working directory.
func (f *Folder) Roost(ctx context.Context, given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	f.Log.Info("building roost")
	binary := filepath.Join(f.own, "roost")
	return binary, process.Run(ctx, "", "go", "build", "-o", binary, "github.com/roost/roost/cmd/roost")
}

// RoostAlone is [Folder.Roost] with a small repository, for a benchmark that has no peer
// and does not depend on the code that it runs in.
func (f *Folder) RoostAlone(ctx context.Context, given string) (roost, repository string, err error) {
	if roost, err = f.Roost(ctx, given); err != nil {
		return "", "", err
	}
	repository, err = f.Module(ctx, "github.com/spf13/cobra@v1.10.2")
	return roost, repository, err
}

// Codegraph installs codegraph with npm and gives its path.
func (f *Folder) Codegraph(ctx context.Context) (string, error) {
	return f.npm(ctx, "@colbymchenry/codegraph@"+CodegraphVersion, "codegraph")
}

// npm installs a package, given as name@version, and gives the path of its program.
func (f *Folder) npm(ctx context.Context, pkg, program string) (string, error) {
	modules, err := f.NPMPackages(ctx, pkg)
	return filepath.Join(modules, ".bin", program), err
}

// NPMPackages installs packages together, and gives their node_modules. The first one names it.
func (f *Folder) NPMPackages(ctx context.Context, packages ...string) (string, error) {
	dir, err := f.once("peers/"+filepath.Base(packages[0]), func(dir string) error {
		return process.Run(ctx, dir, append([]string{"npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund"}, packages...)...)
	})
	return filepath.Join(dir, "node_modules"), err
}

// Gopls installs gopls with `go install` and gives its path.
func (f *Folder) Gopls(ctx context.Context) (string, error) {
	return f.GoProgram(ctx, "golang.org/x/tools/gopls", GoplsVersion)
}

// Zoekt installs zoekt with `go install`, and gives the paths of its indexer and its server.
func (f *Folder) Zoekt(ctx context.Context) (indexer, server string, err error) {
	const commands = "github.com/sourcegraph/zoekt/cmd/"
	if indexer, err = f.GoProgram(ctx, commands+"zoekt-git-index", ZoektVersion); err == nil {
		server, err = f.GoProgram(ctx, commands+"zoekt-webserver", ZoektVersion)
	}
	return indexer, server, err
}

// GoProgram installs a command with `go install` and gives its path.
func (f *Folder) GoProgram(ctx context.Context, pkg, version string) (string, error) {
	dir, err := f.once("peers/"+filepath.Base(pkg)+"@"+version, func(dir string) error {
		_, err := process.Command{
			Args: []string{"go", "install", pkg + "@" + version},
			Dir:  dir,
			Env:  append(os.Environ(), "GOBIN="+dir),
		}.Output(ctx)
		return err
	})
	return filepath.Join(dir, filepath.Base(pkg)), err
}
