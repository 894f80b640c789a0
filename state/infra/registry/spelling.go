package registry

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// spelledAsStored returns an absolute path, which has no links, with each name as its folder
// lists it. The usual volumes of macOS, and Windows drives under WSL, take a name in any case;
// those of macOS take it in any Unicode normal form too. root is the file system from /.
func spelledAsStored(root fs.FS, abs string) string {
	dir := "."
	for name := range strings.SplitSeq(abs[1:], "/") {
		if hasOtherSpellings(root, dir, name) {
			name = storedName(root, dir, name)
		}
		dir = path.Join(dir, name)
	}
	return path.Join("/", dir)
}

// hasOtherSpellings saves reading a folder that tells all spellings apart, for the price
// of one look at a name that is not there.
func hasOtherSpellings(root fs.FS, dir, name string) bool {
	otherCase := strings.ToUpper(name)
	if otherCase == name {
		otherCase = strings.ToLower(name)
	}
	for _, other := range []string{otherCase, norm.NFC.String(name), norm.NFD.String(name)} {
		if other == name {
			continue
		}
		if _, err := fs.Lstat(root, path.Join(dir, other)); err == nil {
			return true
		}
	}
	return false
}

// storedName returns the entry of dir that is most like name, so that two entries are never
// taken for one where the folder has both.
func storedName(root fs.FS, dir, name string) string {
	entries, _ := fs.ReadDir(root, dir) // in a folder that cannot be listed, the name stays
	exact := func(s string) string { return s }
	caseless := func(s string) string { return norm.NFD.String(cases.Fold().String(norm.NFD.String(s))) }
	for _, form := range []func(string) string{exact, norm.NFD.String, caseless} {
		want := form(name)
		if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return form(e.Name()) == want }); i >= 0 {
			return entries[i].Name()
		}
	}
	return name
}
