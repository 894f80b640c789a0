package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestIgnoreRulesAgreeWithGit, in package code, has git judge what the rules mean.
func FuzzIgnoreRules(f *testing.F) {
	f.Add("*.log\n!/keep.log\nbuild/\n", "a/build", true)
	f.Add("# é\n**/{a,b}/[[:digit:]]*\nt\\ \n[\n", "x/{a,b}/1é", false)
	f.Add(strings.Repeat("**/", 30)+"x\n"+strings.Repeat("*a", 30)+"b", strings.Repeat("a/", 30)+strings.Repeat("a", 60), false)
	file := filepath.Join(f.TempDir(), gitIgnore)
	f.Fuzz(func(t *testing.T, text, path string, fold bool) {
		text = "\n" + strings.NewReplacer("\r", "", "\x00", "").Replace(strings.ToValidUTF8(text, ""))
		read := func(saved string) rules {
			if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
				t.Fatal(err)
			}
			parsed, err := readRules(file, fold)
			if err != nil {
				t.Fatal(err)
			}
			return parsed
		}
		clean := read(text)
		if windows := read("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")); !windows.equal(clean) {
			t.Errorf("the rules are %v, and with CRLF and a byte order mark %v", clean, windows)
		}
		if read(text+"\n!*").match(path, false).ignores() && fs.ValidPath(path) {
			t.Errorf("the last rule does not bring %q back", path)
		}
		if clean.match(path, false) != nil && clean.match(path, true) == nil {
			t.Errorf("a rule matches %q as a file, and none as a folder", path)
		}
	})
}
