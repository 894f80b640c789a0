package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/tools"
)

const (
	storeSource = `package p

type Closer interface{ Close() error }

type DB struct {
	Path string
}

// Close flushes *all* pages.
//
//go:noinline
func (db *DB) Close() error { return flush(db.Path) }

func flush(string) error { return nil }
`
	useSource = "package p\r\n\r\nimport \"errors\"\r\n\r\nfunc Use(db *DB) error {\r\n\t_ = \"😀é\"; db.Close()\r\n\treturn errors.Join(db.Close())\r\n}\r\n"
)

func storeProject(m *machine) string {
	return m.project("a répo", map[string]string{"db.go": storeSource, "use.go": "\ufeff" + useSource})
}

func TestAnEditorFindsItsWayWithExactRanges(t *testing.T) {
	m := newMachine(t)
	e := m.editor(storeProject(m), modernEditor)
	e.same("symbols", e.symbols("DB.Close"), "Close db.go 11:14-11:19")
	e.same("no query", e.symbols(""))
	for _, character := range []int{15, 17, 20} {
		e.finds("definition", e.at("use.go", 5, character), "db.go 11:14-11:19")
	}
	e.finds("definition", e.at("db.go", 11, 14), "db.go 11:14-11:19")
	e.finds("references", e.at("db.go", 11, 16), "use.go 5:15-5:20", "use.go 6:23-6:28")
	withDeclaration := e.at("db.go", 11, 47)
	withDeclaration["context"] = members{"includeDeclaration": true}
	e.finds("references", withDeclaration, "db.go 5:1-5:5", "db.go 11:46-11:50")
	e.finds("implementation", e.at("db.go", 2, 6), "db.go 4:5-4:7")
	e.finds("implementation", e.at("db.go", 2, 24), "db.go 11:14-11:19")

	// A keyword, a local variable, a dependency, past the end, no file, outside the folder.
	for _, nowhere := range []members{e.at("use.go", 4, 1), e.at("use.go", 5, 12), e.at("use.go", 6, 16), e.at("use.go", 99, 99), e.at("no/ne.go", 0, 0), e.at("../home/x.go", 0, 0)} {
		e.finds("definition", nowhere)
		e.finds("references", nowhere)
	}
	e.same("hover", []string{e.hover("use.go", 5, 16), e.hover("use.go", 4, 1)}, "```go\nfunc (db *DB) Close() error\n```\n\n```text\nClose flushes *all* pages.\n```", "")
	e.mentions(e.hover("use.go", 6, 16), "errors.Join", "outside")
	e.hears("$/progress", `"begin"`)
	e.hears("$/progress", `"end"`)
}

func TestAnEditorFollowsCalls(t *testing.T) {
	m := newMachine(t)
	e := m.editor(storeProject(m), modernEditor)
	var items []json.RawMessage
	if e.ask("textDocument/prepareCallHierarchy", e.at("use.go", 5, 15), &items); len(items) != 1 {
		t.Fatalf("got %s, want one item", items)
	}
	e.open("db.go", "\n"+storeSource) // the item outlasts an edit that moves it
	for method, want := range map[string]string{"incomingCalls": "Use 4:5-4:8 [5:15-5:20 6:23-6:28]", "outgoingCalls": "flush 14:5-14:10 [12:37-12:42]"} {
		type item struct {
			Name           string
			SelectionRange editorRange
		}
		var calls []struct {
			From, To   *item
			FromRanges []editorRange
		}
		e.ask("callHierarchy/"+method, members{"item": items[0]}, &calls)
		var got []string
		for _, c := range calls {
			if c.From == nil {
				c.From = c.To
			}
			got = append(got, fmt.Sprint(c.From.Name, " ", c.From.SelectionRange, " ", c.FromRanges))
		}
		e.same(method, got, want)
	}
}

