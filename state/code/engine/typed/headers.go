package typed

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A source is a file of a language with headers, as a node of the graph of includes.
type source struct {
	*unit
	index    int // in the tree's files
	header   bool
	checksum uint64
	includes func() []include
}

type include struct {
	*source
	at      uint32
	guessed bool
}

// headers know which file includes which, and which declare a name.
type headers struct {
	*resolver
	sources   sync.Map // *lang.File to *source
	declaring infer.Memo[string, []declarer]
}

// A declarer is what one file has of a name, outside any type.
type declarer struct {
	*source
	nodes  ref
	macros []*lang.Def
}

func (h *headers) source(f *lang.File) *source {
	if s, ok := h.sources.Load(f); ok {
		return s.(*source)
	}
	s := &source{unit: h.unit(f), header: h.rules.IsHeader(f.Path)}
	s.index, _ = slices.BinarySearchFunc(h.tree.Files(), f.Path, func(f *lang.File, path string) int { return strings.Compare(f.Path, path) })
	s.checksum = xxh3.HashStringSeed(f.Path, s.Surface)
	s.includes = sync.OnceValue(func() (includes []include) {
		for site := range s.Imports() {
			if files, _ := h.locator().Locate(f.Path, s.Text(site.Node)); len(files) > 0 {
				includes = append(includes, include{h.source(files[0]), site.At, len(files) > 1})
			}
		}
		return includes
	})
	stored, _ := h.sources.LoadOrStore(f, s)
	return stored.(*source)
}

// An includeSet is the files that one includes, directly or not, with itself.
//
// Walking even a thousand headers takes only microseconds, so a set is never kept. Its checksum
// stands in a file's inputs for every name that was found, or not found, within it.
type includeSet struct {
	subject *source
	// proven has the files that are reached without a guess.
	seen, proven bitset
	checksum     uint64
}

type bitset []uint64

func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 != 0 }
func (b bitset) add(i int)      { b[i/64] |= 1 << (i % 64) }

func (h *headers) includesOf(f *lang.File) *includeSet {
	s := &includeSet{subject: h.source(f), seen: make(bitset, len(h.tree.Files())/64+1)}
	guessed := s.spread([]*source{s.subject}, false)
	s.proven, s.checksum = slices.Clone(s.seen), s.checksum*31
	s.spread(guessed, true)
	return s
}

// spread adds what some files include, and returns the guesses that it did not follow.
func (s *includeSet) spread(pending []*source, guess bool) (guessed []*source) {
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; s.seen.has(next.index) {
			continue
		}
		s.seen.add(next.index)
		s.checksum += next.checksum
		for _, i := range next.includes() {
			if i.guessed && !guess {
				guessed = append(guessed, i.source)
			} else if !s.seen.has(i.index) {
				pending = append(pending, i.source)
			}
		}
	}
	return guessed
}

func (h *headers) declarers(name string) []declarer {
	return h.declaring.Get(name, func(name string) (all []declarer) {
		positions := map[*lang.File]int{}
		key := ir.DeclaresKey + name
		for _, f := range h.tree.Mentioning(key) {
			if s := h.source(f); s.published(key).exists() {
				positions[f], all = len(all), append(all, declarer{source: s, nodes: s.published(key)})
			}
		}
		for _, s := range h.tree.Defining(name, lang.Const, lang.Function) {
			if !h.isMacro(s) {
				continue
			}
			if _, ok := positions[s.File]; !ok {
				positions[s.File], all = len(all), append(all, declarer{source: h.source(s.File)})
			}
			all[positions[s.File]].macros = append(all[positions[s.File]].macros, s.Def)
		}
		slices.SortFunc(all, func(a, b declarer) int { return a.index - b.index })
		return all
	})
}

// isMacro reports whether a definition is at the top level, and yet not in the IR.
func (h *headers) isMacro(s lang.Symbol) bool {
	if strings.Contains(s.Def.Qualified, ".") {
		return false
	}
	for _, name := range [...]string{s.Def.Name, ir.Nameless} {
		for _, n := range h.unit(s.File).published(ir.DeclaresKey + name).children(0) {
			if d := n.symbol().Def; d != nil && d.At == s.Def.At {
				return false
			}
		}
	}
	return true
}

// declarersKey and a name asks which files declare it, for a file that includes none of them.
const declarersKey = "\x1f"

// maxDeclarers bounds the files in such a result. A name that more files declare is not looked for in them.
const maxDeclarers = 8

func (h *headers) findDeclarers(name string) *lookupResult {
	all := h.declarers(name)
	a := &lookupResult{fingerprint: uint64(count(len(all) > 0))}
	if len(all) > maxDeclarers {
		return a
	}
	for _, d := range all {
		a.nodes = append(a.nodes, d.root())
		a.dependOn(d.unit)
		for _, i := range d.includes() {
			a.fingerprint = xxh3.HashStringSeed(i.file.Path, a.fingerprint)
		}
	}
	return a
}

