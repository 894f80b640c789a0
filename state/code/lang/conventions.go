package lang

// Structure is implemented by a language that can name the parts of its code. Without
// it, every change to a definition is one to its body.
type Structure interface {
	// Signature returns the part of a definition's tokens that its users must agree
	// with. The tokens of a type come without those of its members.
	Signature(kind Kind, tokens []string) string
	// Loose splits the tokens that a file has outside its definitions into what it
	// imports, one entry each, and the rest.
	Loose(tokens []string) (imports, rest []string)
	// Binds returns the one name that an entry of Loose brings into the file. It is "" if
	// the import may matter to a file that does not have such a name, as a wildcard may.
	Binds(entry string) string
	// Preamble returns the comment in which a file describes its package, or "".
	Preamble(path string, src []byte) string
}

// Runtime is implemented by a resolver that knows how code comes to run where no
// other code names it. Without it, a language has no tests and no entry points.
type Runtime interface {
	// Entry says what may start a definition, or with no Def the file itself.
	Entry(s Symbol) (Entry, error)
	// RunsOnLoad reports whether loading a file executes a site in it. The site is
	// within holder, which has no Def at the top level.
	RunsOnLoad(holder Symbol, site Site) bool
	// LoadedWith returns the files that cannot be loaded without f, though they do
	// not import it, and whether the importers of f's module load f too.
	LoadedWith(f *File) (files []*File, imported bool)
	// TestCommands returns the shell commands that run some tests.
	TestCommands(run TestRun) (TestPlan, error)
}

// An Entry is what may start a definition, besides the code that names it.
type Entry uint8

// The entries.
const (
	ByName     Entry = iota // nothing else
	Program                 // a person, as a program
	Test                    // a test runner; a class stands for all of its tests
	OnLoad                  // the loading of its file
	Implicit                // the language or a library, through a value of its type, as with toString
	Injected                // a test runner, for the functions that request it, or one of its name that it overrides
	SetUp                   // a test runner, for each test class that has or inherits it: a set-up method, or an abstract class's test
	Registered              // a framework, with which a decorator may register it when its file is loaded
)
