package lang

import (
	"path"

	"al.essio.dev/pkg/shellescape"
)

// A TestRun asks for the commands that run some tests.
type TestRun struct {
	Checkout
	Tests []Symbol
	// Causes has, for a test, the changed code that it was selected for, if that is in the
	// same language. The test's build must have that code too.
	Causes  map[Symbol]Symbol
	Breadth Breadth
}

// A Breadth says how much a command may run besides the tests that were asked for, so as to be shorter.
type Breadth uint8

// The breadths, from the narrowest.
const (
	JustTests   Breadth = iota
	WholeFiles          // the tests' files, classes or packages
	WholeSuites         // all that the tests' projects have
)

// Wide reports whether the commands may run other tests too.
func (r TestRun) Wide() bool { return r.Breadth > JustTests }

// A TestPlan is the answer to a [TestRun].
type TestPlan struct {
	// Commands are for a shell at the checkout's root.
	Commands []string
	// Omitted are the tests that none of them runs, such as those of another operating system.
	Omitted []Symbol
}

// Add appends a command that must run in a folder, which is "" or "." for the root.
func (p *TestPlan) Add(folder string, words ...string) {
	command := shellescape.QuoteCommand(words)
	if folder = path.Clean(folder); folder != "." {
		command = "(cd " + shellescape.Quote("./"+folder+"/") + " && " + command + ")"
	}
	p.Commands = append(p.Commands, command)
}

// A Checkout reads any text file by its path, whatever its language, and reports whether
// there is one. It is for files that say how tests are run and have no bearing on links.
type Checkout func(path string) (text string, ok bool)

// Has reports whether there is a file.
func (c Checkout) Has(path string) bool {
	_, ok := c(path)
	return ok
}

// Text returns the text of a file, or "".
func (c Checkout) Text(path string) string {
	text, _ := c(path)
	return text
}

// Nearest returns the innermost folder around a file that has a file of one of the names.
// The folder ends with a slash. It is "" for the root, and if there is none.
func (c Checkout) Nearest(file string, names ...string) (folder string, ok bool) {
	for folder, _ = path.Split(file); ; folder, _ = path.Split(folder[:len(folder)-1]) {
		for _, name := range names {
			if c.Has(folder + name) {
				return folder, true
			}
		}
		if folder == "" {
			return "", false
		}
	}
}
