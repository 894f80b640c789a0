package code_test

import "testing"

func TestAnImportThatOnlyABodyUsesLeavesImportersRight(t *testing.T) {
	const base = "package base\n\ntype DB struct{}\n\nfunc (*DB) Close() {}\n"
	mid := func(imports, body string) string {
		return "package mid\n\nimport (\n" + imports + "\t\"ex/base\"\n)\n\ntype Server struct{ DB *base.DB }\n\nfunc Hello() {" + body + "}\n"
	}
	plain, importing := mid("", ""), mid("\t\"errors\"\n", `_ = errors.New("")`)
	for name, edit := range map[string][2]string{"added": {plain, importing}, "removed": {importing, plain}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "-- go.mod --\nmodule ex\n-- base/base.go --\n"+base+"-- mid/mid.go --\n"+edit[0]+
				"-- app/app.go --\npackage app\n\nimport \"ex/mid\"\n\nfunc Stop(s *mid.Server) { s.DB.Close() }\n")
			for _, step := range []func(){
				func() {},
				func() { p.write("mid/mid.go", edit[1]) },
				func() { p.write("base/base.go", base+"\nfunc Open() {}\n") },
				func() { p.close(); p.open() },
			} {
				step()
				p.wantCallers("DB.Close", "app/app.go#Stop")
			}
		})
	}
}

func TestIdenticalGoFilesHaveTheirOwnMethods(t *testing.T) {
	const twin = "package twin\n\ntype T struct{}\n\nfunc (T) Run() {}\n"
	p := newProject(t, "-- go.mod --\nmodule ex\n-- a/t.go --\n"+twin+"-- b/t.go --\n"+twin+`-- b/stop.go --
package twin

func (T) Stop() {}
-- use.go --
package ex

type Job interface{ Run(); Stop() }

func Use(j Job) { j.Run() }
`)
	p.wantCallers("a/t.go#T.Run")
	p.wantCallers("b/t.go#T.Run", "use.go#Use")
}

// The answer must not depend on whether the file with the import is checked whole.
func TestAPackageNamedUnlikeItsPathIsFoundBesideAVariableOfThatName(t *testing.T) {
	p := newProject(t, `-- go.mod --
module ex
-- store/store.go --
package storepb

type DB struct{}

func (DB) Close() {}
-- mid/mid.go --
package mid

import "ex/store"

type Server struct{ DB storepb.DB }

func use(store Server) { _ = store.DB }
-- app/app.go --
package app

import "ex/mid"

func Stop(s mid.Server) { s.DB.Close() }
`)
	p.wantCallers("DB.Close", "app/app.go#Stop")
}
