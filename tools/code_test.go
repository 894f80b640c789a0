package tools_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/peers"
	"github.com/roost/roost/tools"
)

const shop = `
-- go.mod --
module example.com/shop
-- db/db.go --
package db

import "fmt"

// DB holds the stock.
type DB struct{ open bool }

type Closer interface{ Close() error }

// Close ends it.
func (d *DB) Close() error {
	return fmt.Errorf("not open: %v", parseConfig())
}

func parseConfig() bool { return true }

func ParseConfigFile() {}

func mustParseHTTPConfig() {}
-- main.go --
package main

import "example.com/shop/db"

type Tx struct{ DB *db.DB }

func (Tx) Close() {}

func stop(d *db.DB, c db.Closer) {
	c.Close()
	d.Close()
	lost.Close()
}

func main() { stop(nil, nil) }
-- README.md --
Close the shop.
`

// A checkout is a folder with the code tools at work on it.
type checkout struct {
	t    testing.TB
	root string
	env  *tools.Env
}

func newCheckout(t testing.TB, archive string) checkout {
	t.Setenv("HOME", t.TempDir())
	c := checkout{t: t, root: t.TempDir()}
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(c.root, files); err != nil {
		t.Fatal(err)
	}
	library, err := code.Open(code.Config{RuntimeRoot: t.TempDir(), Home: os.Getenv("HOME")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = library.Close() })
	library.SetRoots([]string{c.root})
	c.env = &tools.Env{Code: library, Peers: peers.Open(peers.Config{Code: library, Store: store.Off{}, Now: time.Now})}
	t.Cleanup(c.env.Peers.Close)
	return c
}

// call takes a tool's name, a space and its arguments.
func (c checkout) call(line string) (tools.Result, error) {
	name, arguments, _ := strings.Cut(line, " ")
	all := tools.All()
	tool := all[slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == name })]
	return tool.Call(c.t.Context(), c.env, protocol.Caller{Workspace: c.root}, json.RawMessage(arguments))
}

func (c checkout) text(line string) string {
	result, err := c.call(line)
	if err != nil {
		return err.Error() + "\n"
	}
	return result.Text
}

// says checks that the answer to a call has each of some texts, and returns it.
func (c checkout) says(line string, wanted ...string) string {
	c.t.Helper()
	got := c.text(line)
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			c.t.Errorf("%s does not say %q:\n%s", line, want, got)
		}
	}
	return got
}

// value returns the JSON form of the answer to a call.
func value[R any](c checkout, line string) R {
	c.t.Helper()
	result, err := c.call(line)
	if err != nil {
		c.t.Fatalf("%s: %v", line, err)
	}
	return result.Value.(R)
}

func (c checkout) git(args ...string) {
	c.t.Helper()
	args = append([]string{"-C", c.root, "-c", "user.name=Ada", "-c", "user.email=ada@example.com"}, args...)
	if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
		c.t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (c checkout) read(file string) string {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.root, file))
	if err != nil {
		c.t.Fatal(err)
	}
	return string(text)
}

// write takes paths and texts in turn, and deletes a file whose text is empty.
func (c checkout) write(files ...string) {
	c.t.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(c.root, file[0])
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(file[1]), 0o644))
		if file[1] == "" {
			err = os.Remove(path)
		}
		if err != nil {
			c.t.Fatal(err)
		}
	}
}

// commit is write and then a commit. The first must come before any call of a tool.
func (c checkout) commit(subject string, files ...string) {
	c.t.Helper()
	c.write(files...)
	c.git("init", "-q")
	c.git("add", "-A")
	c.git("commit", "-qm", subject)
}

