// Package routes joins the requests that a checkout's code sends to the code that serves them.
//
// A file provides routes, on routers that any file may mount under a prefix, and consumes them by
// a URL or a name. A [framework] is a rule that reads the first from a file's [sketch], and
// clients.go has the rules for the second. An [Index] joins the files of one snapshot.
//
// Nothing is read until a question needs it, so indexing costs nothing more. What was read of a
// file stays with the file, with every answer that it had from the rest of the checkout, and
// is used again only while those are the same. So an updated index equals a new one.
//
// Everything exported is safe for concurrent use, and what it returns must not be changed.
package routes

import (
	"context"
	"iter"
	"strings"

	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// A Checkout is the snapshot that an index is of.
type Checkout interface {
	Files() []*view.File
	File(path string) *view.File
	Text(*view.File) (view.Text, error)
	Trees() iter.Seq[*view.Tree]
	TreeOf(*view.File) *view.Tree
	Links(context.Context, *view.File) (*lang.Links, error)
	Defining(name string) iter.Seq[view.Symbol]
}

// The methods that are not HTTP's own.
const (
	Any = "ANY"
	RPC = "RPC"
)

// A Route is one method and one whole pattern, and what serves them.
type Route struct {
	Method, Pattern string
	// Position is where it is declared.
	view.Position
	// Handler serves it. Where that has no name or is a library's, Handler is the definition or
	// the file that has the declaration.
	Handler view.Symbol
	// Start and End bound the declaration.
	Start, End int
	// Contract, if set, stands for Handler: the method of an interface or of a protobuf service that it
	// implements, or the class that a framework finds it in.
	Contract view.Symbol
	// Partial is set if the pattern may lack a prefix, which is computed or is given where no rule looks.
	Partial bool

	names []string
	style *style
	forms []form
	// order has the offsets of the mounts that lead to it, outermost first, and then its own.
	order []int
	// isPage is set for one that serves a page of a front end, and so is seldom a script's request.
	isPage   bool
	isInline bool
}

func (r *Route) String() string { return r.Method + " " + r.Pattern }

// Inline reports whether the handler is only a part of [Route.Handler].
func (r *Route) Inline() bool { return r.isInline }

// Holds reports whether an offset of its file is within the declaration.
func (r *Route) Holds(at int) bool { return r.Start <= at && at < r.End }

// A Request is a place that sends one, or has its URL.
type Request struct {
	view.Position
	*request
}

// request is what a file alone says of a [Request].
type request struct {
	at int
	// method is "" if it is not known.
	method string
	// Either url or name is set, unless nothing is known. Each unknown part of url is a [hole].
	url, name string
	// based is set if the client may put a base before the URL, and base is that where it is known.
	based bool
	base  string
	// IsLink is set for one that is left to a browser to send: a link, a form or a redirect.
	IsLink bool
	// fromScript is set for the request of a front end's script, and inTest for that of a test.
	fromScript, inTest bool
}

// hole stands in a text for a part that is computed.
const hole = "\x00"

const methodsOfHTTP = " GET POST PUT PATCH DELETE HEAD OPTIONS TRACE CONNECT "

// IsRequest reports whether a text is written as a request: a method, then a path or a URL.
func IsRequest(text string) bool {
	_, ok := parseRequest(text)
	return ok
}

func parseRequest(text string) (*request, bool) {
	words := strings.Fields(text)
	if len(words) == 3 && strings.HasPrefix(words[2], "HTTP/") {
		words = words[:2]
	}
	if len(words) != 2 {
		return nil, false
	}
	method, url := strings.ToUpper(words[0]), words[1]
	if _, rest, absolute := strings.Cut(url, "://"); absolute {
		_, rest, _ = strings.Cut(rest, "/")
		url = "/" + rest
	}
	return &request{method: method, url: url}, listed(methodsOfHTTP+Any+" "+RPC+" ", method) && strings.HasPrefix(url, "/")
}
