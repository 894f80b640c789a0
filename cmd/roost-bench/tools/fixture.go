package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// The names of what the fixture makes.
const (
	agent, provider, org = "ada", "echo", "acme"
	// committer is a provider that commits one new file.
	committer = "committer"
	// addedFunction and addedHandler, which has a route, are the checkout's changes.
	addedFunction, addedHandler = "added_by_the_benchmark", "refresh_for_the_benchmark"
	notes                       = 100
	// hostSecret lets the benchmark approve requests in its own home folder.
	hostSecret = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
)

// A fixture is an owner that has notes, an agent, a run, an organization and a changed
// file, so that every tool has something to work on.
type fixture struct {
	work.Sandbox
	roost contestant.Roost
	// helper makes the calls that are not timed.
	helper      *mcp.Client
	user, agent transports
	decide      func(protocol.Decision) protocol.Ruling
	owner       protocol.Owner
	bearer      [2]string
	subject     protocol.Definition
	// original is the subject's file before the change.
	original string
	serial   int

	// failure is the first error of an untimed step. After it no more calls are made.
	failure error
	undo    []func() error
}

// fail records the first error that is not nil.
func (f *fixture) fail(err error) { f.failure = cmp.Or(f.failure, err) }

// ask makes a call that is not timed.
func ask[T any](f *fixture, tool string, arguments mcp.Object) (result T) {
	if f.failure == nil {
		f.failure = f.helper.Decode(mcp.Call{Tool: tool, Arguments: arguments}, &result)
	}
	return result
}

// unique returns a name that it has not returned before.
func (f *fixture) unique(stem string) string {
	f.serial++
	return fmt.Sprint(stem, f.serial)
}

// write makes a file below the home folder, and returns its path.
func (f *fixture) write(name, text string) string {
	path := filepath.Join(f.Home, name)
	f.fail(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func (f *fixture) read(path string) string {
	text, err := os.ReadFile(path)
	f.fail(err)
	return string(text)
}

func (f *fixture) setUp(ctx context.Context, function string) (err error) {
	f.configure()
	bridge := f.roost.ServeJSON(f.Sandbox)
	bridge.Args = append(bridge.Args, "--tools", "all")
	if f.helper, err = contestant.Connect(ctx, f.Sandbox, bridge); err != nil {
		return err
	}
	f.settle(ctx)
	f.bearer = [2]string{"Authorization", "Bearer " + strings.TrimSpace(f.read(filepath.Join(f.owner.RuntimeRoot, "http-auth-token-v1")))}
	f.decide = func(decision protocol.Decision) (ruling protocol.Ruling) {
		reply, err := f.post(ctx, protocol.ConfirmPath, decision, f.bearer, [2]string{protocol.HostSecretHeader, hostSecret})
		f.fail(cmp.Or(err, json.Unmarshal(reply, &ruling)))
		return ruling
	}
	found := ask[protocol.Definitions](f, "editor_symbols", mcp.Object{"query": function}).Definitions
	at := slices.IndexFunc(found, func(d protocol.Definition) bool { return d.Name == function && callerForm(d.Path) != "" })
	if at < 0 {
		return cmp.Or(f.failure, fmt.Errorf("there is no function %s in Go, Python or C", function))
	}
	f.subject = found[at]
	f.change()
	f.addRoute()
	f.shell(ctx, startSmallProject, f.smallProject())
	ask[any](f, "ingest", mcp.Object{"path": f.smallProject()})
	for n := range notes {
		about := found[n%len(found)].ID
		ask[protocol.Saved](f, "remember", mcp.Object{"text": f.unique("Mind the order of the locks, for the reason "), "about": []string{about}})
	}
	ask[any](f, "agent_create", mcp.Object{"name": agent, "provider": provider})
	f.stop(f.launch(mcp.Object{"agent": agent})) // which claims its memory folder
	f.launch(mcp.Object{"org": org, "instance": "own", "prompt": "Leave your token."})
	if f.user, err = f.openTransports(ctx, ""); err == nil {
		f.agent, err = f.openTransports(ctx, f.read(filepath.Join(f.Home, "agent-token")))
	}
	f.settle(ctx)
	return cmp.Or(f.failure, err, process.AwaitIdle(ctx))
}

// smallProject returns the repository in which work is landed, so that the checkout's history stays as it is.
func (f *fixture) smallProject() string { return filepath.Join(f.Home, "small") }

func (f *fixture) settle(ctx context.Context) {
	f.fail(process.Poll(ctx, func() (bool, error) {
		status := ask[protocol.Status](f, "status", nil)
		f.owner = status.Owner
		return status.Settled, f.failure
	}))
}

// configure describes an organization whose service is a stand-in for Gitea, and whose
// program leaves its token where the benchmark can act as that run.
func (f *fixture) configure() {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/api/v1/user" {
			http.Error(w, `{"message":"token scope=read:repository"}`, http.StatusForbidden)
		} else {
			fmt.Fprint(w, `[{"name":"trunk"}]`)
		}
	}))
	f.undo = append(f.undo, func() error { service.Close(); return nil })
	secret := f.write("secret", "a-made-up-token")
	f.write(".roost/host-secret", hostSecret)
	for name, content := range map[string]mcp.Object{
		"providers": {
			provider:  mcp.Object{"path": "subprocess", "command": []string{"cat"}, "memory_dir": filepath.Dir(f.write("memory/MEMORY.md", "To be adopted.\n"))},
			committer: mcp.Object{"path": "subprocess", "command": []string{"sh", "-c", `touch "$ROOST_RUN_ID" && git add . && git commit -qm Work`}},
			"teller":  mcp.Object{"path": "subprocess", "command": []string{"sh", "-c", `printf %s "$ROOST_AGENT_TOKEN" >~/agent-token`}, "keeps_to_tools": true},
		},
		"roles/reader": {"roleVersion": 1, "provider": "teller", "models": []string{"small"}, "tools": []string{"search"}, "services": mcp.Object{"gitea": []string{"read:repository"}}},
		"agents":       {"agentsVersion": 1, "agents": mcp.Object{"scout": mcp.Object{"definition": "reader"}}},
		"orgs/" + org: {
			"orgVersion": 1, "services": mcp.Object{"gitea": mcp.Object{"origin": service.URL}},
			"roles": mcp.Object{"own": mcp.Object{"definition": "reader", "credentials": mcp.Object{"gitea": mcp.Object{"file": secret}}}},
		},
	} {
		text, _ := json.Marshal(content) // it holds only plain values
		f.write(".roost/"+name+".json", string(text))
	}
}

