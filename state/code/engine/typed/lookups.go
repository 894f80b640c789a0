package typed

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// A lookupResult is what the files of a tree have published under one key, or the root nodes
// of the files that a [Locator] found. It is shared by all evaluators, and never changed.
type lookupResult struct {
	nodes []ref
	// within has the nodes of an [ir.DeclaresKey] or an [ir.ExtendingKey] by their namespace.
	// A private extending function is under its file's [privateTo] instead.
	within map[string][]ref
	// namespace is one that exists: that which was asked about, or one outside the checkout.
	namespace   string
	fingerprint uint64
	*derived
}

// Fingerprint implements [infer.LookupResult].
func (a *lookupResult) Fingerprint() uint64 { return a.fingerprint }

// dependOn makes the fingerprint change whenever what other files can see of u does.
func (a *lookupResult) dependOn(u *unit) {
	a.fingerprint = xxh3.HashStringSeed(u.file.Path, a.fingerprint*31+u.Surface)
}

func (r *resolver) unit(f *lang.File) *unit {
	u, ok := r.units.Load(f)
	if !ok {
		u, _ = r.units.LoadOrStore(f, r.of(f).open(f))
	}
	return u.(*unit)
}

// find returns the result of a lookup, once for all the evaluators of a tree.
func (r *resolver) find(q infer.Lookup) *lookupResult {
	if r.peer != nil && q.Folder != r.tag {
		return r.peer.find(q)
	}
	return r.answers.Get(q, func(q infer.Lookup) *lookupResult {
		switch {
		case q.Search:
			return r.locate(q)
		case strings.HasPrefix(q.Name, declarersKey):
			return r.headers.findDeclarers(q.Name[len(declarersKey):])
		case strings.ContainsAny(q.Name[:1], globalsKey+lineageKey+parametersKey+targetsKey+wildcardsKey):
			return r.derive(q.Name)
		case strings.HasPrefix(q.Name, ir.NamespaceKey):
			return r.findNamespace(q.Name)
		}
		return r.findPublished(q.Name)
	})
}

// fileLookup asks for the files that an [ir.File] node means.
func fileLookup(n ref) infer.Lookup {
	folder := infer.Parent(n.unit.file.Path)
	return infer.Lookup{Folder: folder, Name: n.unit.file.Path[len(folder):] + "\x00" + n.text(), Search: true}
}

func (r *resolver) locate(q infer.Lookup) *lookupResult {
	base, text, _ := strings.Cut(q.Name, "\x00")
	files, namespace := r.locator().Locate(q.Folder+base, text)
	a := &lookupResult{namespace: namespace, fingerprint: xxh3.HashString(namespace)}
	for _, f := range files {
		a.nodes = append(a.nodes, r.unit(f).root())
		a.dependOn(r.unit(f))
	}
	return a
}

// ownNamespace is the fingerprint of one that the checkout declares.
const ownNamespace = 1

// findNamespace says only whether a namespace exists, so that what its files hold
// is no input of those that name it.
func (r *resolver) findNamespace(key string) *lookupResult {
	if len(r.tree.Mentioning(key)) > 0 {
		return &lookupResult{namespace: key, fingerprint: ownNamespace}
	}
	if _, ok := slices.BinarySearch(r.prelude().file.Facts.Names, lang.KeyOf(key)); ok {
		return &lookupResult{namespace: key, fingerprint: 2}
	}
	return &lookupResult{}
}

func (r *resolver) findPublished(key string) *lookupResult {
	a := &lookupResult{}
	for _, f := range r.tree.Mentioning(key) {
		if u := r.unit(f); u.published(key).exists() {
			r.addPublished(a, key, u)
			a.dependOn(u)
		}
	}
	r.addPublished(a, key, r.prelude())
	return a
}

func (r *resolver) addPublished(a *lookupResult, key string, u *unit) {
	for _, n := range u.published(key).children(0) {
		switch key[:1] {
		case ir.DeclaresKey:
			if r.isJava() && r.inPeer(n) && n.op() != ir.Type { // Java finds the rest in a class for their file
				a.addWithin(inFacades+n.owner().text(), n)
			} else if others := a.within[n.owner().text()]; !u.isPrelude() || len(others) == 0 || others[0].unit.isPrelude() {
				// The prelude yields to a checkout that is the standard library itself.
				a.addWithin(n.owner().text(), n)
			}
			continue
		case ir.ExtendingKey:
			if n.is(ir.Private) {
				a.addWithin(privateTo(u), n)
			} else {
				a.addWithin(namespacesAround(n)[0], n)
			}
		}
		a.nodes = append(a.nodes, n)
	}
}

func (a *lookupResult) addWithin(namespace string, n ref) {
	if a.within == nil {
		a.within = map[string][]ref{}
	}
	a.within[namespace] = append(a.within[namespace], n)
}

// privateTo returns a name for a file that no namespace has.
func privateTo(u *unit) string { return "/" + u.file.Path }

func (r *resolver) lookupOf(key string) infer.Lookup { return infer.Lookup{Folder: r.tag, Name: key} }

// ask returns what is published under a key, and records that the file depends on it.
func (e *evaluator) ask(key string) *lookupResult { return e.lookups.Ask(e.lookupOf(key), e.find) }

func (e *evaluator) namespaceExists(full string) bool {
	// Most names end no namespace, and then one question serves for every scope.
	return e.ask(ir.NamespaceKey+"."+ir.Last(full)).namespace != "" && e.ask(ir.NamespaceKey+full).namespace != ""
}

// nearness ranks a file by how much of its path it shares with another's.
func nearness(from, to *unit) int {
	if from == to {
		return len(from.file.Path) + 1
	}
	return infer.Shared(from.file.Path, to.file.Path)
}
