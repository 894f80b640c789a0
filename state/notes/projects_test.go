package notes_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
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
		d.refused(failure(d.notes.Purge(t.Context(), c, private, false)), protocol.NotFound)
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

func TestACloneWithANewRemoteIsFreeOfItsTemplate(t *testing.T) {
	for name, remote := range map[string]string{"on a server": "https://example.org/template", "on this machine": ""} {
		t.Run(name, func(t *testing.T) {
			template := newFixture(t, shop).commit()
			template.git("clone . ../clone")
			clone := template.at("clone")
			if remote != "" {
				template.git("remote add origin " + remote)
				clone.git("remote set-url origin " + remote)
			}
			forgotten, edited, purged := template.remember("forgotten"), template.remember("edited"), template.remember("purged")
			clone.remember("before")
			clone.git("remote set-url origin https://example.org/mine")
			template.remember("before the clone's next call")
			clone.sees("before", "purged", "edited", "forgotten")

			must(clone.notes.Forget(t.Context(), clone.caller(), forgotten, 0))(t)
			clone.save(notes.Draft{Text: "mine now", ID: edited, Version: 1})
			if left := must(clone.notes.Purge(t.Context(), clone.caller(), purged, false))(t).Left; len(left) != 1 {
				t.Errorf("the purge reports %v as left", left)
			}
			template.remember("later")
			template.sees("later", "before the clone's next call", "before", "purged", "edited", "forgotten")
			clone.otherOwner().sees("mine now", "before")

			must(clone.notes.Purge(t.Context(), clone.caller(), purged, true))(t)
			template.refused(failure(template.notes.History(t.Context(), template.caller(), purged)), protocol.NotFound)
		})
	}
}

func TestEachCloneBringsItsNotesThroughARename(t *testing.T) {
	d := newFixture(t, "")
	a, b := d.at("a").commit(), d.at("b").commit()
	a.git("remote add origin https://example.org/old")
	b.git("remote add origin https://example.org/old")
	contested, secret := a.remember("first"), a.remember("hunter2")
	a.git("remote set-url origin https://example.org/new")
	b.remember("late")
	b.save(notes.Draft{Text: "b's edit", ID: contested, Version: 1})
	a.save(notes.Draft{Text: "a's edit", ID: contested, Version: 1})
	b.git("remote set-url origin https://example.org/new")
	for _, clone := range []fixture{b.otherOwnerReadOnly(), b, a} {
		if got := clone.recall(notes.Query{}); len(got) != 3 || clone.note(contested).Text != "a's edit" {
			t.Errorf("%s has %+v", clone.dir, got)
		}
	}
	b.want(b.history(contested), "a's edit", "b's edit", "a's edit", "first")

	purged := must(b.notes.Purge(t.Context(), b.caller(), secret, false))(t)
	if purged.Left != nil || bytes.Contains(must(os.ReadFile(d.storePath()))(t), []byte("hunter2")) {
		t.Errorf("a copy under the old name outlasts a purge: %+v", purged)
	}
}

func TestACloneThatOnlyReadsMayFollowARenameFirst(t *testing.T) {
	d := newFixture(t, "")
	writer, reader := d.at("writer").commit(), d.at("reader").commit()
	writer.git("remote add origin https://example.org/old")
	writer.remember("kept")
	writer.git("remote set-url origin https://example.org/new")
	reader.git("remote add origin https://example.org/new")
	reader.sees("kept")
}

func TestAnAliasOfTheFirstReleaseIsCopiedOnce(t *testing.T) {
	d := newFixture(t, "")
	template, clone := d.at("template").commit(), d.at("clone").commit()
	template.git("remote add origin https://example.org/template")
	clone.git("remote add origin https://example.org/mine")
	id := template.remember("the template's")
	keyOf := func(f fixture) string {
		return string(must(d.notes.Project(t.Context(), f.caller().View.Location()))(t))
	}
	name, alias := "aliases/"+keyOf(clone), `{"aliases":["`+keyOf(template)+`"]}`
	check(t, d.store.Update(t.Context(), []store.Zone{"projects"}, func(tx store.Tx) error { return tx.Put("projects", name, []byte(alias)) }))

	clone.otherOwnerReadOnly().sees("the template's")
	must(d.notes.Forget(t.Context(), clone.caller(), id, 0))(t)
	template.remember("later")
	template.sees("later", "the template's")
	clone.sees()
}
