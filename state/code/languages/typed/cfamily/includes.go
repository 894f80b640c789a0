package cfamily

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
)

// A locator finds what an #include means without knowing the build's search path.
type locator struct {
	tree lang.Tree
	// byName has the files by the last part of their paths.
	byName func() map[string][]*lang.File
}

func newLocator(tree lang.Tree) typed.Locator {
	return locator{tree, sync.OnceValue(func() map[string][]*lang.File {
		byName := map[string][]*lang.File{}
		for _, f := range tree.Files() {
			name := path.Base(f.Path)
			byName[name] = append(byName[name], f)
		}
		return byName
	})}
}

func (locator) Qualifier(*lang.File) string { return "" }

// A candidate is a file whose path ends with an include's.
type candidate struct {
	file *lang.File
	// root is the folder that the search path would have to hold.
	root string
	// shared is the length of the folder that it shares with the includer.
	shared int
	// usual says that root is a folder around the includer, or the "include" of one.
	usual bool
}

func (a candidate) compare(b candidate) int {
	return cmp.Or(b.shared-a.shared, count(b.usual)-count(a.usual))
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Locate takes the text of an include, with its opening quote or bracket. It gives the
// likeliest file first, and a second only if nothing but a guess sets that one aside.
func (l locator) Locate(from, text string) ([]*lang.File, string) {
	quoted, name := text[0] == '"', path.Clean(text[1:])
	if isCMake(name) {
		return nil, ""
	}
	if f := l.tree.File(path.Join(path.Dir(from), name)); f != nil && quoted && f.Path != from {
		return []*lang.File{f}, ""
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	found := l.candidates(from, name, quoted)
	// Where a platform has no header of its own, builds take it from a folder for all.
	if folder, rest, ok := strings.Cut(name, "/"); ok && (len(found) == 0 || found[0].shared == 0 && !found[0].usual && !isNative(found[0].root)) {
		if generic := l.candidates(from, folder+"-generic/"+rest, quoted); len(generic) > 0 {
			found = generic
		}
	}
	switch {
	case len(found) == 0:
		return nil, ""
	case len(found) > 1 && found[0].compare(found[1]) == 0:
		return []*lang.File{found[0].file, found[1].file}, ""
	}
	return []*lang.File{found[0].file}, ""
}

// candidates returns the files whose paths end with name, the likeliest first.
func (l locator) candidates(from, name string, quoted bool) (found []candidate) {
	for _, f := range l.byName()[path.Base(name)] {
		root, ok := strings.CutSuffix(f.Path, name)
		if !ok || root != "" && !strings.HasSuffix(root, "/") || f.Path == from {
			continue
		}
		// Beside a file, a name in brackets is more often the system's than the neighbour's.
		usual := strings.HasPrefix(from, root) && (quoted || root != infer.Parent(from)) ||
			strings.HasSuffix(root, "include/") && strings.HasPrefix(from, infer.Parent(root))
		if usual || quoted || !isStandard(name) {
			found = append(found, candidate{f, root, infer.Shared(from, root), usual})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(a.compare(b), count(isNative(b.root))-count(isNative(a.root)), strings.Count(a.root, "/")-strings.Count(b.root, "/"))
	})
	return found
}

// standard are the headers of C and POSIX that projects most often have namesakes of.
const standard = ` assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg stdatomic
	stdbool stddef stdint stdio stdlib string threads time wchar wctype dirent dlfcn endian err error fcntl fnmatch getopt glob
	grp malloc memory netdb poll pthread pwd regex sched search semaphore strings syslog termios unistd utime windows io `

func isStandard(name string) bool {
	return strings.HasPrefix(name, "sys/") || compact.Listed(standard, strings.TrimSuffix(name, ".h"))
}

// isNative reports whether a folder is named for this machine, whose build is the likeliest.
func isNative(folder string) bool {
	for part := range strings.SplitSeq(folder, "/") {
		switch part {
		case runtime.GOOS, runtime.GOARCH, "unix", "posix":
			return true
		case "x86", "x86_64":
			return runtime.GOARCH == "amd64"
		}
	}
	return false
}
