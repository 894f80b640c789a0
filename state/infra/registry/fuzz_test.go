package registry

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func FuzzFiles(f *testing.F) {
	f.Add(`["/src/é", "relative"]`)
	f.Add(`{"instance_id": "inst_1", "runtime_root": "/r", "pid": 1, "bind": null, "port": 99999, "version": 3}`)
	f.Add("gitdir: ../x\n")
	f.Add(strings.Repeat("0f", tokenBytes) + " \n")
	dir := f.TempDir()
	runtime, registry := Runtime(dir), Registry{Dir: dir}
	if err := os.Mkdir(registry.instances(), privateDir); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// read returns all that is made of a text that is in each of the files.
		read := func(saved string) string {
			for _, file := range []string{runtime.path(rootsFile), runtime.TokenFile(), registry.file("a")} {
				if err := os.WriteFile(file, []byte(saved), privateFile); err != nil {
					t.Fatal(err)
				}
			}
			if path, ok := pointer(runtime.TokenFile(), "gitdir:"); ok && !filepath.IsAbs(path) {
				t.Errorf("git's folder is %q", path)
			}
			roots := runtime.Roots()
			token, _ := ReadToken(runtime.TokenFile())
			entries, err := registry.List()
			all, _ := json.Marshal([]any{roots, roots.Broken != nil, token, entries, err})
			return string(all)
		}
		text = " " + strings.ToValidUTF8(text, "")
		windows := strings.ReplaceAll(text+" \n", "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		if clean, marked, wide := read(text), read("\uFEFF"+windows), read(wide); marked != clean || wide != clean {
			t.Errorf("clean: %s\nwith a byte order mark: %s\nin UTF-16: %s", clean, marked, wide)
		}
	})
}
