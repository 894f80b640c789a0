package routes

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/trigram"
)

// frameworks returns the rule of every framework. A new one needs a line here.
var frameworks = sync.OnceValue(func() []*framework {
	return []*framework{
		goRouters(), django(), flask(), express(), nest(), fileRouters(), rails(), laravel(),
		spring(), springFunctions(), aspNet(), minimalAPIs(), rustRouters(), protobuf(), openAPI(),
	}
})

// A framework is a rule that finds the routes of a file.
type framework struct {
	// extensions are those of the files that it reads, between spaces. Of those it reads the ones
	// that have one of its clues, or whose paths it claims.
	extensions string
	clues      clues
	claims     func(path string) bool
	read       func(*source)
	// mayServe, if set, tells the files that may have handlers though no file of routes names them.
	mayServe func(path string) bool
}

// A style is how a framework writes its patterns and chooses among them.
type style struct {
	// marks has each character that starts a parameter or an optional part.
	marks string
	// inOrder is set where the first route that fits wins, and not the most specific.
	inOrder bool
	// hasFormat is set where any path may end with an extension, such as .json.
	hasFormat bool
	// anyCase is set where case does not matter, nor the hyphens that a slug would add.
	anyCase bool
	// keepsSlash is set where the slash of a route's own path "/" stays after a prefix.
	keepsSlash bool
	// abuts is set where a prefix and a path are joined as they are.
	abuts bool
}

// clues are texts, of which a file must have one to be worth parsing.
type clues []clue

type clue struct {
	text  []byte
	query trigram.Query
}

// cluesOf splits a list at its bars.
func cluesOf(list string) (all clues) {
	for text := range strings.SplitSeq(list, "|") {
		all = append(all, clue{[]byte(text), trigram.QueryOf(text)})
	}
	return all
}

// in reads a file only if its trigrams admit a clue.
func (c clues) in(checkout Checkout, f *view.File) (bool, error) {
	first := slices.IndexFunc(c, func(c clue) bool { return f.MayHave(c.query) })
	if first < 0 {
		return false, nil
	}
	text, err := checkout.Text(f)
	return slices.ContainsFunc(c[first:], func(c clue) bool { return f.MayHave(c.query) && bytes.Contains(text, c.text) }), err
}

func listed(list, word string) bool { return compact.Listed(list, word) }

// A provision is what one file says of routes. It holds on to no snapshot and no text.
//
// A router is a key that the files which share it agree on: the id of a definition, a position,
// or a function's id with that of a parameter.
type provision struct {
	endpoints []*endpoint
	mounts    []mount
	// prefixes are those that routers are made with. They have no parent, and follow any mount's.
	prefixes []mount
	// same has pairs of keys that are one router.
	same [][2]string
	// roots are the routers that a server may listen with.
	roots []string
}

// root is the router of the routes that are declared whole.
const root = "/"

// An endpoint is a route as its own declaration has it.
type endpoint struct {
	router string
	// methods are nil for any.
	methods []string
	path    string
	style   *style
	// constraints has a regular expression for some of the parameters.
	constraints map[string]string
	// name follows the names of its routers. aliases are whole.
	name    string
	aliases []string
	// handler is zero for one that has no name.
	handler, contract ref
	at, start, end    int
	// operation is its operationId, and isDocument is set for one that an OpenAPI document declares.
	operation  string
	isDocument bool
	isPage     bool
	// isPrefix is set for one that also serves all paths below its own.
	isPrefix bool
	// file is set if it is declared in another than the one that was read. within is then where that is included.
	file   string
	within int
}

// A mount puts the routes of one router under another's.
type mount struct {
	parent, child string
	prefix, name  string
	constraints   map[string]string
	// overrides is set if the prefix replaces the one that the child was made with.
	overrides bool
	// isDefault is set for one that holds only if the child has no other.
	isDefault bool
	at        int
}

// A ref is a symbol of any snapshot.
type ref struct{ path, qualified string }

func refOf(s view.Symbol) ref {
	switch {
	case s.File == nil:
		return ref{}
	case s.Def == nil:
		return ref{path: s.File.Path}
	}
	return ref{s.File.Path, strings.Clone(s.Def.Qualified)}
}

func (r ref) in(c Checkout) view.Symbol {
	s := view.Symbol{File: c.File(r.path)}
	if s.File != nil && s.File.Facts != nil && r.qualified != "" {
		s.Def = s.File.Facts.Def(r.qualified)
	}
	return s
}
