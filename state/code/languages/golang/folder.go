package golang

import (
	"cmp"
	"go/build/constraint"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// A source is one Go file, in the checkout or in a dependency.
type source struct {
	file *lang.File // nil in a dependency
	name string
	// byName is the part of the constraint that is known without reading the file.
	byName constraint.Expr
	header func() *header
}

func newSource(name string, file *lang.File, load func() *header) *source {
	return &source{file: file, name: name, byName: nameConstraint(name), header: sync.OnceValue(load)}
}

func (s *source) skeleton() *skeleton { return &s.header().skeleton }

func (s *source) isTest() bool { return strings.HasSuffix(s.name, "_test.go") }

func (s *source) constraint() constraint.Expr {
	h := s.header()
	c := and(s.byName, h.constraint)
	if slices.ContainsFunc(h.imports, func(spec importSpec) bool { return spec.path == "C" }) {
		c = and(c, &constraint.TagExpr{Tag: "cgo"})
	}
	return c
}

func (s *source) in(p platform) bool { return p.satisfies(s.byName) && p.satisfies(s.constraint()) }

const inCheckout = "./"

// A folder is a directory with Go files.
type folder struct {
	// id is the directory after inCheckout in the checkout, and the import path outside it.
	id      string
	module  *module // nil if there is no go.mod above it
	sources []*source
	// selections is guarded by the planner's lock.
	selections map[variant]*selection
}

func (f *folder) inTree() bool { return strings.HasPrefix(f.id, inCheckout) }

// A variant names one package that can be made of a folder's files.
type variant struct {
	pkg      string // empty for the one that an import means
	platform platform
	tests    bool
	// ignored is a file that no build has, such as a generator marked ignore. It is
	// checked with the files of its package, but they are not checked with it.
	ignored *source
}

// A selection is the files that make up a variant, with a digest of their skeletons.
type selection struct {
	folder  *folder
	pkg     string
	sources []*source
	// imports are the paths that the skeletons import.
	imports []string
	digest  lang.Hash
}

func (f *folder) selection(v variant) *selection {
	if s := f.selections[v]; s != nil {
		return s
	}
	if !f.inTree() && f.selections == nil {
		f.readHeaders(v.platform)
	}
	var built []*source
	for _, src := range f.sources {
		if src == v.ignored || (v.tests || !src.isTest()) && src.in(v.platform) {
			built = append(built, src)
		}
	}
	s := &selection{folder: f, pkg: cmp.Or(v.pkg, importable(built))}
	s.sources = slices.DeleteFunc(built, func(src *source) bool { return cmp.Or(src.header().pkg, s.pkg) != s.pkg })
	// Of two declarations of one name the checker keeps the first, which should be
	// the one in a file that only this variant has.
	if v.platform != hostPlatform() || v.ignored != nil {
		var special, usual []*source
		for _, src := range s.sources {
			if src.in(hostPlatform()) {
				usual = append(usual, src)
			} else {
				special = append(special, src)
			}
		}
		s.sources = append(special, usual...)
	}

	key := newDigest(f.id, s.pkg)
	for _, src := range s.sources {
		key.text(src.name)
		key.hash(src.skeleton().digest)
		for _, imported := range src.skeleton().imports {
			s.imports = append(s.imports, imported.path)
		}
	}
	slices.Sort(s.imports)
	s.imports, s.digest = slices.Compact(s.imports), key.sum()
	if f.selections == nil {
		f.selections = map[variant]*selection{}
	}
	for _, earlier := range f.selections { // most folders are the same on every platform
		if earlier.digest == s.digest {
			s = earlier
			break
		}
	}
	f.selections[v] = s
	return s
}

// readHeaders parses a dependency's files on every core, since other plans wait meanwhile.
func (f *folder) readHeaders(p platform) {
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for _, src := range f.sources {
		reading.Go(func() error { return bug.Guard(func() error { src.in(p); return nil }) })
	}
	_ = reading.Wait() // a panic comes again at the header's next use
}

// importable returns the name of the package that an import of these files means:
// the commonest among those that are neither a program nor a test.
func importable(sources []*source) string {
	votes := map[string]int{}
	best := "main"
	for _, src := range sources {
		if pkg := src.header().pkg; pkg != "main" && pkg != "" && (!src.isTest() || !strings.HasSuffix(pkg, "_test")) {
			if votes[pkg]++; votes[pkg] > votes[best] {
				best = pkg
			}
		}
	}
	return best
}
