package mcpserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roost/roost/state/infra/registry"
)

// rootsPatience is how long calls wait for a client to list the roots that it offered.
const rootsPatience = 2 * time.Second

// rootsInput names the request for roots that is put to a stateless client.
const rootsInput = "roots"

// A folder works out where the client works: in its first root, or else where it
// started roost.
type folder struct {
	client  Client
	prepare func(dir string)
	send    func([]byte)

	mu sync.Mutex
	// dir is "" until the client has had its chance to offer roots.
	dir    string
	offers bool
	// asked counts the requests for roots. Only the answer to the last one counts.
	asked int
	// pending is closed when the last request is answered or given up; nil if there is none.
	pending chan struct{}
}

func newFolder(client Client, prepare func(string), send func([]byte)) *folder {
	return &folder{client: client, prepare: prepare, send: send}
}

// opened takes note of what an opening request says about roots.
func (f *folder) opened(message *Message) {
	if message.Method != mcp.MethodInitialize && message.Method != mcp.MethodServerDiscover {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.offers = !f.client.Fixed && message.Params.Capabilities.Roots != nil
	if !f.offers && !f.offersInput(message) && f.dir == "" {
		f.settle(nil)
	}
}

func (f *folder) offersInput(message *Message) bool {
	return !f.client.Fixed && message.modern() && message.Params.Meta.Capabilities.Roots != nil
}

// ask requests the client's roots, if it offers them.
func (f *folder) ask() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.offers {
		f.request()
	}
}

func (f *folder) request() {
	f.asked++
	if f.pending == nil {
		f.pending = make(chan struct{})
	}
	f.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%q}`+"\n", f.requestID(), mcp.MethodListRoots))
}

func (f *folder) requestID() string { return fmt.Sprintf(`"roost-roots-%d"`, f.asked) }

// answered takes the client's answer to a request for roots, however late.
func (f *folder) answered(message *Message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.asked > 0 && string(message.ID) == f.requestID() {
		f.settle(message.Result)
	}
}

// needsInput reports whether a stateless client has yet to be asked for its roots.
// Such a client takes no requests; it repeats the call with the answer attached.
func (f *folder) needsInput(call Call) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	roots, answers := call.Params.InputResponses[rootsInput]
	switch {
	case answers && !f.client.Fixed:
		f.settle(roots)
	case f.dir != "":
	case f.offersInput(call.Message):
		return call.Method != mcp.MethodResourcesList // whose result has no way to ask
	case !f.offers:
		f.settle(nil)
	case f.asked == 0:
		f.request() // the client never said that it was initialized
	}
	return false
}

func (f Handler) askForRoots(call Call) []byte {
	r := f.replyTo(call)
	r.Result.Type = mcp.ResultTypeInputRequired
	r.Result.Requests = mcp.InputRequests{rootsInput: mcp.NewRootsInputRequest()}
	return encode(r)
}

// giveUp stops waiting for roots.
func (f *folder) giveUp() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pending != nil && f.dir == "" {
		f.settle(nil)
	}
	f.release()
}

// settle takes the first root that can be a workspace from a roots/list result.
func (f *folder) settle(result json.RawMessage) {
	var listed mcp.ListRootsResult
	if result != nil {
		_ = json.Unmarshal(result, &listed) // a client that errs has offered nothing
	}
	dir := f.client.Dir
	for _, root := range listed.Roots {
		if path, ok := rootPath(root.URI); ok && !registry.TooBroad(path, f.client.Home) {
			dir = path
			break
		}
	}
	if dir != f.dir {
		f.dir = dir
		f.prepare(dir)
	}
	f.release()
}

func (f *folder) release() {
	if f.pending != nil {
		close(f.pending)
		f.pending = nil
	}
}

// rootPath returns the canonical folder that a root's URI names.
func rootPath(uri string) (string, bool) {
	const scheme = "file://"
	// Some clients encode nothing, so a path that exists as written is meant as written.
	if len(uri) > len(scheme) && uri[:len(scheme)+1] == scheme+"/" {
		if dir, err := registry.Folder(uri[len(scheme):]); err == nil {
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
func (f *folder) of(call Call) string {
	dir := cmp.Or(f.await(), f.client.Dir)
	if !registry.TooBroad(dir, f.client.Home) {
		return dir
	}
	// With no workspace of its own, a client works where its call says. That gets a
	// folder declared on a model's word, so it must be a git checkout: ~/.ssh is not.
	var arguments struct{ Workspace string }
	if json.Unmarshal(call.Params.Arguments, &arguments) == nil && filepath.IsAbs(arguments.Workspace) {
		if place, err := registry.Locate(arguments.Workspace, f.client.Home); err == nil && place.GitDir != "" {
			return place.Root
		}
	}
	return dir
}

func (f *folder) await() string {
	f.mu.Lock()
	dir, pending := f.dir, f.pending
	f.mu.Unlock()
	if pending == nil {
		return dir
	}
	select {
	case <-pending:
	case <-time.After(rootsPatience):
		f.giveUp()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.dir
}