// visible calls visit with each included file that declares a name. A header may rely on what was included
// before it, so if it includes none, it sees the files that include it, or else the only header that has
// the name. An evaluator without an includeSet sees every header.
func (e *evaluator) visible(name string, from *unit, visit func(d declarer, likely bool)) {
	all, found := e.headers.declarers(name), false
	for _, d := range all {
		switch {
		case e.includeSet == nil && (d.header || d.unit == from):
			visit(d, false)
		case e.includeSet != nil && e.includeSet.seen.has(d.index):
			visit(d, !e.includeSet.proven.has(d.index))
			found = true
		}
	}
	if found || e.includeSet == nil || !e.includeSet.subject.header || name == ir.Everything {
		return
	}
	if len(e.ask(declarersKey+name).nodes) == 0 {
		return
	}
	var inHeaders []declarer
	for _, d := range all {
		if slices.ContainsFunc(d.includes(), func(i include) bool { return i.source == e.includeSet.subject }) {
			visit(d, true)
			found = true
		} else if d.header {
			inHeaders = append(inHeaders, d)
		}
	}
	if !found && len(inHeaders) == 1 {
		visit(inHeaders[0], true)
	}
}

// A qualifiedName is a name in a namespace, as a file looks it up.
type qualifiedName struct {
	namespace, name string
	from            *unit
}

// headerModel is the [Headers] model.
type headerModel struct{ classes }

// bareName takes no value for a namespace, since it may be a macro's work.
func (e headerModel) bareName(n ref, q query) []referent {
	if q.want == wantValue {
		return e.model.inScope(n.child(0), q)
	}
	return e.classes.bareName(n, q)
}

func (e headerModel) inNamespace(full string, q query) []referent {
	key := qualifiedName{full, q.name, q.from}
	if set := e.overloadSets[key]; set != nil && q.want == wantCallee {
		return slices.Clone(set)
	}
	var found []referent
	specialised := false
	e.eachIn(full, q.name, q.from, func(n ref, likely bool) {
		switch {
		case n.op() == ir.Alias && n.is(ir.Hidden):
			found = append(found, e.denote(n.value(), q.want)...)
		case n.op() == ir.Type && n.is(ir.Hidden):
			specialised = true
		case n.op() != ir.Type || !n.is(ir.Tagged) || q.want == wantType:
			found = append(found, referent{decl: n, likely: likely})
		}
	})
	if found = e.wanted(found, q); len(found) == 0 {
		return e.inUsed(full, q)
	}
	if found[0].decl.op() == ir.Function {
		if len(found) > maxScanned && q.want == wantCallee {
			e.overloadSets[key] = e.postponeMost(found)
			return slices.Clone(e.overloadSets[key])
		}
		return found
	}
	best := slices.MinFunc(found, func(a, b referent) int { return e.compareDeclarations(a.decl, b.decl) })
	best.likely = best.likely || specialised
	return []referent{best}
}

// exists reports whether a declaration holds, which one by [ir.Writer.OnlyIf] may not.
func (e *evaluator) exists(decl ref) bool {
	condition := decl.child(ir.DeclCondition)
	return condition.op() != ir.Primitive || len(e.ask(ir.DeclaresKey+condition.text()).within) > 0
}

func (e *evaluator) eachIn(full, name string, from *unit, visit func(n ref, likely bool)) {
	each := func(nodes ref, likely bool) {
		for _, n := range nodes.children(0) {
			if n.owner().text() == full && e.exists(n) {
				visit(n, likely)
			}
		}
	}
	e.visible(name, from, func(d declarer, likely bool) { each(d.nodes, likely) })
	if full != "" {
		each(e.prelude().published(ir.DeclaresKey+name), false)
	}
}

// inUsed looks in the namespaces that a "using namespace" has added to one.
func (e *evaluator) inUsed(full string, q query) (found []referent) {
	e.eachIn(full, ir.Everything, q.from, func(directive ref, _ bool) {
		if q.searched == nil {
			q.searched = new([]ref)
		}
		if slices.Contains(*q.searched, directive) || e.Exhausted() {
			return
		}
		*q.searched = append(*q.searched, directive)
		e.Descend()
		defer e.Ascend()
		used := e.eval(directive.value())
		if used.kind != namespace {
			return
		}
		for _, m := range e.model.inNamespace(used.name, q) {
			// The global namespace stands in for one that a header's macro opens.
			if m.likely = m.likely || used.name == ""; used.name != "" || m.decl.exists() && e.rules.IsHeader(m.decl.unit.file.Path) {
				found = append(found, m)
			}
		}
	})
	return found
}

// compareDeclarations orders those of one thing: a definition first, then the nearest.
func (e *evaluator) compareDeclarations(a, b ref) int {
	if !a.exists() || !b.exists() {
		return int(b.id) - int(a.id)
	}
	return cmp.Or(
		count(a.is(ir.Prototype))-count(b.is(ir.Prototype)), nearness(e.subject, b.unit)-nearness(e.subject, a.unit),
		strings.Compare(b.unit.file.Path, a.unit.file.Path), int(a.id)-int(b.id))
}

// count returns 1 for true, so that truth values can be subtracted.
func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// callees adds to the functions of a bare name those beside its arguments' types.
func (e headerModel) callees(callee ref, referents []referent, args []argument) []referent {
	if callee.op() != ir.Name || len(referents) > 0 && (referents[0].decl.op() != ir.Function || referents[0].on.known()) {
		return referents
	}
	var searched []string
	for _, arg := range args {
		t := arg.value
		if t.isPointer() {
			t = t.arg(0)
		}
		if t.decl.op() != ir.Type {
			continue
		}
		if full := namespacesAround(t.decl)[0]; !slices.Contains(searched, full) {
			searched = append(searched, full)
			for _, m := range withOverloads(e.model.inNamespace(full, query{name: callee.text(), want: wantCallee, from: callee.unit}), args) {
				if m.decl.op() == ir.Function && !slices.ContainsFunc(referents, func(old referent) bool { return old.decl == m.decl }) {
					referents = append(referents, m)
				}
			}
		}
	}
	return referents
}
