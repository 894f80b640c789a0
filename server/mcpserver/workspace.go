package mcpserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roost/roost/state/infra/registry"
)

// rootsTimeout is how long calls wait for a client to list the roots that it offered.
const rootsTimeout = 2 * time.Second

// rootsInput names the request for roots that is put to a stateless client.
const rootsInput = "roots"

// A workspace works out where the client works: in its first root, or else where it
// started roost. A call may name another of its roots.
type workspace struct {
	client  Client
	prepare func(dirs []string)
	send    func([]byte)

	mu sync.Mutex
	// dir is "" until the client has had its chance to offer roots.
	dir string
	// others are the client's further roots.
	others []string
	offers bool
	// asked counts the requests for roots. Only the answer to the last one counts.
	asked int
	// pending is closed when the last request is answered or given up; nil if there is none.
	pending chan struct{}
}

func newWorkspace(client Client, prepare func([]string), send func([]byte)) *workspace {
	return &workspace{client: client, prepare: prepare, send: send}
}

// opened takes note of what an opening request says about roots.
func (w *workspace) opened(message *Message) {
	if message.Method != mcp.MethodInitialize && message.Method != mcp.MethodServerDiscover {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.offers = !w.client.Fixed && message.Params.Capabilities.Roots != nil
	if !w.offers && !w.offersInput(message) && w.dir == "" {
		w.chooseRoot(nil)
	}
}

func (w *workspace) offersInput(message *Message) bool {
	return !w.client.Fixed && message.modern() && message.Params.Meta.Capabilities.Roots != nil
}

// ask requests the client's roots, if it offers them.
func (w *workspace) ask() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.offers {
		w.request()
	}
}

func (w *workspace) request() {
	w.asked++
	if w.pending == nil {
		w.pending = make(chan struct{})
	}
	w.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%q}`+"\n", w.requestID(), mcp.MethodListRoots))
}

func (w *workspace) requestID() string { return fmt.Sprintf(`"roost-roots-%d"`, w.asked) }

// answered takes the client's answer to a request for roots, however late.
func (w *workspace) answered(message *Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.asked > 0 && string(message.ID) == w.requestID() {
		w.chooseRoot(message.Result)
	}
}

// needsInput reports whether a stateless client has yet to be asked for its roots.
// Such a client takes no requests; it repeats the call with the answer attached.
func (w *workspace) needsInput(call Call) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	roots, answers := call.Params.InputResponses[rootsInput]
	switch {
	case answers && !w.client.Fixed:
		w.chooseRoot(roots)
	case w.dir != "":
	case w.offersInput(call.Message):
		return call.Method != mcp.MethodResourcesList // whose result has no way to ask
	case !w.offers:
		w.chooseRoot(nil)
	case w.asked == 0:
		w.request() // the client never said that it was initialized
	}
	return false
}

func (h Handler) askForRoots(call Call) []byte {
	r := h.replyTo(call)
	r.Result.Type = mcp.ResultTypeInputRequired
	r.Result.Requests = mcp.InputRequests{rootsInput: mcp.NewRootsInputRequest()}
	return encode(r)
}

// giveUp stops waiting for roots.
func (w *workspace) giveUp() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending != nil && w.dir == "" {
		w.chooseRoot(nil)
	}
	w.release()
}

// chooseRoot takes the roots that can be a workspace from a roots/list result.
func (w *workspace) chooseRoot(result json.RawMessage) {
	var listed mcp.ListRootsResult
	if result != nil {
		_ = json.Unmarshal(result, &listed) // a client that errs has offered nothing
	}
	var dirs []string
	for _, root := range listed.Roots {
		if path, ok := rootPath(root.URI); ok && !registry.TooBroad(path, w.client.Home) && !slices.Contains(dirs, path) {
			dirs = append(dirs, path)
		}
	}
	if dirs == nil {
		dirs = []string{w.client.Dir}
	}
	if dirs[0] != w.dir || !slices.Equal(dirs[1:], w.others) {
		w.dir, w.others = dirs[0], dirs[1:]
		w.prepare(dirs)
	}
	w.release()
}

func (w *workspace) release() {
	if w.pending != nil {
		close(w.pending)
		w.pending = nil
	}
}

// rootPath returns the canonical folder that a root's URI names.
func rootPath(uri string) (string, bool) {
	// Some clients encode nothing, and Cursor leaves out the scheme too. So a path that exists
	// as written is meant as written.
	if written := strings.TrimPrefix(uri, "file://"); filepath.IsAbs(written) {
		if dir, err := registry.Folder(written); err == nil {
			return dir, true
		}
	}
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" || parsed.Path == "" {
		return "", false
	}
	dir, err := registry.Folder(parsed.Path)
	return dir, err == nil
}

// of returns the folder that a call comes from.
func (w *workspace) of(call Call) string {
	dir, others := w.await()
	dir = cmp.Or(dir, w.client.Dir)
	homeless := registry.TooBroad(dir, w.client.Home)
	var arguments struct{ Workspace string }
	if !homeless && len(others) == 0 || json.Unmarshal(call.Params.Arguments, &arguments) != nil || !filepath.IsAbs(arguments.Workspace) {
		return dir
	}
	named, err := registry.Canonical(arguments.Workspace)
	if err != nil {
		return dir
	}
	// Another root may be another owner's.
	if i := slices.IndexFunc(others, func(root string) bool { return registry.Within(named, root) }); i >= 0 {
		return others[i]
	}
	// With no workspace of its own, a client works where its call says. That gets a
	// folder declared on a model's word, so it must be a git checkout: ~/.ssh is not.
	if loc := registry.Around(named, w.client.Home); homeless && loc.GitDir != "" {
		return loc.Root
	}
	return dir
}

func (w *workspace) await() (dir string, others []string) {
	w.mu.Lock()
	dir, others, pending := w.dir, w.others, w.pending
	w.mu.Unlock()
	if pending == nil {
		return dir, others
	}
	select {
	case <-pending:
	case <-time.After(rootsTimeout):
		w.giveUp()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dir, w.others
}
