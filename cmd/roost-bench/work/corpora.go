package work

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/process"
)

// The corpora that are made here. Any other name is the path of a git repository.
const (
	Django = "django"
	Go     = "go"
	Linux  = "linux"
)

// Corpus gives the git repository that a corpus's name stands for.
func (f *Folder) Corpus(ctx context.Context, name string) (string, error) {
	switch name {
	case Django:
		return f.Debian(ctx, Django)
	case Linux:
		return f.linux(ctx)
	case Go:
		return f.once("corpora/"+f.Go.GOVERSION, func(dir string) error {
			return commitCopy(ctx, filepath.Join(f.Go.GOROOT, "src"), dir, func(path string, entry fs.DirEntry) bool {
				return path != "cmd" && entry.Name() != "vendor" && entry.Name() != "testdata"
			})
		})
	}
	if _, err := os.Stat(filepath.Join(name, ".git")); err != nil {
		return "", fmt.Errorf("corpus %q is neither %s, %s, %s nor a git repository", name, Django, Go, Linux)
	}
	return filepath.Abs(name)
}

// Debian gives a git repository of the .py files in Debian's package of a Python project.
func (f *Folder) Debian(ctx context.Context, project string) (string, error) {
	name := "python3-" + project
	if project == "pylint" { // a program, and so named without the prefix
		name = project
	}
	return f.once("corpora/"+project, func(dir string) error { return f.unpackDebian(ctx, name, dir) })
}

// NPM gives a git repository of the TypeScript sources in the npm package name@version.
func (f *Folder) NPM(ctx context.Context, spec string) (string, error) {
	return f.once("corpora/"+spec, func(dir string) error {
		unpacked, err := f.unpackNPM(ctx, spec)
		if err != nil {
			return err
		}
		return commitCopy(ctx, filepath.Join(unpacked, "src"), dir, func(path string, entry fs.DirEntry) bool {
			return entry.IsDir() || filepath.Ext(path) == ".ts"
		})
	})
}

// NPMSources gives a git repository of the TypeScript and JavaScript that were written for the
// npm package name@version: its src folder or, where it has none, its lib.
func (f *Folder) NPMSources(ctx context.Context, spec string) (string, error) {
	return f.once("npm/"+spec, func(dir string) error {
		unpacked, err := f.unpackNPM(ctx, spec)
		if err != nil {
			return err
		}
		written := "src"
		if _, err := os.Stat(filepath.Join(unpacked, written)); err != nil {
			written = "lib"
		}
		return commitCopy(ctx, unpacked, dir, func(path string, entry fs.DirEntry) bool {
			top, _, _ := strings.Cut(path, "/")
			return path == "." || top == written && (entry.IsDir() || slices.Contains([]string{".ts", ".tsx", ".js", ".jsx"}, filepath.Ext(path)))
		})
	})
}

// NPMSvelte gives a git repository of the components and modules in the dist folder of the npm
// package name@version. Svelte's packages ship their components as they were written.
func (f *Folder) NPMSvelte(ctx context.Context, spec string) (string, error) {
	return f.once("npm/"+spec, func(dir string) error {
		unpacked, err := f.unpackNPM(ctx, spec)
		if err != nil {
			return err
		}
		return commitCopy(ctx, filepath.Join(unpacked, "dist"), dir, func(path string, entry fs.DirEntry) bool {
			return entry.IsDir() || filepath.Ext(path) == ".svelte" || filepath.Ext(path) == ".js"
		})
	})
}

func (f *Folder) unpackNPM(ctx context.Context, spec string) (string, error) {
	download, err := f.empty("scratch")
	if err != nil {
		return "", err
	}
	archive, err := process.Command{Args: []string{"npm", "pack", "--silent", spec}, Dir: download}.Output(ctx)
	if err != nil {
		return "", err
	}
	return filepath.Join(download, "package"), process.Run(ctx, download, "tar", "-xf", strings.TrimSpace(string(archive)))
}

// debianFiles gives a scratch folder that has the files of a Debian package.
func (f *Folder) debianFiles(ctx context.Context, name string) (string, error) {
	download, err := f.empty("scratch")
	if err != nil {
		return "", err
	}
	if err := process.Run(ctx, download, "apt-get", "download", name); err != nil {
		return "", err
	}
	archives, err := fs.Glob(os.DirFS(download), "*.deb")
	if err != nil || len(archives) != 1 {
		return "", errors.Join(err, fmt.Errorf("apt-get downloaded %v, not one package", archives))
	}
	return download, process.Run(ctx, download, "dpkg-deb", "-x", archives[0], ".")
}

func (f *Folder) unpackDebian(ctx context.Context, name, dir string) error {
	download, err := f.debianFiles(ctx, name)
	if err != nil {
		return err
	}
	return commitCopy(ctx, filepath.Join(download, "usr/lib/python3/dist-packages"), dir, func(path string, entry fs.DirEntry) bool {
		return entry.IsDir() || filepath.Ext(path) == ".py"
	})
}

// Module gives a git repository of the Go module path@version, and puts the module's
// dependencies in the module cache.
func (f *Folder) Module(ctx context.Context, module string) (string, error) {
	dir, err := f.once("modules/"+strings.ReplaceAll(module, "/", "_"), func(dir string) error {
		out, err := process.Command{Args: []string{"go", "mod", "download", "-json", module}, Dir: dir}.Output(ctx)
		if err != nil {
			return fmt.Errorf("%w%s", err, out)
		}
		var cached struct{ Dir string }
		if err := json.Unmarshal(out, &cached); err != nil {
			return err
		}
		// A module's go.work names modules that its archive does not hold.
		return commitCopy(ctx, cached.Dir, dir, func(path string, _ fs.DirEntry) bool { return path != "go.work" })
	})
	if err != nil {
		return "", err
	}
	return dir, process.Run(ctx, dir, "go", "mod", "download")
}

// commitCopy copies the files and folders that keep accepts into a new git repository.
func commitCopy(ctx context.Context, from, to string, keep func(path string, entry fs.DirEntry) bool) error {
	source := os.DirFS(from)
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !keep(path, entry):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !keep(path, entry):
			return nil
		}
		content, err := fs.ReadFile(source, path)
		if err != nil {
			return err
		}
		target := filepath.Join(to, path)
		return errors.Join(os.MkdirAll(filepath.Dir(target), 0o750), os.WriteFile(target, content, 0o600))
	})
	if err != nil {
		return err
	}
	return commitAll(ctx, to)
}

// commitAll makes a git repository of a folder.
func commitAll(ctx context.Context, to string) error {
	for _, args := range [][]string{{"init"}, {"add", "--all"}, {"commit", "--message", "Add the corpus"}} {
		if err := git(ctx, to, args...); err != nil {
			return err
		}
	}
	return nil
}
