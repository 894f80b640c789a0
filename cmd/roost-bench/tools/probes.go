package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/protocol"
)

// A probe is one way to call a tool.
type probe struct {
	tool, variant string
	// arguments makes whatever one call needs, and after clears what it left.
	arguments func() mcp.Object
	after     func()
	// shows is in every right answer, as text and as JSON.
	shows   string
	asAgent bool
	// hook is set for a probe of `roost hook`, to the client. The arguments are the event.
	hook string
}

func (p probe) label() string { return strings.TrimSpace(fmt.Sprintf("`%s` %s", p.tool, p.variant)) }

func (p probe) check(answer string) error {
	if answer == "" || !strings.Contains(answer, p.shows) {
		return fmt.Errorf("the answer lacks %q: %.500s", p.shows, answer)
	}
	return nil
}

// with gives the same arguments each time, from pairs of a name and a value.
func with(pairs ...any) func() mcp.Object {
	return func() mcp.Object {
		arguments := mcp.Object{}
		for i := 0; i < len(pairs); i += 2 {
			arguments[pairs[i].(string)] = pairs[i+1]
		}
		return arguments
	}
}

func (f *fixture) codeProbes(ctx context.Context) []probe {
	const task = "the request times out when the connection is closed"
	const request = "PUT /v1/feeds/12/refresh"
	s := f.subject
	renamed, unused := addedFunction+"2", addedFunction
	if strings.HasSuffix(s.Path, ".c") { // which the answer lists as not judged
		unused = ".c"
	}
	atName := []any{"path", s.Path, "line", s.Span.Start().Line, "column", s.Span.Start().Column}
	return []probe{
		{tool: "orient", arguments: with()},
		{tool: "orient", variant: "for a task", arguments: with("task", s.Name+": "+task), shows: s.Name},
		{tool: "search", variant: "for a symbol", arguments: with("query", s.Name, "mode", "symbol"), shows: s.Path},
		{tool: "search", variant: "for text", arguments: with("query", s.Name+"(", "mode", "text"), shows: s.Name + "("},
		{tool: "search", variant: "for a regex", arguments: with("query", `\b`+s.Name+`\w*\(`, "mode", "regex"), shows: s.Name + "("},
		{tool: "search", variant: "in words", arguments: with("query", task)},
		{tool: "search", variant: "with context, outside tests", arguments: with("query", s.Name+"(", "mode", "text", "context", 3, "tests", "exclude"), shows: s.Name + "("},
		{tool: "search", variant: "for a request", arguments: with("query", request), shows: addedHandler},
		{tool: "view", variant: "of three targets", arguments: with("targets", []string{s.ID, addedFunction, request}), shows: addedHandler},
		{tool: "view", variant: "of a symbol", arguments: with("target", s.ID), shows: s.Name},
		{tool: "view", variant: "of a file", arguments: with("target", s.Path), shows: s.Path},
		{tool: "trace", variant: "of callers", arguments: with("symbol", s.ID), shows: s.Name},
		{tool: "trace", variant: "of callees", arguments: with("symbol", addedFunction, "relation", "callees"), shows: addedFunction},
		{tool: "trace", variant: "with context, outside tests", arguments: with("symbol", s.ID, "context", 3, "tests", "exclude"), shows: s.Name + "("},
		{tool: "trace", variant: "in tests only", arguments: with("symbol", s.ID, "tests", "only"), shows: s.Name},
		{tool: "trace", variant: "to a symbol", arguments: with("symbol", addedFunction, "to", s.ID), shows: s.Path},
		{tool: "trace", variant: "of history", arguments: with("symbol", s.ID, "relation", "history"), shows: s.Name},
		{tool: "trace", variant: "of a request", arguments: with("symbol", request), shows: addedHandler},
		{tool: "impact", variant: "of a symbol", arguments: with("symbol", s.ID), shows: s.Name},
		{tool: "impact", variant: "of a change", arguments: with(), shows: addedFunction},
		{tool: "check", arguments: with(), shows: "problem"},
		{tool: "check", variant: "since a base", arguments: with("base", "HEAD"), shows: "problem"},
		{tool: "unused", arguments: with(), shows: unused},
		{tool: "unused", variant: "in a file", arguments: with("path", s.Path), shows: unused},
		{tool: "rename", variant: "as a dry run", arguments: with("symbol", addedFunction, "to", renamed, "dry_run", true), shows: renamed},
		{tool: "rename", arguments: with("symbol", addedFunction, "to", renamed), shows: renamed, after: func() {
			ask[any](f, "rename", mcp.Object{"symbol": renamed, "to": addedFunction})
		}},
		{tool: "routes", arguments: with(), shows: "route"},
		{tool: "routes", variant: "for a query", arguments: with("query", "feeds"), shows: addedHandler},
		{tool: "peers", arguments: with(), shows: addedFunction},
		{tool: "status", arguments: func() mcp.Object { f.settle(ctx); return mcp.Object{} }, shows: "settled"},
		{tool: "status", variant: "of a file", arguments: with("path", s.Path), shows: s.Path},
		{tool: "editor_symbols", arguments: with("query", s.Name), shows: s.Path},
		{tool: "editor_outline", arguments: with("path", s.Path), shows: s.Path},
		{tool: "editor_locate", arguments: with(append(atName, "explain", true)...), shows: s.Name},
		{tool: "editor_trace", arguments: with(atName...), shows: s.Path},
		{tool: "editor_rename", variant: "to prepare", arguments: with(atName...), shows: s.Name},
		{tool: "editor_marks", arguments: with("path", s.Path), shows: "note"},
		{tool: protocol.SessionNewsTool, shows: "note", arguments: func() mcp.Object {
			return mcp.Object{"session": f.unique("session"), "after": protocol.ReadStep, "paths": []string{s.Path}}
		}},
	}
}

