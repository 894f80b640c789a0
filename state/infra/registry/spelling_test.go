package registry

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/unicode/norm"
)

// A volume finds a file by any path that has the same key as its own.
type volume struct {
	files  fstest.MapFS
	key    func(string) string
	listed int
}

func (v *volume) Open(name string) (fs.File, error) {
	for stored := range v.files {
		for ; stored != "."; stored = filepath.Dir(stored) {
			if v.key(stored) == v.key(name) {
				return v.files.Open(stored)
			}
		}
	}
	return v.files.Open(name)
}

func (v *volume) ReadDir(name string) ([]fs.DirEntry, error) {
	v.listed++
	return v.files.ReadDir(name)
}

const composed, decomposed = "caf\u00e9", "cafe\u0301"

func TestEverySpellingOfAFolderGivesTheStoredOne(t *testing.T) {
	caseless := func(s string) string { return strings.ToLower(norm.NFD.String(s)) }
	for name, c := range map[string]struct {
		key       func(string) string
		stored    string
		spellings []string
	}{
		"case":               {strings.ToLower, "Users/ada/2027/MyApp", []string{"users/ADA/2027/myapp", "USERS/Ada/2027/MYAPP"}},
		"case beyond ASCII":  {strings.ToLower, "Проект", []string{"проект", "ПРОЕКТ"}},
		"stored composed":    {caseless, composed + "/App", []string{decomposed + "/app", "CAFE\u0301/App", "CAF\u00c9/APP"}},
		"stored decomposed":  {caseless, decomposed, []string{composed, "CAF\u00c9"}},
		"a name has no case": {norm.NFD.String, "\u1112\u1161\u11ab", []string{"\ud55c"}},
		"normal form alone":  {norm.NFD.String, decomposed, []string{composed}},
	} {
		v := &volume{files: fstest.MapFS{c.stored + "/a.go": {}, "other/b.go": {}}, key: c.key}
		for _, spelling := range append(c.spellings, c.stored) {
			if got := spelledAsStored(v, "/"+spelling); got != "/"+c.stored {
				t.Errorf("%s: %+q gave %+q, want %+q", name, spelling, got, c.stored)
			}
		}
	}
}

func TestFoldersThatAVolumeTellsApartStayApart(t *testing.T) {
	v := &volume{files: fstest.MapFS{"CAF\u00c9/a": {}, decomposed + "/a": {}, "APP/a": {}, "app/a": {}}, key: norm.NFD.String}
	for given, want := range map[string]string{"/" + composed: "/" + decomposed, "/CAFE\u0301": "/CAF\u00c9", "/app": "/app", "/APP": "/APP", "/": "/"} {
		if got := spelledAsStored(v, given); got != want {
			t.Errorf("%+q gave %+q, want %+q", given, got, want)
		}
	}
}

func TestNoFolderIsListedWhereSpellingMatters(t *testing.T) {
	v := &volume{files: fstest.MapFS{"home/Ada/" + composed + "/a.go": {}}, key: func(s string) string { return s }}
	if path := "/home/Ada/" + composed; spelledAsStored(v, path) != path || v.listed > 0 {
		t.Errorf("got %q after listing %d folders", spelledAsStored(v, path), v.listed)
	}
}
