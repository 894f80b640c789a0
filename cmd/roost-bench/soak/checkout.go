package soak

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/work"
)

// The soak adds a project to the corpus. It has a hub in each language, and files in a few
// folders that call the hub's functions, one call to a line. So a look at the lines gives
// the true callers, whatever git or an edit has done.
const (
	project                   = "soaked"
	targets, folders, callers = 3, 4, 3
)

// A language is how the project is written in one language.
type language struct {
	extension, comment string
	hubHead, target    string
	callerHead, caller string
}

func languages() []language {
	return []language{
		{"go", "//", "package hub\n", "\nfunc %s() int { return %d }\n",
			"package part\n\nimport \"soaked/hub\"\n", "\nfunc %s() int {\n\treturn hub.%s()\n}\n"},
		{"py", "#", "", "\ndef %s():\n    return %d\n",
			"from soaked.hub import hub\n", "\ndef %s():\n    return hub.%s()\n"},
		{"ts", "//", "", "\nexport function %s() { return %d; }\n",
			"import * as hub from \"../hub/hub\";\n", "\nexport function %s() {\n  return hub.%s();\n}\n"},
	}
}

func (d language) hub() string { return path.Join(project, "hub", "hub."+d.extension) }

func (d language) targetName(n int) string { return fmt.Sprintf("Target_%s%d", d.extension, n) }

func (d language) hubText(random *rand.Rand) string {
	text := d.hubHead + strings.Repeat(d.comment+" A remark.\n", random.IntN(4))
	for n := range targets {
		text += fmt.Sprintf(d.target, d.targetName(n), random.Uint32())
	}
	return text + fmt.Sprintf(d.target, newName(random), 0)
}

func (d language) callerText(random *rand.Rand) string {
	text := d.callerHead
	for range 1 + random.IntN(4) {
		text += fmt.Sprintf(d.caller, newName(random), d.targetName(random.IntN(targets)))
	}
	return text
}

// callOf is a file with one call of a target.
func (d language) callOf(random *rand.Rand, target string) string {
	return d.callerHead + fmt.Sprintf(d.caller, newName(random), target)
}

func (d language) callerPath(folder, file int) string {
	return fmt.Sprintf("%s/part%d/file%d.%s", project, folder, file, d.extension)
}

// newName never repeats, so that whatever roost keeps for a name or a content would pile up.
func newName(random *rand.Rand) string { return fmt.Sprintf("Fresh%016x", random.Uint64()) }

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

// A checkout is a worktree with its client. It has two branches to switch between.
type checkout struct {
	work.Sandbox
	*client
	name string
	// corpus has the texts of the real files, as they came.
	corpus []file
}

type file struct{ path, text string }

// addProject adds the project to the main checkout.
func addProject(ctx context.Context, sandbox work.Sandbox) (*checkout, error) {
	c := &checkout{Sandbox: sandbox, name: "first"}
	paths, err := fs.Glob(os.DirFS(sandbox.Checkout), "*.go")
	for _, path := range paths {
		text, readErr := os.ReadFile(c.path(path))
		c.corpus, err = append(c.corpus, file{path, string(text)}), errors.Join(err, readErr)
	}
	err = errors.Join(err, c.write(project+"/go.mod", "module "+project+"\n"), c.write(project+"/__init__.py", ""))
	for _, d := range languages() {
		err = errors.Join(err, c.write(d.hub(), d.hubText(rand.New(rand.NewPCG(0, 0)))))
	}
	return c, errors.Join(err, c.commit(ctx))
}

func (c *checkout) path(name string) string { return filepath.Join(c.Checkout, name) }

func (c *checkout) write(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(c.path(name)), 0o750), os.WriteFile(c.path(name), []byte(text), 0o600))
}

func (c *checkout) commit(ctx context.Context) error {
	return errors.Join(c.Git(ctx, "add", "--all"), c.Git(ctx, "commit", "--allow-empty", "--message", "Save the work"))
}

// edit changes the files in one of the ways that people and their programs do.
func (c *checkout) edit(random *rand.Rand) error {
	d, real := pick(random, languages()), pick(random, c.corpus)
	folder := func() string { return path.Dir(d.callerPath(random.IntN(folders), 0)) }
	name := d.callerPath(random.IntN(folders), random.IntN(callers))
	switch n := random.IntN(40); {
	case n < 16:
		return c.write(name, d.callerText(random))
	case n < 24:
		return errors.Join(c.write(name+"~", d.callerText(random)), os.Rename(c.path(name+"~"), c.path(name)))
	case n < 28:
		return os.RemoveAll(c.path(name))
	case n < 29:
		return os.RemoveAll(c.path(folder()))
	case n < 30:
		from, to := c.path(folder()), c.path(folder())
		if err := errors.Join(os.RemoveAll(to), os.Rename(from, to)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	case n < 34:
		return c.write(d.hub(), d.hubText(random))
	case n < 35: // as if half typed
		return c.write(real.path, real.text[:random.IntN(len(real.text))])
	case n < 36:
		return os.RemoveAll(c.path(real.path))
	default:
		return c.write(real.path, real.text)
	}
}

// lines returns, sorted and as path:line, the project's lines that have a text.
func (c *checkout) lines(with string) (sites []string, err error) {
	tree := os.DirFS(c.Checkout)
	paths, err := fs.Glob(tree, project+"/*/*")
	for _, path := range paths {
		text, readErr := fs.ReadFile(tree, path)
		for i, line := range strings.Split(string(text), "\n") {
			if strings.Contains(line, with) {
				sites = append(sites, site(path, i+1))
			}
		}
		err = errors.Join(err, readErr)
	}
	slices.Sort(sites)
	return sites, err
}

func site(path string, line int) string { return fmt.Sprintf("%s:%d", path, line) }
