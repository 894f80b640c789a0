package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/roost/roost/protocol"
)

// confirm runs `roost confirm` at a terminal, types an answer, and returns what it printed.
func (m *machine) confirm(id, answer string, env ...string) string {
	keyboard, terminal, err := pty.Open()
	must(m, err)
	defer keyboard.Close()
	defer terminal.Close()
	_, err = keyboard.WriteString(answer + "\n")
	must(m, err)
	dir := m.root
	if found := m.owners(); len(found) > 0 {
		dir = found[0].WorkspaceRoot
	}
	cmd := m.command(dir, m.program, strings.Fields("confirm "+id)...)
	cmd.Stdin, cmd.Env = terminal, append(cmd.Env, env...)
	out, _ := cmd.CombinedOutput() // a refusal is in the output
	return string(out)
}

func TestOnlyAPersonAtTheHostConfirms(t *testing.T) {
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "subprocess", "command": []string{l.puppet(), "subprocess"}, "memory_dir": "{home}/odd\x1b[2J\nname"})
	uid := l.createAda("mine", nil)
	l.tool("agent_create", fields{"name": "bob", "provider": "mine"}, new(any))
	l.stopRun(l.launch(fields{"agent": "bob"}))
	token := l.token(l.launch(fields{"agent": "ada"}))
	list := l.folders("bob").ListID
	release := func() (request protocol.Request) {
		l.tool("memory_release", fields{"agent": "bob", "list_id": list, "index": 0}, &request)
		return request
	}
	request := release()
	l.refuses("memory_release", jsonOf(fields{"agent": "ada", "list_id": list, "index": 0}), protocol.UnknownList)
	l.refuses("memory_adopt", jsonOf(fields{"agent": "bob", "list_id": list, "index": 0}), protocol.BadChoice)

	piped := l.command(l.repo, l.program, "confirm", request.ID)
	piped.Stdin = strings.NewReader("y\n")
	out, _ := piped.CombinedOutput()
	l.mentions(string(out), "forbidden", "not a terminal")
	l.mentions(l.confirm(request.ID, "y", "ROOST_AGENT_TOKEN="+token), "forbidden", "launched as an agent")
	l.mentions(l.confirm(request.ID, "y", "ROOST_AGENT_UID="+uid), "forbidden", "launched as an agent")
	l.mentions(l.confirm(request.ID, "\x04"), "[y/N] \n", "still pending")

	read := func(path string) string {
		data, err := os.ReadFile(path)
		must(t, err)
		return strings.TrimSpace(string(data))
	}
	bearer, secret := read(l.channel().TokenFile()), read(filepath.Join(l.home, ".roost", "host-secret"))
	for name, headers := range map[string]map[string]string{
		"the bearer token":        {"Authorization": "Bearer " + bearer},
		"it, as the secret":       {"Authorization": "Bearer " + bearer, protocol.HostSecretHeader: bearer},
		"an agent, with a secret": {protocol.AgentTokenHeader: token, protocol.HostSecretHeader: secret},
	} {
		body := strings.NewReader(jsonOf(protocol.Decision{Verdict: protocol.Approve, ID: request.ID, Digest: request.Digest}))
		post, err := http.NewRequestWithContext(t.Context(), http.MethodPost, l.owners()[0].BaseURL()+protocol.ConfirmPath, body)
		must(t, err)
		for header, value := range headers {
			post.Header.Set(header, value)
		}
		response, err := http.DefaultClient.Do(post)
		must(t, err)
		reply, _ := io.ReadAll(response.Body)
		must(t, response.Body.Close())
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("%s got %s: %s", name, response.Status, reply)
		}
	}

	l.mentions(l.confirm(request.ID, ""), "bob", `odd\x1b[2J\nname`, "ada alone", "declined")
	l.mentions(l.confirm(request.ID, "y"), "not-found")
	if l.folders("ada").Folders[0].Others != 1 {
		t.Error("the claim was released without a yes")
	}
	l.mentions(l.run(l.repo, l.program, "memory", "release", "bob", list, "0"), "roost confirm req_")
	l.mentions(l.confirm("", "y"), "claim was removed")
	l.mentions(l.confirm(release().ID, "y"), "already gone")
	l.mentions(l.confirm("", "y"), "no request is pending")
}
