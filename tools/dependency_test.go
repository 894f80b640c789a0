package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// newInstalled returns a checkout with packages of each kind installed, and the folder of what is outside it.
func newInstalled(t *testing.T) (c, outside checkout) {
	outside = checkout{t: t, root: t.TempDir()}
	t.Setenv("GOMODCACHE", outside.root+"/mod")
	t.Setenv("CARGO_HOME", outside.root+"/cargo")
	archive, err := os.ReadFile("../testdata/tools/dependencies.txtar")
	if err != nil {
		t.Fatal(err)
	}
	own, installed, _ := strings.Cut(string(archive), "-- outside --\n")
	for _, f := range txtar.Parse([]byte(installed)).Files {
		outside.write(f.Name, string(f.Data))
	}
	return newCheckout(t, own), outside
}

func TestViewShowsADependencyAtTheProjectsVersion(t *testing.T) {
	c, _ := newInstalled(t)
	for target, want := range map[string]string{
		"net/http.MaxBytesReader":         "function MaxBytesReader, of net/http go1.",
		"example.com/kit/v2.Client.Do":    "example.com/kit/v2/kit.go:5-5 method Client.Do, of example.com/kit/v2 v2.1.0 in ",
		"kit.New":                         "func New() *Client",
		"example.com/kit/v2/kit.go:3-3":   "\n3\ttype Client struct{}\n",
		"example.com/kit/v2/kit.go#New":   "function New",
		"example.com/absent.Thing":        "example.com/absent.Thing is outside the checkout or made by a macro, and its definition was not found",
		"example.com/kit/v2.Missing":      "not-found",
		"crypto/rand.Read":                "of crypto/rand",
		"rand.Int":                        "crypto/rand.Int\nmath/rand.Int",
		"shelf.fetch":                     "core/index.d.ts:1-1 function load, of core 3.0.0 in ",
		"shelf.Store.get":                 "shelf/types/store.d.ts:2-2 method Store.get, of shelf 1.2.0 in ",
		"plain.js.pad":                    "plain.js/index.js:1-1 function pad, of plain.js 0.1.0",
		"web.get":                         "web/api.py:1-2 function get, of web_client 2.0 in ",
		"web.Session.close":               "base/__init__.py:2-3 method Closer.close",
		"fast_json::from_str":             "fast-json/src/de.rs:1-1 function from_str, of fast-json 1.1.0 in ",
		"fast_json.Value.len":             "fast-json/src/lib.rs:5-5 method Value.len",
		"example.com/kit/v2/../../x/a.go": "not-found",
	} {
		c.says(`view {"target": "`+target+`"}`, want)
	}
	c.says(`view {"target": "shelf.Store.get"}`, "other folders have 2.0.0")
	c.says(`view {"target": "shelf.Store.get", "workspace": "admin"}`, "of shelf 2.0.0")
	c.write(".venv/lib/python3.12/site-packages/web/api.py", "\n\ndef get(url, retries):\n    pass\n")
	c.says(`view {"target": "web.get"}`, "def get(url, retries)")
}

func TestViewFollowsNoLinkOutOfAPackage(t *testing.T) {
	c, outside := newInstalled(t)
	for link, target := range map[string]string{
		"node_modules/linked":                             "private",
		"node_modules/shelf/types/private.d.ts":           "private/index.d.ts",
		".venv/lib/python3.12/site-packages/linked":       "private",
		".venv/lib/python3.12/site-packages/web/other.py": "private/__init__.py",
	} {
		if err := os.Symlink(filepath.Join(outside.root, target), filepath.Join(c.root, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, target := range []string{"linked.hidden", "linked/index.d.ts", "shelf/types/private.d.ts", "web/other.py", "web.other.hidden"} {
		c.says(`view {"target": "`+target+`"}`, "not-found")
	}
	c.says(`view {"target": "`+outside.root+`/private/index.d.ts"}`, "forbidden")
}

func TestTraceFindsTheUsesOfADependency(t *testing.T) {
	c, _ := newInstalled(t)
	c.says(`trace {"symbol": "serve", "relation": "callees"}`, "example.com/kit/v2.Client.Do", "net/http.MaxBytesReader")
	c.says(`trace {"symbol": "http.MaxBytesReader", "depth": 2}`, "callers of net/http.MaxBytesReader: 2\nmain.go:13 serve: ", "main: func main() { serve() }  [step 2")
	c.says(`trace {"symbol": "math/rand.Int"}`, ": 1\n", "weak.Int()")
	c.says(`trace {"symbol": "example.com/absent.Thing"}`, ": 1\n")
	c.says(`trace {"symbol": "net/http.Head"}`, "callers of net/http.Head: 0\n")
	c.says(`trace {"symbol": "web.get"}`, "callers of web.get: 2\n", "web.api.get(1)", "unresolved: 1 use")
	c.says(`trace {"symbol": "fast_json::from_str"}`, "src/main.rs:1 run")
	c.says(`trace {"symbol": "web.get", "relation": "history"}`, "only its callers and references")
}
