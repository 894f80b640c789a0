package notes_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

func (d fixture) moveTo(name string) fixture {
	check(d, os.Rename(d.dir, filepath.Join(d.top, name)))
	return d.at(name)
}

func TestAProjectKeepsItsNotesThroughItsLife(t *testing.T) {
	d := newFixture(t, shop)
	d.remember("folder")
	d = d.moveTo("moved")
	d.git("init")
	d.remember("unborn")
	d = d.commit().moveTo("renamed")
	d.remember("committed")
	d.git("commit --amend -m again")
	d.git("worktree add ../worktree")
	d.git("clone . ../clone")
	for _, name := range []string{"renamed", "renamed/db", "worktree", "clone"} {
		d.otherOwner().at(name).sees("committed", "unborn", "folder")
	}

	d.git("remote add origin https://ada:hunter2@example.org/shop/app.git")
	d.remember("published")
	d.git("remote set-url origin git@example.org:shop/app")
	d.remember("ssh")
	d.git("remote set-url origin git@example.org:shop/store")
	all := []string{"ssh", "published", "committed", "unborn", "folder"}
	d.sees(all...)
	far := d.otherOwner().at("far").commit()
	far.git("remote add origin https://example.org/shop/store/")
	far.sees(all...)

	if stored := must(os.ReadFile(d.storePath()))(t); bytes.Contains(stored, []byte("hunter2")) {
		t.Error("the store has the remote's password")
	}
}

func TestARestoredRepositoryIsKnownByItsHistoryAndPlace(t *testing.T) {
	d := newFixture(t, shop).commit()
	d.remember("kept")
	backup := d.moveTo("backup")
	check(t, os.CopyFS(d.dir, os.DirFS(backup.dir)))
	d.sees("kept")
}

func TestAFirstCommitIsNoticedThoughItsBranchWasPacked(t *testing.T) {
	d := newFixture(t, shop)
	d.git("init")
	d.remember("unborn")
	d.git("commit --allow-empty -m first")
	d.git("pack-refs --all")
	d.remember("packed")
	backup := d.moveTo("backup")
	check(t, os.CopyFS(d.dir, os.DirFS(backup.dir)))
	d.sees("packed", "unborn")
}

func TestProjectsNeverMix(t *testing.T) {
	template := newFixture(t, shop).commit()
	template.remember("template")
	made := func(name string) fixture {
		d := template.at(name)
		check(t, os.CopyFS(d.dir, os.DirFS(template.dir)))
		return d
	}
	a, b := made("a/app"), made("b/app")
	a.remember("a")
	b.remember("b")
	a.sees("a")
	b.sees("b")

	// Neither the place of a moved project nor that of a deleted one passes its notes on.
	a.moveTo("elsewhere").sees("a")
	made("a/app").sees()
	check(t, os.RemoveAll(b.dir))
	template.at("b/app").commit().sees()
	template.sees("template")
}

func TestClonesOfATemplatePartWays(t *testing.T) {
	d := newFixture(t, shop)
	a, b := d.at("a").commit(), d.at("b").commit()
	a.git("remote add origin https://example.org/template")
	a.remember("before")
	a.git("remote set-url origin https://example.org/a")
	a.remember("a")
	b.git("remote add origin https://example.org/template")
	b.sees("before")
	b.git("remote set-url origin https://example.org/b")
	b.remember("b")
	a.sees("a", "before")
	b.sees("b")
}

func TestWorktreesOfABareRepositoryShareNotes(t *testing.T) {
	d := newFixture(t, shop).commit()
	d.git("clone --bare . ../bare.git")
	bare := d.at("bare.git")
	bare.git("remote remove origin")
	bare.git("worktree add ../one")
	d.git("clone ../bare.git ../two")
	d.at("one").remember("shared")
	d.at("two").sees("shared")
	d.sees()
}

func TestScopes(t *testing.T) {
	d := newFixture(t, shop)
	ada := d.as("ada")
	ada.remember("project")
	private := ada.save(notes.Draft{Text: "agent", Scope: protocol.AgentScope}).ID
	d.save(notes.Draft{Text: "user", Scope: protocol.UserScope})

	ada.sees("user", "agent", "project")
	ada.want(ada.recall(notes.Query{Scope: protocol.AgentScope}), "agent")
	ada.otherOwner().at("other").sees("user", "agent")
	for _, other := range []fixture{d, d.as("bob")} {
		other.sees("user", "project")
		c := other.caller()
		d.refused(failure(d.notes.Recall(t.Context(), c, notes.Query{ID: private})), protocol.NotFound)
		d.refused(failure(d.notes.History(t.Context(), c, private)), protocol.NotFound)
		d.refused(failure(d.notes.Purge(t.Context(), c, private)), protocol.NotFound)
		d.refused(failure(other.try(notes.Draft{Text: "x", ID: private, Version: 1})), protocol.NotFound)
	}
	d.refused(failure(d.try(notes.Draft{Text: "x", Scope: protocol.AgentScope})), protocol.Forbidden, "token")

	if all := d.recall(notes.Query{}); all[0].Author != "editor" || all[0].Verified || all[1].Author != "ada" || !all[1].Verified {
		t.Errorf("got %+v", all)
	}

	nowhere := notes.Caller{NoView: protocol.Refuse(protocol.NoWorkspace, "none")}
	d.want(must(d.notes.Recall(t.Context(), nowhere, notes.Query{Limit: 9}))(t).Notes, "user")
	d.refused(failure(d.notes.Remember(t.Context(), nowhere, notes.Draft{Text: "x"})), protocol.NoWorkspace)
}
