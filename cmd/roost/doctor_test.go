package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/cluster"
	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
	"github.com/roost/roost/server/doctor"
)

// examine returns the doctor's findings that are not ok.
func (m *machine) examine(dir string) []doctor.Finding {
	m.Helper()
	out, err := m.command(dir, m.program, "doctor", "--json").Output()
	var result struct {
		OK       bool
		Findings []doctor.Finding
	}
	if must(m, json.Unmarshal(out, &result)); result.OK != (err == nil) || len(result.Findings) < 7 {
		m.Fatalf("%v: %s", err, out)
	}
	return slices.DeleteFunc(result.Findings, func(f doctor.Finding) bool { return f.Level == doctor.OK })
}

// bare returns the machine with nothing on PATH but roost and the system's programs, and
// an editor that writes what it is told to.
func (m *machine) bare(edited string) *machine {
	m.put(m.root+"/editor", fmt.Sprintf("#!/bin/sh\necho '%s' > \"$1\"\n", edited))
	return m.carrying("PATH="+filepath.Dir(m.program)+":/usr/bin:/bin", "EDITOR="+m.root+"/editor")
}

func (m *machine) stamps() map[string]string {
	all := map[string]string{}
	must(m, filepath.Walk(m.root, func(path string, info fs.FileInfo, err error) error {
		all[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
		return err
	}))
	return all
}

func TestTheDoctorsCommandMendsEachFault(t *testing.T) {
	type fault struct {
		check, says, edited string
		cause               func(m *machine, repo string)
	}
	write := func(name, text string) func(*machine, string) {
		return func(m *machine, _ string) {
			m.put(m.home+"/"+name, text)
			must(m, os.Chmod(m.home+"/"+name, 0o600))
		}
	}
	serving := func(then func(*machine, string)) func(*machine, string) {
		return func(m *machine, repo string) { m.run(repo, m.program, "remember", "precious"); then(m, repo) }
	}
	chmod := func(name string, mode fs.FileMode) func(*machine, string) {
		return serving(func(m *machine, _ string) { must(m, os.Chmod(m.home+"/"+name, mode)) })
	}
	const token, roots = ".roost/channels/default/http-auth-token-v1", ".roost/channels/default/ingest_roots.json"
	for name, f := range map[string]fault{
		"litter":     {"registry", "living owner", "", write(".roost/registry/instances/it's.json", "{")},
		"registry":   {"registry", "not a directory", "", write(".roost/registry", "")},
		"dead owner": {"registry", "living owner", "", serving(func(m *machine, _ string) { stopOwners(m.home + "/.roost") })},
		"rivals": {"owner", "2 owners", "", func(m *machine, repo string) {
			m.serve(repo, "--runtime-dir", m.dir("one"))
			m.serve(repo, "--runtime-dir", m.dir("two"))
		}},
		"unlisted":    {"owner", "not in the registry", "", func(m *machine, repo string) { m.serve(repo, "--registry-dir", m.dir("other")) }},
		"other token": {"owner", "another token", "", serving(write(token, strings.Repeat("ab", 32)))},
		"lost token":  {"owner", "missing or unsafe", "", serving(func(m *machine, _ string) { must(m, os.Remove(m.home+"/"+token)) })},
		"open token":  {"owner", "missing or unsafe", "", chmod(token, 0o644)},
		"open home":   {"permissions", "0755", "", chmod(".roost", 0o755)},
		"open store":  {"permissions", "0644", "", chmod(".roost/store.db", 0o644)},
		"host secret": {"permissions", "hex digits", "", write(".roost/host-secret", "short")},
		"not a store": {"stores", "damaged", "", write(".roost/channels/default/channel.db", "text")},
		"bad record": {"stores", "checksum", "", serving(func(m *machine, repo string) {
			m.run(repo, m.program, "stop")
			data, err := os.ReadFile(m.storeFile())
			must(m, err)
			must(m, os.WriteFile(m.storeFile(), bytes.ReplaceAll(data, []byte("precious"), []byte("previous")), 0o600))
		})},
		"providers":     {"configuration", `"mine"`, "{}", write(".roost/providers.json", `{"mine": {"path": "nowhere"}}`)},
		"agents":        {"configuration", "line 2", `{"agentsVersion": 1}`, write(".roost/agents.json", "{\n,}")},
		"role":          {"configuration", "roles/mine.json", `{"roleVersion": 1, "provider": "codex"}`, write(".roost/roles/mine.json", `{"tool": []}`)},
		"org":           {"configuration", "orgVersion", `{"orgVersion": 1}`, write(".roost/orgs/acme.json", "{}")},
		"broken roots":  {"configuration", "JSON array", "[]", write(roots, "[")},
		"missing root":  {"configuration", "is gone", "", func(m *machine, repo string) { write(roots, `["`+repo+`/gone"]`)(m, repo) }},
		"not installed": {"clients", "no entry", "", write(".cursor/mcp.json", "{}")},
		"moved program": {"clients", "cannot start", "", write(".claude.json", `{"mcpServers": {"roost": {"command": "/gone/roost"}}}`)},
		"no variables": {"clients", "ROOST_AGENT_TOKEN", "", func(m *machine, repo string) {
			config := "[mcp_servers.roost]\ncommand = 'roost'\n"
			// No command can trust the hooks for the user, so they have done it before.
			for _, event := range []string{"session_start", "subagent_start", "post_tool_use", "stop", "subagent_stop"} {
				config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = 'sha256:0'\n", m.home+"/.codex/hooks.json:"+event+":0:0")
			}
			write(".codex/config.toml", config)(m, repo)
		}},
		"no hooks": {"hooks", "no hooks", "", func(m *machine, repo string) { m.run(repo, m.program, "install", "gemini", "--no-hooks") }},
		"moved hook": {"hooks", "cannot start", "", func(m *machine, repo string) {
			m.run(repo, m.program, "install", "claude")
			write(".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/gone/roost hook claude"}]}]}}`)(m, repo)
		}},
		"switched off":  {"clients", "enabled", `{"context_servers": {"roost": {"command": "roost"}}}`, write(".config/zed/settings.json", `{"context_servers": {"roost": {"enabled": false}}}`)},
		"not allowed":   {"clients", "mcp.allowed", `{"mcpServers": {"roost": {"command": "wrapper"}}}`, write(".gemini/settings.json", `{"mcp": {"allowed": ["a"]}, "mcpServers": {"roost": {"command": "wrapper"}}}`)},
		"client's file": {"clients", "line 1", `{"context_servers": {"roost": {"command": "roost"}}}`, write(".config/zed/settings.json", "{,")},
		"project": {"clients", "cannot start", "", func(m *machine, repo string) {
			m.put(repo+"/.mcp.json", `{"mcpServers": {"roost": {"command": "/gone/roost"}}}`)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t).bare(f.edited)
			repo := m.repo("app")
			known := m.examine(repo) // of clients that this machine has
			f.cause(m, repo)
			news := func() []doctor.Finding {
				return slices.DeleteFunc(m.examine(repo), func(f doctor.Finding) bool { return slices.Contains(known, f) })
			}
			found := news()
			if len(found) == 0 || found[0].Check != f.check || !strings.Contains(found[0].Detail, f.says) {
				t.Fatalf("found %+v", found)
			}
			m.run(m.root, "sh", "-c", found[0].Fix)
			m.eventually(found[0].Fix+" has mended it", func() bool { return len(news()) == 0 })
			m.run(repo, m.program, "remember", "It works.")
		})
	}
}

func TestTheDoctorEndsAnOwnerThatHangs(t *testing.T) {
	m := newMachine(t).bare("")
	repo := m.repo("app")
	m.run(repo, m.program, "status")
	must(t, syscall.Kill(int(m.owners()[0].PID), syscall.SIGSTOP))
	found := m.examine(repo)[0]
	m.mentions(found.Detail, "does not answer")
	m.run(repo, "sh", "-c", found.Fix)
	m.run(repo, m.program, "status")
}

func TestTheDoctorChangesNothing(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	for range 2 { // in a new home, and in one that has been used
		before := m.stamps()
		if m.examine(repo); !maps.Equal(m.stamps(), before) {
			t.Errorf("before: %v\nafter: %v", before, m.stamps())
		}
		m.run(repo, m.program, "remember", "A note.")
		m.run(repo, m.program, "stop")
	}
}

func TestTheDoctorChecksATeamsStoreAndHidesItsPassword(t *testing.T) {
	database := clustertest.New(t)
	m := newMachine(t)
	repo := m.repo("app")
	with := func(password, address string) (string, error) {
		store := "ROOST_STORE=postgres://roost:" + password + "@" + address + "/postgres"
		out, err := m.carrying(store).command(repo, m.program, "doctor").CombinedOutput()
		if strings.Contains(string(out), password) {
			t.Errorf("the password is in %s", out)
		}
		return string(out), err
	}
	out, err := with(cluster.Password, database.Address)
	must(t, err)
	m.mentions(out, database.Address+"/postgres answers")
	out, _ = with("mistaken", database.Address)
	m.mentions(out, "problem  stores", "password is wrong", ".pgpass")
	database.Stop()
	out, _ = with(cluster.Password, database.Address)
	m.mentions(out, "problem  stores", "run: pg_isready")
}