// hookProbes are each client's event after it has read the subject's file, in a new session.
// The hooks benchmark has the other steps of a session.
func (f *fixture) hookProbes() []probe {
	path := filepath.Join(f.Checkout, f.subject.Path)
	read := func(client, event, tool string, input mcp.Object) probe {
		return probe{tool: "roost hook " + client, variant: "after a read", hook: client, shows: "note", arguments: func() mcp.Object {
			return mcp.Object{"session_id": f.unique("session"), "cwd": f.Checkout, "hook_event_name": event, "tool_name": tool, "tool_input": input}
		}}
	}
	return []probe{
		read("claude", "PostToolUse", "Read", mcp.Object{"file_path": path}),
		read("codex", "PostToolUse", "Bash", mcp.Object{"command": "cat " + f.subject.Path}),
		read("gemini", "AfterTool", "read_file", mcp.Object{"file_path": path}),
	}
}

func (f *fixture) noteProbes() []probe {
	const shown = "order of the locks"
	draft := func() mcp.Object {
		return mcp.Object{"text": f.unique("A passing thought, number "), "about": []string{f.subject.ID}}
	}
	saved := func() mcp.Object { return mcp.Object{"id": ask[protocol.Saved](f, "remember", draft()).ID} }
	forgotten := func() mcp.Object { return mcp.Object{"id": ask[protocol.Saved](f, "forget", saved()).ID} }
	return []probe{
		{tool: "recall", variant: "by words", arguments: with("query", "lock order"), shows: shown},
		{tool: "recall", variant: "by code", arguments: with("about", []string{f.subject.ID}), shows: shown},
		{tool: "memory_review", arguments: with(), shows: shown},
		{tool: "export", variant: fmt.Sprintf("of %d notes", notes), shows: fmt.Sprint(notes), arguments: func() mcp.Object {
			return mcp.Object{"dir": filepath.Join(f.Home, f.unique("export"))}
		}},
		{tool: "import", variant: "of a note", arguments: func() mcp.Object {
			return mcp.Object{"path": filepath.Dir(f.write(f.unique("import")+"/"+f.unique("note")+".md", f.unique("A thought from elsewhere, number ")))}
		}},
		{tool: "remember", arguments: draft, shows: f.subject.Name},
		{tool: "forget", arguments: saved},
		{tool: "memory_history", arguments: forgotten, shows: "passing thought"},
		{tool: "memory_restore", arguments: forgotten},
		{tool: "memory_purge", arguments: saved},
	}
}

func (f *fixture) ownerProbes() []probe {
	library := filepath.Dir(f.write("library/library.py", "def lend(): pass\n"))
	return []probe{
		{tool: "roots", arguments: with(), shows: f.Checkout},
		{tool: "ignored", arguments: with()},
		{tool: "worktrees", arguments: with(), shows: f.Checkout},
		{tool: "diff", arguments: with(), shows: addedFunction},
		{tool: "discover", arguments: with(), shows: f.owner.BaseURL},
		{tool: "instances", arguments: with(), shows: f.owner.BaseURL},
		{tool: "metrics", arguments: with(), shows: protocol.ViewsGauge},
		{tool: "ingest", arguments: with("path", library), shows: library, after: func() { ask[any](f, "ingest", mcp.Object{"path": library, "drop": true}) }},
	}
}

