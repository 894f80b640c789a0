package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/roost/roost/state/infra/programtest"
)

func TestTheOfficialSDKCallsTheTools(t *testing.T) {
	sdk, err := filepath.Abs("../../testdata/sdk")
	must(t, err)
	node := programtest.Need(t, "node", "18.0")
	if _, err = os.Stat(filepath.Join(sdk, "node_modules/@modelcontextprotocol/sdk")); err != nil {
		programtest.Lacks(t, "the packages of `npm install --prefix testdata/sdk`")
	}

	m := newMachine(t)
	repo, client := m.repo("a répo"), filepath.Join(sdk, "client.mjs")
	// Started in the home folder, roost can learn of the repository only as a root.
	m.mentions(m.run(m.home, node, client, repo, "stdio", m.program, "--tools", "all"), "passed")
	m.mentions(m.run(m.home, node, client, repo, "stdio", m.program, "--tools", "all", "--stdio"), "passed")
	runtime := m.dir("runtime")
	_, url := m.serve(repo, "--tools", "all", "--runtime-dir", runtime)
	m.mentions(m.run(m.home, node, client, repo, "http", url+"/mcp", filepath.Join(runtime, "http-auth-token-v1")), "passed")
}