// TestCodeToolsTranscript makes each call in the transcript, and compares the answer
// under it. With ROOST_UPDATE set it writes the answers instead.
func TestCodeToolsTranscript(t *testing.T) {
	const file = "../testdata/tools/code.txtar"
	transcript, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	c := newCheckout(t, shop)
	for i, call := range transcript.Files {
		got := strings.ReplaceAll(c.text(call.Name), c.root, "ROOT")
		if os.Getenv("ROOST_UPDATE") != "" {
			transcript.Files[i].Data = []byte(got)
		} else if got != string(call.Data) {
			t.Errorf("%s\n got:\n%s\nwant:\n%s", call.Name, got, call.Data)
		}
	}
	if os.Getenv("ROOST_UPDATE") != "" {
		if err := os.WriteFile(filepath.FromSlash(file), txtar.Format(transcript), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCodeToolsJSON(t *testing.T) {
	c := newCheckout(t, shop)
	for line, want := range map[string]string{
		`search {"query":"Tx.Close"}`: `{"hits":[{"path":"main.go","line":7,"id":"main.go#Tx.Close","kind":"method","text":"func (Tx) Close() {}","source":"func (Tx) Close() {}\n","source_line":7,"end_line":7}],"total":1,"mode":"symbol"}`,
		`search {"query":"absent"}`:   `{"hits":[],"total":0,"mode":"auto"}`,
		`trace {"symbol":"main"}`:     `{"symbol":"main.go#main","relation":"callers","edges":[],"total":0,"unresolved":0}`,
		`trace {"symbol":"stop"}`:     `{"symbol":"main.go#stop","relation":"callers","edges":[{"id":"main.go#main","path":"main.go","line":15,"certainty":"exact","text":"func main() { stop(nil, nil) }"}],"total":1,"unresolved":0}`,
		`view {"target":"db.DB"}`:     `{"id":"db/db.go#DB","kind":"struct","path":"db/db.go","line":6,"end_line":6,"source":"// DB holds the stock.\ntype DB struct{ open bool }\n","source_line":5,"total":2,"notes":[]}`,
	} {
		result, err := c.call(line)
		if got, _ := json.Marshal(result.Value); err != nil || string(got) != want {
			t.Errorf("%s: %v\n got %s\nwant %s", line, err, got, want)
		}
	}
}

func TestRepliesAreBounded(t *testing.T) {
	var source strings.Builder
	source.WriteString("-- big.go --\npackage big\n\nfunc hot() {}\n\nfunc all() {\n" + strings.Repeat("\thot()\n", 20_000) + "}\n")
	for i := range 5000 {
		fmt.Fprintf(&source, "func hot%d() {}\n", i)
	}
	c := newCheckout(t, source.String()+"-- line.txt --\n"+strings.Repeat("hot ", 1<<18))
	for line, want := range map[string]string{
		`trace {"symbol":"hot","relation":"references"}`: "references of big.go#hot: 20000",
		`search {"query":"hot"}`:                         "4971 more; pass offset=30",
		`search {"query":"hot","mode":"text"}`:           "24972 more; pass offset=30",
		`view {"target":"all"}`:                          "more; pass offset=",
		`view {"target":"big.go"}`:                       "more; pass offset=",
		`view {"target":"line.txt"}`:                     "…",
	} {
		if got := c.text(line); len(got) > 8000 || !strings.Contains(got, want) {
			t.Errorf("%s: %d bytes, want under 8000 with %q:\n%.300s", line, len(got), want, got)
		}
	}
	seen := map[int]bool{}
	for offset := 0; offset < 20_000; offset += 10_000 {
		result, err := c.call(fmt.Sprintf(`trace {"symbol":"hot","limit":99999,"offset":%d}`, offset))
		if err != nil {
			t.Fatal(err)
		}
		for _, edge := range result.Value.(protocol.Trace).Edges {
			seen[edge.Line] = true
		}
	}
	if len(seen) != 20_000 {
		t.Errorf("the pages hold %d sites", len(seen))
	}
	if got := c.text(`search {"query":"` + strings.Repeat("a", 300_000) + `"}`); !strings.HasPrefix(got, "too-large") {
		t.Errorf("a long query: %.200s", got)
	}
}
