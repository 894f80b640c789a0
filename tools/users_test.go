package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/manifest"
	"github.com/roost/roost/tools"
)

// newRoots declares the folders lib and app of an archive, and a copy of app without its manifests.
func newRoots(t *testing.T, archive string) (lib, app checkout) {
	all := newCheckout(t, archive)
	for _, f := range txtar.Parse([]byte(archive)).Files {
		if name, ok := strings.CutPrefix(f.Name, "app/"); ok && !manifest.Is(name) {
			all.write("stranger/"+name, string(f.Data))
		}
	}
	top, _ := filepath.EvalSymlinks(all.root)
	lib, app = checkout{t, top + "/lib", all.env}, checkout{t, top + "/app", all.env}
	all.env.Code.SetRoots(nil)
	lib.commit("Start")
	all.env.Code.SetRoots([]string{lib.root, app.root, top + "/stranger"})
	return lib, app
}

func TestALibrarysCallersIncludeThoseOfItsUsers(t *testing.T) {
	eachCase(t, "users", func(t *testing.T, archive string) {
		lib, app := newRoots(t, archive)
		symbol, want := `{"symbol": "Client.fetch"}`, marked(archive, "site")
		if strings.Contains(archive, "go.mod") {
			symbol = `{"symbol": "Client.Fetch"}`
		}
		site := func(workspace, path string, line int) string {
			return fmt.Sprint(filepath.Base(workspace), "/", path, ":", line)
		}
		var callers, affected []string
		trace := value[protocol.Trace](lib, "trace "+symbol)
		for _, e := range trace.Edges {
			if e.Certainty == protocol.Exact {
				callers = append(callers, site(e.Workspace, e.Path, e.Line))
			}
		}
		for _, d := range value[protocol.Impact](lib, "impact "+symbol).Affected {
			affected = append(affected, site(d.Workspace, d.Path, d.Line))
		}
		if !slices.Equal(callers, want) || trace.Total != 1 || trace.Unresolved != 0 || !slices.Equal(affected, want) {
			t.Errorf("want %v, got\n%s%s", want, lib.text("trace "+symbol), lib.text("impact "+symbol))
		}
		lib.says("trace "+symbol, filepath.Dir(app.root)+"/"+want[0]+" load: ", "1 of them in workspace "+app.root+"\n")
	})
}

func TestTheUsersOfALibraryAreFreshPagedAndHiddenFromAgents(t *testing.T) {
	archive, err := os.ReadFile("../testdata/users/go.txtar")
	if err != nil {
		t.Fatal(err)
	}
	lib, app := newRoots(t, string(archive))
	const trace = `trace {"symbol": "Client.Fetch"%s}`
	lib.says(fmt.Sprintf(trace, ""), "Client.Fetch: 1\n")
	app.write("more.go", "package main\n\nimport \"example.com/lib\"\n\nfunc more(c *lib.Client) { c.Fetch() }\n\nfunc outer() { more(nil) }\n")
	lib.write("own.go", "package lib\n\nfunc own() { Connect().Fetch() }\n")
	for offset, want := range []string{"\nown.go:3 own", "/app/main.go:10 load", "/app/more.go:5 more"} {
		lib.says(fmt.Sprintf(trace, fmt.Sprintf(`, "limit": 1, "offset": %d`, offset)), "Client.Fetch: 3\n", want)
	}
	lib.says(fmt.Sprintf(trace, `, "depth": 2`), ":7 outer")

	all := tools.All()
	tool := all[slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == "trace" })]
	agent := protocol.Caller{Workspace: lib.root, Project: lib.root, Trust: protocol.AsAgent}
	if result, err := tool.Call(t.Context(), lib.env, agent, json.RawMessage(`{"symbol": "Client.Fetch"}`)); err != nil || strings.Contains(result.Text, app.root) {
		t.Errorf("an agent of the library gets %v:\n%s", err, result.Text)
	}

	lib.write("own.go", "", "lib.go", strings.Replace(lib.read("lib.go"), "func (*Client) Fetch() {}", "", 1))
	lib.says("impact {}", "/app/main.go:10 load → Client.Fetch", "uses what was removed")
	app.write("go.mod", "module example.com/app\n")
	lib.says("impact {}", "affected: 0\n")
}

func TestARequestGoesToTheOneRepositoryThatServesIt(t *testing.T) {
	const server = `package main

import "net/http"

func main() { http.HandleFunc("PUT /v1/feeds/{id}/refresh", refresh) }

func refresh(http.ResponseWriter, *http.Request) { store() }

func store() {}
`
	api, web := newRoots(t, "-- lib/go.mod --\nmodule example.com/api\n-- lib/main.go --\n"+server+"-- app/README.md --\n")
	web.write("feeds.ts", "export function reload(id: number) {\n  return fetch(`/v1/feeds/${id}/refresh`, { method: 'PUT' })\n}\n")
	api.says(`trace {"symbol": "refresh"}`, web.root+"/feeds.ts:2 reload: ", "[likely, PUT /v1/feeds/{id}/refresh]")
	api.says(`impact {"symbol": "store"}`, web.root+"/feeds.ts:2 reload → refresh → store")
	web.says(`trace {"symbol": "reload", "relation": "callees"}`, api.root+"/main.go:5 refresh: ")
	web.says(`view {"target": "PUT /v1/feeds/12/refresh"}`, "function refresh, in workspace "+api.root)

	web.write("../stranger/go.mod", "module example.com/other\n", "../stranger/main.go", server)
	if got := api.says(`trace {"symbol": "refresh"}`, "unresolved: 1 use"); strings.Contains(got, "of them in workspace") {
		t.Errorf("a request that two repositories serve is an edge:\n%s", got)
	}
	web.says(`view {"target": "PUT /v1/feeds/12/refresh"}`, "ambiguous")
}