func TestAnEditorGetsTheFormsThatItCanShow(t *testing.T) {
	m := newMachine(t)
	repo := m.project("repo", map[string]string{
		"db.go": storeSource + "\nvar a, b int\n",
		"k.py":  "class K:\n    @staticmethod\n    def f(x: dict = {1: 2}) -> int:\n        \"\"\"Counts.\n\n        Twice.\n        \"\"\"\n",
		"t.ts":  "/**\n * Adds.\n */\nexport function add(o: { n: number }): { n: number } { return o }\n",
	})
	type symbol struct {
		Name, ContainerName string
		Kind                int
		Children            []symbol
	}
	for capabilities, want := range map[string]string{
		modernEditor:        "[{Closer  11 [{Close  6 []}]} {DB  23 [{Path  8 []}]} {DB.Close  6 []} {flush  12 []} {a  13 []} {b  13 []}]",
		`{"workspace": []}`: "[{Closer  11 []} {Close Closer 6 []} {DB  5 []} {Path DB 8 []} {Close DB 6 []} {flush  12 []} {a  13 []} {b  13 []}]",
	} {
		e := m.editor(repo, capabilities)
		var symbols []symbol
		e.ask("textDocument/documentSymbol", e.document("db.go"), &symbols)
		e.same("outline", []string{fmt.Sprint(symbols)}, want)
		if capabilities != modernEditor {
			e.same("hover", []string{e.hover("k.py", 2, 8), e.hover("t.ts", 3, 17)},
				"def f(x: dict = {1: 2}) -> int\n\nCounts.\n\nTwice.", "export function add(o: { n: number }): { n: number }\n\nAdds.")
			e.same("progress", []string{fmt.Sprint(len(e.all("window/workDoneProgress/create")))}, "0")
		}
	}
}

func TestBuffersAreTheEditorsOwnAndOutliveTheOwner(t *testing.T) {
	m := newMachine(t)
	repo := storeProject(m)
	e, other := m.editor(repo, modernEditor), m.editor(repo, "{}")
	e.open("use.go", useSource)
	e.replace("use.go", 5, 12, 5, 12, "/*😀\r*/flush(\"\"); ")
	e.open("new/é.go", "\ufeffpackage q; func Fresh() {}")
	seen := func() {
		t.Helper()
		e.finds("references", e.at("db.go", 13, 5), "db.go 11:37-11:42", "use.go 6:2-6:7")
		e.finds("definition", e.at("use.go", 6, 16), "db.go 11:14-11:19")
		e.same("a file that is not saved", e.symbols("Fresh"), "Fresh new/%C3%A9.go 0:17-0:22")
		e.finds("definition", e.at("new/é.go", 0, 22), "new/%C3%A9.go 0:17-0:22")
		other.finds("references", other.at("db.go", 13, 5), "db.go 11:37-11:42")
		m.mentions(m.run(repo, m.program, "search", "Fresh"), "no matches")
	}
	seen()
	m.run(repo, m.program, "restart")
	seen()
	must(t, syscall.Kill(int(m.owners()[0].PID), syscall.SIGKILL))
	m.eventually("the owner has ended", func() bool { return !m.channel().Held() })
	seen()

	var hits protocol.Hits
	if e.ask("workspace/executeCommand", members{"command": "roost.search", "arguments": []members{{"query": "Fresh"}}}, &hits); hits.Total != 1 {
		t.Errorf("a command sees %v, want the buffer's definition", hits)
	}
	e.tell("textDocument/didChange", members{"textDocument": members{"uri": e.uri("new/é.go"), "version": 3}, "contentChanges": []members{{"text": "package q\nvar Fresher int"}}})
	e.same("a whole new text", e.symbols("Fresh"), "Fresher new/%C3%A9.go 1:4-1:11")
	e.tell("textDocument/didClose", e.document("use.go"))
	e.finds("references", e.at("db.go", 13, 5), "db.go 11:37-11:42")
}

func TestTypingInAnEditorDoesNotUndoAStop(t *testing.T) {
	m := newMachine(t)
	repo := storeProject(m)
	e := m.editor(repo, modernEditor)
	e.open("db.go", storeSource)
	e.warns("db.go")
	m.run(repo, m.program, "stop")
	e.replace("db.go", 0, 0, 0, 0, "\n")
	if time.Sleep(time.Second); len(m.owners()) > 0 {
		t.Error("an owner was started unasked")
	}
	e.same("a request starts one", e.symbols("flush"), "flush db.go 14:5-14:10")
}

