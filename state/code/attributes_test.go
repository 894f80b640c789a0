package code_test

import (
	"testing"

	"github.com/roost/roost/protocol"
)

func TestAttributesGiveAFileALanguageAndTakeItAway(t *testing.T) {
	p := newProject(t, `
-- lib.php --
<?php function total() {}
-- parts/cart.inc --
<?php total();
-- parts/note.inc --
<?php total();
`)
	expect := func(callers int) {
		t.Helper()
		if edges, _ := p.trace("total", protocol.Callers); len(edges) != callers {
			t.Errorf("the callers are %+v, and there should be %d", edges, callers)
		}
	}
	expect(0)
	p.write(".gitattributes", "*.inc text linguist-language=PHP\r\n*.php linguist-language=Ruby\n")
	expect(2)
	p.write("parts/.gitattributes", "/note.inc -linguist-language\n")
	expect(1)
	p.write(".gitattributes", "# *.inc linguist-language=PHP\n")
	expect(0)
}
