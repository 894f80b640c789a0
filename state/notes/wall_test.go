package notes_test

import (
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

func TestEqualTextsOfTwoOrganizationsAreTwoNotes(t *testing.T) {
	d := newFixture(t, "")
	acme, globex := d.as("coder@acme"), d.as("coder@globex")
	ids := map[string]bool{}
	for range 2 {
		for _, who := range []fixture{acme, globex, d} {
			ids[who.remember("same")] = true
		}
	}
	if len(ids) != 3 {
		t.Errorf("got the notes %v", ids)
	}
	acme.sees("same", "same")
}

func TestANoteStaysItsOrganizations(t *testing.T) {
	d := newFixture(t, "")
	acme, globex := d.as("coder@acme"), d.as("coder@globex")
	// As 0.1.0 stored it, with only its author to tell whose it is.
	released := acme.caller()
	released.Org = ""
	id := must(d.notes.Remember(t.Context(), released, notes.Draft{Text: "first"}))(t).ID
	globex.sees()
	if again := acme.remember("first"); again != id {
		t.Errorf("saving %s again gave %s", id, again)
	}

	d.save(notes.Draft{Text: "the user's edit", ID: id, Version: 1})
	must(d.notes.Forget(t.Context(), d.caller(), id, 0))(t)
	d.refused(failure(globex.try(notes.Draft{Text: "x", ID: id, Version: 3})), protocol.NotFound, "there is no note")
	must(d.notes.Restore(t.Context(), d.caller(), id, 0))(t)
	out, copied := d.at("out"), d.emptyStore()
	d.export(out)
	copied.imports(out.dir, "1 0 0 0")
	for _, store := range []fixture{d, copied} {
		store.as("coder@globex").sees()
		store.as("other@acme").sees("the user's edit")
	}
}