type lens struct {
	Range   editorRange
	Command struct {
		Title     string            `json:"title"`
		Command   string            `json:"command"`
		Arguments []json.RawMessage `json:"arguments"`
	}
}

func (e *editor) lenses(name string, want ...string) (lenses []lens) {
	e.Helper()
	e.ask("textDocument/codeLens", e.document(name), &lenses)
	var got []string
	for _, l := range lenses {
		got = append(got, l.Range.String()+" "+l.Command.Title)
	}
	e.same("lenses", got, want...)
	return lenses
}

func TestNotesReachAnEditorAsTheyChange(t *testing.T) {
	m := newMachine(t)
	repo := storeProject(m)
	e := m.editor(repo, modernEditor)
	e.open("db.go", storeSource)
	e.warns("db.go")

	m.run(repo, m.program, "remember", "```\n![x](x.png) <b>\x1b[2J", "--title", "Twice", "--about", "DB.Close")
	e.hears("workspace/codeLens/refresh", "")
	e.mentions(e.hover("use.go", 5, 16), "by ` shell ` (unverified)", "\n````text\nTwice\n```\n![x](x.png) <b>\\u001b[2J\n````")
	e.ask("workspace/executeCommand", e.lenses("db.go", `11:14-11:19 1 note: "Twice"`)[0].Command, nil)
	e.hears("window/showMessage", "# Twice")

	// What is not saved moves a note's marks, and leaves it fresh.
	e.replace("db.go", 11, 29, 11, 29, "\nprintln();")
	e.replace("db.go", 0, 0, 0, 0, "\n")
	e.lenses("db.go", `12:14-12:19 1 note: "Twice"`)
	if hover := e.hover("db.go", 12, 14); !strings.Contains(hover, "Twice") || strings.Contains(hover, "changed") {
		t.Errorf("the hover is %q, want a fresh note", hover)
	}
	m.files(repo, map[string]string{"db.go": strings.Replace(storeSource, "{ return flush", "{ println(); return flush", 1)})
	e.warns("db.go", `12:14-12:19 note "Twice"`)
	e.mentions(e.hover("db.go", 12, 14), "has changed")
	e.replace("db.go", 0, 0, 1, 0, "")
	e.warns("db.go", `11:14-11:19 note "Twice"`)

	// Another owner, with the same store, is heard too.
	m.run(repo, m.program, "remember", "Never fails.", "--about", "flush", "--channel", "second")
	m.files(repo, map[string]string{"db.go": storeSource[:strings.Index(storeSource, "func flush")]})
	e.replace("db.go", 14, 0, 15, 0, "")
	e.warns("db.go", `0:0-0:0 note "Never fails."`, "12:18-12:23 undefined: flush")
	e.tell("textDocument/didClose", e.document("db.go"))
	e.warns("db.go")
}

func TestANoteOnAFileThatIsNoCodeGoesOutOfDateInAnEditor(t *testing.T) {
	m := newMachine(t)
	repo := m.project("repo", map[string]string{"limits.conf": "open = 1\n"})
	m.run(repo, m.program, "remember", "Keep it low.", "--about", "limits.conf")
	e := m.editor(repo, "{}")
	e.open("limits.conf", "open = 1\n")
	e.warns("limits.conf")
	for range 2 { // by the second time, nothing else is left to wake the editor
		m.files(repo, map[string]string{"limits.conf": "open = 9\n"})
		e.warns("limits.conf", `0:0-0:0 note "Keep it low."`)
		m.files(repo, map[string]string{"limits.conf": "open = 1\n"})
		e.warns("limits.conf")
	}
}

