package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/programtest"
)

// git runs each command, whose words are separated by spaces.
func (m *machine) git(dir string, commands ...string) {
	m.Helper()
	for _, command := range commands {
		m.run(dir, "env", append([]string{"git"}, strings.Fields(command)...)...) // env looks at the machine's PATH
	}
}

// commitFunc commits a new file that has one function.
func (m *machine) commitFunc(dir, name string) {
	m.Helper()
	m.put(filepath.Join(dir, name+".go"), "package a\n\nfunc "+name+"() {}\n")
	m.git(dir, "add .", "commit -m "+name)
}

func TestABloblessCloneNeedsNoFetch(t *testing.T) {
	m := newMachine(t)
	origin, clone := m.repo("origin"), m.dir("clone")
	m.git(origin, "branch -M main", "config uploadpack.allowFilter true")
	m.commitFunc(origin, "Old")
	m.git(origin, "switch -c work")
	m.put(origin+"/Old.go", "package a\n\nfunc Old(n int) {}\n")
	m.git(origin, "commit -am changed", "switch main")
	m.git(clone, "clone --filter=blob:none --branch work file://"+origin+" .")
	m.put(clone+"/a.go", "package a\n\nfunc Callee() { return }\n\nfunc Caller() { Callee() }\n")

	// The base's Old.go was never checked out, so only its hash is here.
	m.mentions(m.run(clone, m.program, "impact"), "body a.go#Callee", "body Old.go\n", "not followed")
	m.mentions(m.run(clone, m.program, "peers"), "a.go#Callee", "Old.go")
	m.mentions(m.run(clone, "git", "rev-list", "--objects", "--missing=print", "origin/main"), "\n?")
	m.git(clone, "diff --stat origin/main")
	m.mentions(m.run(clone, m.program, "impact"), "signature Old.go#Old")
}

func TestTheBaseFollowsTheRemotes(t *testing.T) {
	for name, setUp := range map[string]func(m *machine, origin, clone string){
		"one remote with another name": func(m *machine, origin, clone string) {
			m.git(clone, "clone --origin company "+origin+" .", "switch -c work", "branch -D develop")
		},
		"one remote with no HEAD": func(m *machine, origin, clone string) {
			m.git(clone, "init", "remote add company "+origin, "fetch company develop:refs/remotes/company/master", "switch --no-track -c work company/master")
		},
		"a fork": func(m *machine, origin, clone string) {
			upstream := m.dir("upstream")
			m.git(upstream, "clone "+origin+" .", "branch -m main")
			m.commitFunc(upstream, "Theirs")
			m.git(clone, "clone "+origin+" .", "remote add upstream "+upstream)
			m.run(clone, m.program, "impact") // before the remote has any ref
			m.git(clone, "fetch upstream", "switch --no-track -c work upstream/main")
		},
		"a remote that deploys the branch": func(m *machine, origin, clone string) {
			m.git(m.dir("deploy"), "init --bare")
			m.git(clone, "clone "+origin+" .", "remote add deploy "+m.dir("deploy"), "switch -c work")
			m.commitFunc(clone, "Deployed")
			m.git(clone, "push deploy work:main")
			m.mentions(m.run(clone, m.program, "impact"), "#Deployed")
			m.git(clone, "reset --hard develop")
		},
		"reftable": func(m *machine, origin, clone string) {
			m.variables = []string{"PATH=" + filepath.Dir(programtest.Need(m, "git", "2.45")) + ":" + os.Getenv("PATH")}
			m.git(clone, "clone --ref-format=reftable "+origin+" .", "switch -c work", "branch -D develop")
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			origin, clone := m.repo("origin"), m.dir("clone")
			m.git(origin, "branch -M develop")
			setUp(m, origin, clone)
			m.commitFunc(clone, "Mine")
			m.mentions(m.run(clone, m.program, "impact"), "(where it left ", "): 1\nadded Mine.go#Mine")
		})
	}
}

func TestAWorktreeThatIsReplacedByAClone(t *testing.T) {
	m := newMachine(t)
	repo, tree := m.repo("repo"), m.dir("tree")
	m.git(repo, "worktree add "+tree)
	client := m.start(tree)
	m.mentions(client.call("search", `{"query": "Callee"}`).Text, "a.go")
	m.git(repo, "worktree remove "+tree, "clone . "+tree)
	m.commitFunc(tree, "Cloned")
	m.mentions(client.call("search", `{"query": "Cloned"}`).Text, "Cloned.go")
}

func TestTheDoctorNamesAGitThatIsTooOld(t *testing.T) {
	m := newMachine(t)
	m.put(m.dir("bin")+"/git", "#!/bin/sh\necho git version 2.9.5\n")
	must(t, os.Chmod(m.dir("bin")+"/git", 0o700))
	found := m.carrying("PATH=" + m.dir("bin")).examine(m.dir("app"))
	if len(found) == 0 || !strings.Contains(found[0].Detail, "git 2.9 is too old") {
		t.Errorf("the findings are %v", found)
	}
}

func TestTheEnvironmentChoosesHowChangesAreNoticed(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	complaint, _ := m.carrying("ROOST_WATCH=poll").command(repo, m.program, "status").CombinedOutput()
	m.mentions(string(complaint), `ROOST_WATCH is "poll"; it must be events, git or sweep`)
	m.mentions(m.carrying("ROOST_WATCH=sweep").run(repo, m.program, "status"), "watch: sweep, because ROOST_WATCH asks for it")
}
