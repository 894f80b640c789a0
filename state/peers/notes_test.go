package peers_test

import "testing"

func TestANoteOnUnmergedWorkNamesItsBranch(t *testing.T) {
	main, a, b := twoBranches(t)
	a.edit("db/db.go", "return 1", "return 2", "type Price", "func Total() int { return 3 }\n\ntype Price")
	a.result(`remember {"text": "Counts twice.", "about": ["Count", "Total", "Open"]}`)
	const recall, elsewhere = `recall {"query": "twice"}`, ": written on another branch, a, whose work is not in this checkout\n"
	a.says(recall, "project fresh")
	main.says(recall, "project unmerged", "about db/db.go#Count"+elsewhere+"about db/db.go#Total"+elsewhere+"about db/db.go#Open\n")

	b.edit("db/db.go", "return 1", "return 4", "clean(name)}", "name}")
	b.says(recall, "project changed", "db/db.go#Count: changed; written on another branch, a\n", "db/db.go#Open: changed\n")

	a.commit()
	main.git("merge", "a")
	main.says(recall, "project fresh")
	// Work that is undone, there or after its merge, is no longer to come.
	for _, d := range []checkout{a, main} {
		d.git("revert", "--no-edit", "HEAD")
		d.says(recall, "project gone", "db/db.go#Count: changed", "db/db.go#Total: gone")
	}
}
