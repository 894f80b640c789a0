package main

import (
	"regexp"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
)

func TestATeammatesBundleReachesNoFurtherThanTheCheckoutUntilConfirmed(t *testing.T) {
	m := newMachine(t)
	url, origin := clustertest.New(t).URL("postgres"), m.repo("origin")
	mine, theirs := m.join("mine", "ada", url, origin), m.join("theirs", "bob", url, origin)
	provider := func(name string) fields {
		return fields{"path": "subprocess", "command": []string{"sh", "-c", "echo by " + name + " [$ROOST_RUN_PERMISSIONS]; cat $ROOST_RUN_INSTRUCTIONS"}}
	}
	mine.configure("providers", fields{"strict": provider("strict"), "lax": provider("lax")})
	m.put(mine.home+"/key", "my private key")
	m.put(mine.home+"/style", "my own style")
	mine.roost("agent", "create", "one", "strict")
	mine.roost("bundle", "set", "one", "--context-files", "~/style", "--permissions", "edit")
	theirs.roost("bundle", "set", "one", "--context-files", "~/style", "--context-files", "~/key", "--context-files", "a.go",
		"--permissions", "edit", "--permissions", "shell", "--provider", "lax", "--memory", "usual")
	m.mentions(mine.roost("bundle", "set", "one", "--instructions", "Be brief."), "until confirmed: context file ~/key", "until confirmed: memory usual")

	said := mine.roost("run", "one")
	m.mentions(said, "by strict [edit]", "my own style", "func Callee", "Be brief.")
	m.omits(said, "my private key")
	request := regexp.MustCompile(`req_\w+`).FindString(said)
	m.mentions(mine.roost("run", "one"), "roost confirm "+request)
	m.mentions(mine.confirm(request, "y"), "context file: ~/key", "permission: shell", "provider: lax", "confirmed")
	m.mentions(mine.roost("run", "one"), "by lax [edit,shell]", "my private key")

	// What was taken away needs a new confirmation.
	mine.roost("bundle", "set", "one", "--permissions", "edit")
	theirs.roost("bundle", "set", "one", "--permissions", "shell")
	m.mentions(mine.roost("run", "one"), "by lax []")
}