func TestAnotherWorktreeReachesAnEditorAsItChanges(t *testing.T) {
	m := newMachine(t)
	repo := storeProject(m)
	e := m.editor(repo, modernEditor)
	e.open("db.go", storeSource)
	e.warns("db.go")

	task := filepath.Join(m.root, "task")
	m.run(repo, "git", "worktree", "add", "-b", "task", task)
	m.files(task, map[string]string{"db.go": strings.Replace(storeSource, "return nil", "panic(1)", 1)})
	e.hears("workspace/codeLens/refresh", "")
	e.lenses("db.go", "13:5-13:10 task changes db.go#flush")

	m.files(repo, map[string]string{"db.go": strings.Replace(storeSource, "return nil", "panic(2)", 1)})
	e.warns("db.go", "13:5-13:10 overlap: task conflicts with your work in db.go#flush")

	// The editor's calls leave the worktree's messages to others, and take its own.
	m.run(task, m.program, "send", "main", "for whoever works there")
	m.run(task, m.program, "send", "Pad", "for the person")
	e.hears("window/showMessage", "for the person")
	m.mentions(m.run(repo, m.program, "status"), "for whoever works there")

	m.files(task, map[string]string{"db.go": storeSource})
	e.warns("db.go")
	e.lenses("db.go")
}

func TestAnEditorsFoldersComeAndGoAndKeepTheirSpelling(t *testing.T) {
	m := newMachine(t)
	m.project("real", map[string]string{"a.go": "package p\nfunc Same() {}\nfunc SameToo() {}\n"})
	must(t, os.Symlink("real", filepath.Join(m.root, "link")))
	m.project("two", map[string]string{"b.go": "package p\nfunc Same() {}\n"})
	m.project("two/nested", map[string]string{"c.go": "package p\nfunc Inner() { Inner() }\n"})
	e := m.launchEditor(m.root)
	folders := func(name string) []members { return []members{{"uri": e.uri(name), "name": name}} }
	e.ask("initialize", members{"rootUri": e.uri("two"), "workspaceFolders": folders("link"), "capabilities": members{}}, nil)
	e.same("one folder", e.symbols("Same"), "Same link/a.go 1:5-1:9", "SameToo link/a.go 2:5-2:12")

	e.tell("workspace/didChangeWorkspaceFolders", members{"event": members{"added": folders("two"), "removed": []members{}}})
	e.open("link/a.go", "package p\n\nfunc Same() {}\nfunc SameToo() {}\n")
	e.same("two folders", e.symbols("Same"), "Same link/a.go 2:5-2:9", "Same two/b.go 1:5-1:9", "SameToo link/a.go 3:5-3:12")
	e.finds("references", e.at("two/nested/c.go", 1, 5), "two/nested/c.go 1:15-1:20")

	e.tell("workspace/didChangeWorkspaceFolders", members{"event": members{"added": folders("home"), "removed": folders("link")}})
	e.same("the other folder", e.symbols("Same"), "Same two/b.go 1:5-1:9")
	e.hears("window/showMessage", "is not a project")
}

