package code_test

import (
	"os"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
)

// The case is not among those of testdata/lang, whose edits must show at once.
func TestInstalledDeclarationsAreRead(t *testing.T) {
	archive := string(must(os.ReadFile("../../testdata/installed.txtar"))(t))
	readMarkers(t, archive).check(newProject(t, archive))
}

const usesALibrary = `
-- .gitignore --
node_modules
-- main.ts --
import { same } from "box"
class Job { run() {} }
export function main() { same(new Job()).run() }
`

const boxDeclarations = "export declare function same<T>(value: T): T\n"

func TestInstalledAndRemovedPackagesAreNoticed(t *testing.T) {
	t.Parallel()
	p := newProject(t, usesALibrary)
	await := func(callers ...string) {
		t.Helper()
		// node_modules is looked at once a second.
		for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			if edges, _ := p.trace("Job.run", protocol.Callers); len(edges) == len(callers) {
				break
			}
		}
		p.wantCallers("Job.run", callers...)
	}
	await()
	p.write("node_modules/.pnpm/box@1/node_modules/box/index.d.ts", boxDeclarations)
	check(t, os.Symlink(".pnpm/box@1/node_modules/box", p.path("node_modules/box")))
	await("main.ts#main")
	check(t, os.RemoveAll(p.path("node_modules")))
	await()
}

func TestPackageLinkedFromOutsideIsNotRead(t *testing.T) {
	p, outside := newProject(t, usesALibrary), tempDir(t)
	p.at(outside).write("node_modules/box/index.d.ts", boxDeclarations)
	check(t, os.Symlink(p.at(outside).path("node_modules"), p.path("node_modules")))
	p.wantCallers("Job.run")
}
