package hook

import (
	"fmt"
	"testing"
)

func TestEventsOfEachClient(t *testing.T) {
	for _, test := range [][3]string{
		{"claude", `"hook_event_name": "SessionStart", "source": "compact"`, "claude:s start []"},
		{"claude", `"hook_event_name": "PostToolUse", "agent_id": "sub", "tool_name": "Read", "tool_input": {"file_path": "/r/a.go"}`, "claude:s:sub read [/r/a.go]"},
		{"claude", `"hook_event_name": "PostToolUse", "tool_name": "NotebookEdit", "tool_input": {"notebook_path": "/r/n.ipynb"}`, "claude:s edit [/r/n.ipynb]"},
		{"claude", `"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make -j2"}`, "claude:s shell [make]"},
		{"claude", `"hook_event_name": "PreToolUse", "tool_name": "Edit"`, ""},
		{"claude", `"hook_event_name": "PostToolUse", "tool_name": "WebFetch"`, ""},
		{"claude", `"hook_event_name": "Stop", "stop_hook_active": false`, "claude:s stop []"},
		{"claude", `"hook_event_name": "Stop", "stop_hook_active": true`, ""},
		{"claude", `"hook_event_name": "Stop`, ""},
		{
			"codex", `"hook_event_name": "PostToolUse", "tool_name": "apply_patch",
			"tool_input": {"command": "*** Begin Patch\r\n*** Update File: a b.go\r\n*** Move to: c.go\n+*** Add File: no\n*** Delete File: d.go\n*** End Patch"}`,
			"codex:s edit [a b.go c.go d.go]",
		},
		{"codex", `"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "cat -n 'a b.go'|head;cat ./c.go"}`, "codex:s shell [cat a b.go head c.go]"},
		{"codex", `"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": ["ls"]}`, "codex:s shell []"},
		{"codex", `"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_target_is_remote": true`, ""},
		{"gemini", `"hook_event_name": "AfterTool", "tool_name": "read_many_files", "tool_input": {"include": ["a.go", "b.go"]}`, "gemini:s read [a.go b.go]"},
		{"gemini", `"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": {"command": "cat a.go", "dir_path": "sub"}`, "gemini:s shell [sub/cat sub/a.go]"},
		{"gemini", `"hook_event_name": "AfterAgent"`, "gemini:s stop []"},
	} {
		client, _ := Find(test[0])
		got := ""
		if e, ok := client.Parse([]byte("\ufeff" + `{"session_id": "s", ` + test[1] + "}")); ok {
			got = fmt.Sprint(e.Session, " ", e.Step, " ", e.Paths)
		}
		if got != test[2] {
			t.Errorf("%s: got %q, want %q", test[1], got, test[2])
		}
	}
}
