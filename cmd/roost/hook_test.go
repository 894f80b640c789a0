package main

import (
	"fmt"
	"strings"
	"testing"
)

// A hookedProgram is a real program, with how it gives Callee a parameter by its own tool.
type hookedProgram struct {
	realProgram
	edit func(path string) []toolUse
	// consent stands for the person's answers: to the tool, and for Codex to the hooks.
	consent []string
}

func hookedPrograms() []hookedProgram {
	const narrow, wide = "func Callee() {}", "func Callee(n int) {}"
	replace := func(read, edit string) func(string) []toolUse {
		return func(path string) []toolUse {
			return []toolUse{
				{name: read, arguments: fields{"file_path": path}},
				{name: edit, arguments: fields{"file_path": path, "old_string": narrow, "new_string": wide}},
			}
		}
	}
	return []hookedProgram{
		{realClaude(), replace("Read", "Edit"), []string{"--allowedTools", "Edit"}},
		{realGemini(), func(path string) []toolUse {
			uses := replace("read_file", "replace")(path)
			uses[1].arguments["instruction"] = "Add a parameter."
			return uses
		}, []string{"--approval-mode", "auto_edit"}},
		{realCodex(), func(string) []toolUse {
			patch := "*** Begin Patch\n*** Update File: a.go\n@@\n-" + narrow + "\n+" + wide + "\n*** End Patch\n"
			return []toolUse{{name: "exec_command", arguments: fields{"cmd": "cat a.go", "login": false}}, {name: "apply_patch", input: patch}}
		}, []string{"--model", "gpt-5.5", "--dangerously-bypass-hook-trust"}},
	}
}

// addCaller commits a caller of Callee that no edit shows to the model, and notes something of Callee.
func (m *machine) addCaller(repo string) {
	m.put(repo+"/far.go", "package a\n\nfunc farAway() { Callee() }\n")
	m.run(repo, "git", "add", ".")
	m.run(repo, "git", "commit", "-m", "second")
	m.run(repo, m.program, "remember", "It must stay empty.", "--about", "Callee")
}

// expectHooksHeard checks what each request was the first to hold: the start, a read, an edit, a stop.
func (m *machine) expectHooksHeard(model *model, output string) {
	m.Helper()
	model.mu.Lock()
	defer model.mu.Unlock()
	news := []string{"roost is here", "It must stay empty.", "far.go:3: not enough arguments", "your edits have left 2 problems"}
	if len(model.heard) != len(news) {
		m.Errorf("the model had %d requests, want %d:\n%s", len(model.heard), len(news), output)
	}
	for i, heard := range model.heard[:min(len(news), len(model.heard))] {
		if !strings.Contains(heard, news[i]) || i > 0 && strings.Contains(model.heard[i-1], news[i]) {
			m.Errorf("request %d is not the first to hold %q:\n%s", i+1, news[i], output)
		}
	}
}

func TestRealClientsHearWhatTheirEditBroke(t *testing.T) {
	t.Parallel()
	for _, real := range hookedPrograms() {
		t.Run(real.program, func(t *testing.T) {
			m := newMachine(t)
			need(t, real.program)
			repo, model := m.repo("mon projét"), newModel(t)
			m.variables = append(real.settle(m, model.URL), "HTTP_PROXY="+model.URL, "HTTPS_PROXY="+model.URL, "NO_PROXY=127.0.0.1,localhost",
				"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_MODEL="+realGemini().model)
			m.run(repo, m.program, "install", real.program)
			m.addCaller(repo)
			model.will(real.edit(repo + "/a.go")...)
			m.expectHooksHeard(model, m.run(repo, real.program, append(real.once, real.consent...)...))
		})
	}
}

