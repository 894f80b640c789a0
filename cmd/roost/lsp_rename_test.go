package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAnEditorRenamesAndDoesTheWriting(t *testing.T) {
	m := newMachine(t)
	dir := m.project("app", map[string]string{"db.go": storeSource, "use.go": useSource, "Cart.java": "public class Cart {}\n"})
	e := m.editor(dir, `{"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}}}`)
	renaming := func(name string, line, character int, to string) members {
		params := e.at(name, line, character)
		params["newName"] = to
		return params
	}
	var prepared struct {
		Range       editorRange
		Placeholder string
	}
	e.ask("textDocument/prepareRename", e.at("use.go", 5, 17), &prepared)
	e.same("prepared", []string{prepared.Range.String(), prepared.Placeholder}, "5:15-5:20", "Close")

	e.open("use.go", "\n"+useSource)
	var edit struct {
		Changes map[string][]struct {
			Range   editorRange
			NewText string
		}
		DocumentChanges []struct{ Kind, NewURI string }
	}
	e.ask("textDocument/rename", renaming("db.go", 11, 16, "Shut"), &edit)
	e.same("edits", []string{fmt.Sprint(edit.Changes[e.uri("db.go")]), fmt.Sprint(edit.Changes[e.uri("use.go")])},
		"[{2:23-2:28 Shut} {11:14-11:19 Shut}]", "[{6:15-6:20 Shut} {7:23-7:28 Shut}]")
	e.hears("window/showMessage", "db.go:9")
	if text, err := os.ReadFile(filepath.Join(dir, "db.go")); err != nil || string(text) != storeSource {
		t.Errorf("db.go was written: %v", err)
	}
	e.fails("textDocument/rename", renaming("db.go", 11, 16, "Path"), -32803, "has that name already")

	e.ask("textDocument/rename", renaming("Cart.java", 0, 14, "Basket"), &edit)
	e.same("a move", []string{fmt.Sprint(edit.DocumentChanges)}, "[{ } {rename "+e.uri("Basket.java")+"}]")
}