func TestAnEditorsSessionKeepsToTheProtocol(t *testing.T) {
	m := newMachine(t)
	e := m.launchEditor(m.repo("repo"))
	e.fails("workspace/symbol", members{"query": "Callee"}, -32002)
	var initialized struct {
		Capabilities struct{ ExecuteCommandProvider struct{ Commands []string } }
	}
	e.ask("initialize", members{"rootPath": e.base}, &initialized)
	if got := initialized.Capabilities.ExecuteCommandProvider.Commands; len(got) != len(tools.All()) {
		t.Errorf("the commands are %v, want one for each tool", got)
	}
	e.fails("initialize", members{}, jsonrpc2.CodeInvalidRequest)
	e.fails("$/unknown", nil, jsonrpc2.CodeMethodNotFound)
	e.fails("textDocument/hover", members{"position": "here"}, jsonrpc2.CodeInvalidParams)
	e.fails("workspace/executeCommand", members{"command": "roost.nope"}, jsonrpc2.CodeInvalidParams, "roost.search")
	e.fails("workspace/executeCommand", members{"command": "roost.view", "arguments": []members{{"target": "Calee"}}}, -32803, "not-found", "a.go#Callee")
	e.tell("$/unknown", nil)
	e.tell("textDocument/didChange", members{"contentChanges": 1})
	e.hears("window/logMessage", "ignored")

	// A request that a stopped owner holds up is cancelled, and holds up nothing else.
	pid := int(m.owners()[0].PID)
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	e.open("b.go", "package a\nfunc Late() {}")
	held, err := e.conn.DispatchCall(t.Context(), "workspace/symbol", members{"query": "Late"}, jsonrpc2.PickID(jsonrpc2.ID{Str: "held", IsString: true}))
	must(t, err)
	e.fails("textDocument/formatting", nil, jsonrpc2.CodeMethodNotFound)
	e.tell("$/cancelRequest", members{"id": "held"})
	limited, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if fault, ok := errors.AsType[*jsonrpc2.Error](held.Wait(limited, nil)); !ok || fault.Code != -32800 {
		t.Errorf("got %v, want the request cancelled", fault)
	}
	must(t, syscall.Kill(pid, syscall.SIGCONT))
	e.same("after that", e.symbols("Late"), "Late b.go 1:5-1:9")

	e.ask("shutdown", nil, nil)
	e.fails("workspace/symbol", members{"query": "Callee"}, jsonrpc2.CodeInvalidRequest)
	if clean, abrupt := e.exitCode(), m.editor(e.base, "{}").exitCode(); clean != 0 || abrupt != 1 {
		t.Errorf("the exit codes are %d after a shutdown and %d without, want 0 and 1", clean, abrupt)
	}
}

func TestAScriptOfMessagesIsAnsweredInSpiteOfBadOnes(t *testing.T) {
	m := newMachine(t)
	p := m.start(m.repo("repo"), "lsp", "--stdio")
	for _, body := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"rootUri":null}}`, `{nope`, `[]`,
		`{"jsonrpc":"2.0","id":2,"method":"workspace/symbol","params":{"query":"Callee"}}`, `{"jsonrpc":"2.0","id":3,"method":"shutdown"}`,
	} {
		_, err := fmt.Fprintf(p.in, "content-length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n%s", len(body), body)
		must(t, err)
	}
	must(t, p.in.Close())
	out, err := io.ReadAll(p.lines)
	must(t, errors.Join(err, p.cmd.Wait()))
	m.mentions(string(out), "-32700", "-32600", `"name":"Callee"`, `"id":3,"result":null`)
}

func TestAnUnsavedDefinitionHasOnlyTheNotesAroundIt(t *testing.T) {
	m := newMachine(t)
	const saved = "class Cart:\n    def old(self): pass\n"
	repo := m.project("repo", map[string]string{"cart.py": saved})
	for about, text := range map[string]string{"cart.py": "On the file.", "Cart": "On the class.", "Cart.old": "On a sibling."} {
		m.run(repo, m.program, "remember", text, "--about", about)
	}
	e := m.editor(repo, "{}")
	e.open("cart.py", saved+"    def new(self): pass\ndef free(): pass\n")
	method, function := e.hover("cart.py", 2, 9), e.hover("cart.py", 3, 5)
	e.mentions(method, "On the class.", "On the file.")
	if e.mentions(function, "On the file."); strings.Contains(method+function, "sibling") || strings.Contains(function, "class") {
		t.Errorf("the hovers are %q and %q", method, function)
	}
}

func TestAnUnsavedEditShowsItsProblemsInOtherFiles(t *testing.T) {
	m := newMachine(t)
	const callee, caller = "package p\n\nfunc Open() {}\n", "package p\n\nfunc start() { Open(); generated() }\n"
	e := m.editor(m.project("repo", map[string]string{"a.go": callee, "b.go": caller}), "{}")
	e.open("a.go", callee)
	e.open("b.go", caller)
	e.replace("a.go", 2, 10, 2, 10, "int")
	e.warns("b.go", "2:15-2:19 not enough arguments in call to Open")
	e.replace("a.go", 2, 10, 2, 13, "")
	e.warns("b.go")
}