func TestASubagentHearsWhatItsFailedCommandBroke(t *testing.T) {
	m, real := newMachine(t), realClaude()
	need(t, real.program)
	repo, model := m.repo("app"), newModel(t)
	m.variables = append(real.settle(m, model.URL), "HTTP_PROXY="+model.URL, "HTTPS_PROXY="+model.URL, "NO_PROXY=127.0.0.1,localhost")
	m.run(repo, m.program, "install", real.program)
	m.addCaller(repo)
	model.will(
		toolUse{name: "Agent", arguments: fields{"description": "Widen", "prompt": "Widen Callee.", "subagent_type": "general-purpose", "run_in_background": false}},
		toolUse{name: "Bash", arguments: fields{"command": "sed -i.old 's/func Callee()/func Callee(n int)/' a.go && false"}})
	out := m.run(repo, real.program, real.once...)
	model.mu.Lock()
	defer model.mu.Unlock()
	// The first request and the last are the parent's.
	if len(model.heard) != 5 {
		t.Fatalf("the model had %d requests:\n%s", len(model.heard), out)
	}
	for i, news := range []string{"roost is here", "far.go:3: not enough arguments", "your edits have left 2 problems"} {
		if !strings.Contains(model.heard[i+1], news) {
			t.Errorf("the subagent's request %d lacks %q", i+1, news)
		}
	}
}

func TestLaunchedProgramsHaveHooks(t *testing.T) {
	t.Parallel()
	for _, real := range hookedPrograms() {
		t.Run(real.program, func(t *testing.T) {
			r := newProgramCase(t, real.program, real.realProgram)
			r.addCaller(r.repo)
			r.model.will(real.edit(r.repo + "/a.go")...)
			cmd := r.command(r.repo, r.program, append(append([]string{"run", "ada", "--"}, real.once...), real.consent...)...)
			cmd.Env = append(append(cmd.Env, r.env...), "TMPDIR="+r.temp, "GEMINI_CLI_TRUST_WORKSPACE=true")
			out, err := cmd.CombinedOutput()
			r.expectHooksHeard(r.model, fmt.Sprintf("%v\n%s", err, out))
		})
	}
	t.Run("headless", func(t *testing.T) {
		claude := hookedPrograms()[0]
		r := newProgramCase(t, claude.program, claude.realProgram)
		r.addCaller(r.repo)
		r.tool("bundle_set", fields{"agent": "ada", "permissions": []string{"edit"}}, new(any))
		r.model.will(claude.edit(r.repo + "/a.go")...)
		r.expectHooksHeard(r.model, r.turn(r.launch(fields{"agent": "ada"}), "Widen Callee."))
	})
}

func TestAHookKeepsToItsBudget(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	callers := "package a\n"
	for i := range 100 {
		callers += fmt.Sprintf("func caller%d() { Callee() } // %s\n", i, strings.Repeat("wide ", 100))
	}
	m.put(repo+"/callers.go", callers)
	m.addCaller(repo)
	for i := range 5 {
		m.run(repo, m.program, "remember", fmt.Sprint(i, strings.Repeat(" long", 200)), "--about", "Callee")
	}
	m.run(repo, "git", "worktree", "add", "-b", "task", "../task")
	m.run(repo, m.program, "session", "news", "1", "start")
	branch := strings.TrimSpace(m.run(repo, "git", "branch", "--show-current"))
	m.run(repo+"/../task", m.program, "send", branch, strings.Repeat("word ", 300))
	hook := func(tool string) string {
		cmd := m.command(repo, m.program, "hook", "gemini")
		cmd.Stdin = strings.NewReader(jsonOf(fields{"session_id": "1", "cwd": repo, "hook_event_name": "AfterTool", "tool_name": tool, "tool_input": fields{"file_path": "a.go"}}))
		out, err := cmd.Output()
		if must(t, err); len(out) > 2200 {
			t.Errorf("the answer has %d bytes: %s", len(out), out)
		}
		return string(out)
	}
	m.put(repo+"/a.go", "package a\n\nfunc Callee(n int) {}\n")
	m.mentions(hook("write_file"), "101 new problems", "more, which check lists", "6 notes")
	m.mentions(hook("read_file"), "word word") // the message has waited for room
}
