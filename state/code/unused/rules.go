package unused

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// rules say how the code of one language comes to be used without a link.
type rules struct {
	// exact is set if every use has the link that the compiler would give it. Elsewhere a
	// method is used if its name is, on any value.
	exact bool
	// inherits is set if a class has its bases in its header, and discovers if frameworks find
	// classes by those.
	inherits, discovers bool
	// structural is set if a library can call the methods of a class that has none of its bases.
	structural bool
	// mark starts a decorator, and has its name as a group. One that is not listed in inert
	// may register what it is on.
	mark  *regexp.Regexp
	inert string
	// protocol matches the names of the methods that the language or its libraries call on any object.
	protocol *regexp.Regexp
	// reflective matches code that may call anything in its file by a computed name.
	reflective phrases
	// survey sets library and loaded in the language's files.
	survey func(s *search, files []*file) error
	// judge says what the language's own conventions make of a definition.
	judge func(declaration) standing
}

var allRules = sync.OnceValue(func() map[string]*rules {
	return map[string]*rules{
		"go": goRules(), "typescript": typescriptRules(), "python": pythonRules(), "jvm": jvmRules(), "csharp": csharpRules(), "rust": rustRules(),
	}
})

// rulesFor returns nil for a language in which too much is found by convention to judge anything.
func rulesFor(language string) *rules { return allRules()[language] }

// A keep says when a definition is used though nothing links to it.
type keep uint8

const (
	ifUsed keep = iota
	withOwner
	always
)

// A standing is what is known of a definition before any link is followed.
type standing struct {
	rules *rules
	keep  keep
	// public is set if code outside its package could name it, and internal if no other project's could.
	public, internal bool
	// private is set for a member that not even a subclass or a base can name.
	private bool
	// declares is set for a member that other types' methods of its name may implement or override.
	declares bool
}

// A declaration is a definition as [rules.judge] sees it.
type declaration struct {
	*lang.Def
	file *file
	text graph.Text
	// head is the code before its name, without comments and strings.
	head []byte
	// owner is the type or the function that has it, or nil.
	owner *lang.Def
}

// has reports whether one of some words is before the name.
func (d declaration) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		for range graph.Text(d.head).Word(word) {
			return true
		}
		return false
	})
}

func (s *search) survey(context.Context) error {
	byRules := map[*rules][]*file{}
	for _, f := range s.files {
		if f.rules != nil {
			byRules[f.rules] = append(byRules[f.rules], f)
		}
	}
	for r, files := range byRules {
		if err := r.survey(s, files); err != nil {
			return err
		}
	}
	return nil
}

// judge gives each node its owner and its standing.
func (s *search) judge(ctx context.Context) error {
	for _, f := range s.files {
		text, err := s.Text(f.File)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		whole := s.keepsWhole(f, text)
		for i := range f.Facts.Defs {
			d := declaration{Def: &f.Facts.Defs[i], file: f, text: text}
			n := f.nodes[d.Def]
			if owner := s.ownerOf(f, d.Def); owner != nil && owner != n {
				if d.owner = owner.Def; n.owner == nil {
					n.owner, owner.members = owner, append(owner.members, n)
				}
			}
			own := standing{keep: always, declares: d.owner != nil && (d.owner.Kind == lang.Interface || f.rules == nil || !f.rules.exact)}
			if !whole {
				if own, err = s.standingOf(d, sharesSpan(f.Facts.Defs, i)); err != nil {
					return err
				}
			}
			own.rules, own.keep, own.public = f.rules, max(own.keep, n.keep), own.public || n.public
			n.standing = own
		}
	}
	return nil
}

// keepsWhole reports whether nothing in a file is to be listed: it is not the project's own to
// edit, is found by its place, or is not understood.
func (s *search) keepsWhole(f *file, text graph.Text) bool {
	r := f.rules
	return r == nil || f.opaque || f.Facts.Problem != "" || slices.Contains(s.TreeOf(f.File).Skipped(), f.File) ||
		filetype.IsBuilt(f.Path, text) || filetype.IsTemplate(f.Path) ||
		inFolder(f.Path, " vendor _vendor third_party node_modules testdata ") ||
		!r.exact && (f.IsTest() || filetype.IsMigration(f.Path) || r.reflective.in(text))
}

// ownerOf returns the type or the function that has a definition. A namespace owns nothing.
func (s *search) ownerOf(f *file, def *lang.Def) *node {
	name, ok := strings.CutSuffix(f.key(def.Qualified).qualified, "."+def.Name)
	if owner := s.byKey[f.key(name)]; ok && owner != nil && owner.Def.Kind != lang.Module {
		return owner
	}
	return nil
}

// sharesSpan reports whether a definition cannot be deleted without another, as in "var a, b = f()".
func sharesSpan(defs []lang.Def, i int) bool {
	same := func(j int) bool { return j >= 0 && j < len(defs) && defs[j].Start == defs[i].Start }
	return same(i-1) || same(i+1)
}

func (s *search) standingOf(d declaration, shared bool) (standing, error) {
	r := d.file.rules
	head := d.text[d.Start:max(d.Start, d.At)]
	s.syntaxOf(d.file.File).Scan(head, func(span lexer.Span) {
		if span.Kind == lexer.Code {
			d.head = append(append(d.head, head[span.Start:span.End]...), ' ')
		}
	})
	entry, err := s.Entry(graph.Symbol{File: d.file.File, Def: d.Def})
	own := r.judge(d)
	inInterface := d.owner != nil && d.owner.Kind == lang.Interface
	own.declares = inInterface || d.owner != nil && !r.exact
	isMember := d.Kind == lang.Method || d.Kind.IsType() && d.owner != nil
	switch {
	case entry != lang.ByName && entry != lang.Implicit, d.Kind == lang.Module, r.isMarked(d.head):
		own.keep = always
	case entry == lang.Implicit && !r.exact, shared, inInterface, d.Kind == lang.Field,
		d.owner != nil && (!isMember || !d.owner.Kind.IsType() || d.Name == d.owner.Name),
		d.Kind == lang.Method && r.protocol != nil && r.protocol.MatchString(d.Name):
		own.keep = max(own.keep, withOwner)
	}
	return own, err
}

func (r *rules) isMarked(head []byte) bool {
	return r.mark != nil && slices.ContainsFunc(r.mark.FindAllSubmatch(head, -1), func(m [][]byte) bool { return !compact.Listed(r.inert, string(m[1])) })
}

// inFolder reports whether a file is below a folder whose name is in a list.
func inFolder(file, names string) bool {
	folders := strings.Split(strings.ToLower(file), "/")
	return slices.ContainsFunc(folders[:len(folders)-1], func(folder string) bool { return compact.Listed(names, folder) })
}

// isSample reports whether a file shows or tries out a project, so that its programs do not make that an application.
func isSample(file string) bool {
	return filetype.IsTest(file) || strings.HasPrefix(file, "_") || strings.Contains(file, "/_") ||
		inFolder(file, " example examples sample samples demo demos benchmark benchmarks bench doc docs tools hack scripts ")
}

// nearest returns the innermost folder around a file that has a file of one of the names.
func (s *search) nearest(f *file, names ...string) (folder string, ok bool) {
	return lang.Checkout(func(path string) (string, bool) { return "", s.File(path) != nil }).Nearest(f.Path, names...)
}

// contains reports whether the file at a path has a text.
func (s *search) contains(path, wanted string) (bool, error) {
	f := s.File(path)
	if f == nil || f.Unread() != nil {
		return false, nil
	}
	text, err := s.Text(f)
	return bytes.Contains(text, []byte(wanted)), err
}