// callerForm is how one function calls another in a file's language, or "" if that is not known.
func callerForm(path string) string {
	return map[string]string{".go": "\nfunc %s() { _ = %s }\n", ".py": "\ndef %s():\n    %s()\n", ".c": "\nvoid %s(void) { %s(0); }\n"}[filepath.Ext(path)]
}

// change adds a caller to the subject's file, until the fixture is closed.
func (f *fixture) change() {
	path := filepath.Join(f.Checkout, f.subject.Path)
	f.original = f.read(path)
	info, err := os.Stat(path)
	if f.fail(err); f.failure != nil {
		return
	}
	f.undo = append(f.undo, func() error {
		return errors.Join(os.WriteFile(path, []byte(f.original), 0o600), os.Chtimes(path, time.Time{}, info.ModTime()))
	})
	f.fail(os.WriteFile(path, fmt.Appendf([]byte(f.original), callerForm(path), addedFunction, f.subject.Name), 0o600))
}

// addRoute gives the checkout a route, until the fixture is closed.
func (f *fixture) addRoute() {
	path := filepath.Join(f.Checkout, "routes_of_the_benchmark.py")
	f.undo = append(f.undo, func() error { return os.Remove(path) })
	text := "from flask import Flask\n\napp = Flask(__name__)\n\n@app.put('/v1/feeds/<int:feed>/refresh')\ndef " + addedHandler + "(feed):\n    return ''\n"
	f.fail(os.WriteFile(path, []byte(text), 0o600))
}

// launch returns a run once it is idle.
func (f *fixture) launch(arguments mcp.Object) string {
	return f.await(ask[protocol.Run](f, "agent_launch", arguments).ID)
}

func (f *fixture) await(run string) string {
	return ask[protocol.Run](f, "agent_output", mcp.Object{"run_id": run, "wait_s": 60}).ID
}

func (f *fixture) stop(run string) { ask[any](f, "agent_stop", mcp.Object{"run_id": run}) }

// answerRequests gives a verdict on all that are pending, of which there must be one.
func (f *fixture) answerRequests(verdict protocol.Verdict) {
	pending := f.decide(protocol.Decision{Verdict: protocol.Show}).Requests
	if len(pending) == 0 {
		f.fail(errors.New("no request was filed"))
	}
	for _, request := range pending {
		f.decide(protocol.Decision{Verdict: verdict, ID: request.ID, Digest: request.Digest})
	}
}

func (f *fixture) close() (err error) {
	for _, undo := range f.undo {
		err = errors.Join(err, undo())
	}
	return err
}