func (f *fixture) agentProbes() []probe {
	newAgent := func() string {
		name := f.unique("agent")
		ask[any](f, "agent_create", mcp.Object{"name": name, "provider": provider})
		return name
	}
	var run string
	running := func() mcp.Object {
		run = f.launch(mcp.Object{"agent": agent, "prompt": "Hello."})
		return mcp.Object{"run_id": run}
	}
	stop := func() { f.stop(run) }
	stopNewest := func() {
		for _, newest := range ask[struct{ Runs []protocol.Run }](f, "agent_runs", mcp.Object{"limit": 1}).Runs {
			f.stop(newest.ID)
		}
	}
	choice := func() mcp.Object {
		return mcp.Object{"agent": agent, "list_id": ask[protocol.MemoryFolders](f, "memory_folders", mcp.Object{"agent": agent}).ListID, "index": 0}
	}
	decline := func() { f.answerRequests(protocol.Decline) }
	committed := func() mcp.Object {
		branch := f.unique("task")
		f.launch(mcp.Object{"provider": committer, "workspace": f.smallProject(), "branch": branch, "prompt": "Commit."})
		return mcp.Object{"worktree": branch, "workspace": f.smallProject()}
	}
	committedAnd := func(flag string) func() mcp.Object {
		return func() mcp.Object {
			arguments := committed()
			arguments[flag] = true
			return arguments
		}
	}
	return []probe{
		{tool: "agent_create", arguments: func() mcp.Object { return mcp.Object{"name": f.unique("agent"), "provider": provider} }},
		{tool: "agent_list", arguments: with(), shows: agent},
		{tool: "agent_rename", shows: "renamed", arguments: func() mcp.Object { return mcp.Object{"agent": newAgent(), "name": f.unique("renamed")} }},
		{tool: "agent_delete", arguments: func() mcp.Object { return mcp.Object{"agent": newAgent()} }},
		{tool: "send", arguments: func() mcp.Object { return mcp.Object{"to": newAgent(), "text": "Rebase before you merge."} }},
		{tool: "inbox", arguments: with()},
		{tool: "bundle_set", arguments: func() mcp.Object { return mcp.Object{"agent": agent, "instructions": f.unique("Follow rule ")} }},
		{tool: "bundle_get", arguments: with("agent", agent), shows: "Follow rule"},
		{tool: "agent_launch", arguments: with("agent", agent, "prompt", "Hello."), shows: "run_", after: stopNewest},
		{tool: "agent_prompt", after: stop, arguments: func() mcp.Object { return mcp.Object{"run_id": running()["run_id"], "text": "Go on."} }},
		{tool: "agent_output", arguments: running, shows: "the turn is over", after: stop},
		{tool: "agent_stop", arguments: running, shows: string(protocol.Stopped)},
		{tool: "agent_runs", arguments: with(), shows: agent},
		{tool: protocol.LandTool, variant: "in a project of a few files", arguments: committed, shows: "removed"},
		{tool: protocol.LandTool, variant: "as one commit, in a project of a few files", arguments: committedAnd("squash"), shows: "removed"},
		{tool: "discard", variant: "in a project of a few files", arguments: committedAnd("force"), shows: "removed"},
		{tool: "memory_folders", arguments: with("agent", agent), shows: "adoptable"},
		{tool: "memory_release", arguments: choice, after: decline},
		{tool: "memory_adopt", arguments: choice, after: decline},
	}
}

func (f *fixture) orgProbes() []probe {
	slot := []any{"org", org, "instance", "scout", "service", "gitea"}
	bind := with(append(slot, "file", filepath.Join(f.Home, "secret"))...)
	bound := func() mcp.Object {
		ask[any](f, "credential_bind", bind())
		f.answerRequests(protocol.Approve)
		return with(slot...)()
	}
	return []probe{
		{tool: "org_list", arguments: with(), shows: org},
		{tool: "org_view", arguments: with("org", org), shows: "scout"},
		{tool: "org_resolve", arguments: with("org", org, "instance", "own"), shows: "reader"},
		{tool: "credential_bind", arguments: bind, after: func() { f.answerRequests(protocol.Decline) }},
		{tool: "credential_revoke", arguments: bound, shows: string(protocol.Revoked)},
		{tool: protocol.ServiceCall, arguments: with("service", "gitea", "method", "GET", "path", "/repos/acme/web/branches"), shows: "trunk", asAgent: true},
		{tool: "audit", arguments: with("org", org), shows: "gitea"},
	}
}
