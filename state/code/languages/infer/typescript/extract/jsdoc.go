package extract

import (
	"cmp"
	"iter"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A doc is the JSDoc comment of a JavaScript declaration, or "".
type doc string

// docAt returns the last JSDoc comment before a declaration, even across blank lines, unless
// that comment declares a type of its own.
func (w *walker) docAt(at uint32) doc {
	if !w.untyped {
		return ""
	}
	floor := max(0, int(at)-compact.MaxComment)
	if before := strings.TrimRight(w.src[floor:at], " \t\r\n"); strings.HasSuffix(before, "*/") {
		at = uint32(floor + len(before))
	}
	comments := w.src[compact.CommentStart(w.src, at):at]
	start := strings.LastIndex(comments, "/**")
	if start < 0 || doc(comments[start:]).declaresType() {
		return ""
	}
	return doc(comments[start:])
}

func (d doc) declaresType() bool {
	return strings.Contains(string(d), "@typedef") || strings.Contains(string(d), "@callback")
}

// tags yields a reader for the text after each tag of a name, such as "@param".
func (w *walker) tags(d doc, tag string) iter.Seq[*docReader] {
	return func(yield func(*docReader) bool) {
		for _, rest, ok := strings.Cut(string(d), tag); ok; _, rest, ok = strings.Cut(rest, tag) {
			text := strings.TrimPrefix(rest, "s") // @returns
			if strings.IndexAny(text, " \t\r\n{") == 0 && !yield(&docReader{walker: w, rest: text[:min(len(text), compact.MaxComment)]}) {
				return
			}
		}
	}
}

// documented returns the type of the first tag of a name, if it has one.
func (w *walker) documented(d doc, tag string) id {
	for r := range w.tags(d, tag) {
		return r.braced()
	}
	return 0
}

// A docEntry is a parameter or a property, as a comment describes it.
type docEntry struct {
	name string
	typ  id
}

// documentedEntries returns what the tags of a name describe. The tags for "a.b" and "a[].b"
// make an object of the entry for "a".
func (w *walker) documentedEntries(d doc, tag string) (entries []docEntry) {
	owners := map[string]*shape{}
	for r := range w.tags(d, tag) {
		typ, path := r.braced(), r.subject()
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			entries = append(entries, docEntry{path, typ})
			continue
		}
		owner := path[:dot]
		if owners[owner] == nil {
			owners[owner] = w.newShape(ir.Object, 0)
			object := owners[owner].node
			name, many := strings.CutSuffix(owner, "[]")
			if many {
				object = w.Named(ir.Builtin, "Array", object)
			}
			if outer := strings.LastIndexByte(name, '.'); outer >= 0 && owners[name[:outer]] != nil {
				owners[name[:outer]].members[name[outer+1:]] = []id{w.Add(ir.Local, object)}
			} else if n := len(entries); n > 0 && entries[n-1].name == name {
				entries[n-1].typ = object
			}
		}
		owners[owner].members.add(path[dot+1:], w.Add(ir.Local, typ))
	}
	return entries
}

// templates declares a comment's type parameters in the current scope, and returns their List.
func (w *walker) templates(d doc) id {
	var list []id
	for r := range w.tags(d, "@template") {
		constraint := r.braced()
		for more := true; more; more = strings.HasPrefix(r.rest, ",") && r.accept(",") {
			optional := r.accept("[")
			own, fallback := r.word(), id(0)
			if optional && r.accept("=") {
				fallback = r.union()
				r.accept("]")
			}
			variable := w.Named(ir.TypeParameter, own, constraint, fallback)
			w.declare(w.scope, own, typeMeaning, variable)
			list, constraint = append(list, variable), 0
		}
	}
	return w.list(list)
}

// documentedHeritage gives a class the type arguments of its base, and its contracts.
func (w *walker) documentedHeritage(d doc, s *shape) {
	base := cmp.Or(w.documented(d, "@extends"), w.documented(d, "@augments"))
	if reference := w.Node(base); reference.Op == ir.Reference && len(s.bases) > 0 {
		instance := w.Node(s.bases[0])
		instance.Kids = append(instance.Kids[:1:1], reference.Kids[1:]...)
	}
	for r := range w.tags(d, "@implements") {
		s.contracts = append(s.contracts, r.braced())
	}
}

// docCast returns the type in the comment that directly precedes a parenthesis or a parameter.
func (w *walker) docCast(at uint32) id {
	if !w.untyped {
		return 0
	}
	const maxCast = 512
	before := strings.TrimRight(w.src[max(0, int(at)-maxCast):at], " \t\r\n")
	if !strings.HasSuffix(before, "*/") {
		return 0
	}
	return w.documented(doc(before[max(0, strings.LastIndex(before, "/**")):]), "@type")
}
