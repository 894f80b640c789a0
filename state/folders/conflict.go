package folders

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/roost/roost/state/notes"
)

// conflictPath returns the path for the losing text of a conflict over name.
func conflictPath(name string, text digest) string {
	const longestStem = 200 // a file's name has up to 255 bytes
	dir, base := path.Split(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	return fmt.Sprintf("%s%s__conflict_%.8s.md", dir, strings.ToValidUTF8(stem[:min(len(stem), longestStem)], ""), text)
}

// keepBeside saves the losing text of a conflict in the record, and links it from the index. The
// next pass delivers both to the folder.
func keepBeside(ftx notes.FileTx, name string, loser file) error {
	beside := conflictPath(name, loser.digest)
	if err := ftx.Put(beside, loser.content); err != nil {
		return err
	}
	index, _, err := ftx.Get(indexFile)
	target := (&url.URL{Path: beside}).EscapedPath()
	if err != nil || strings.Contains(index, "("+target+")") {
		return err
	}
	if index != "" && !strings.HasSuffix(index, "\n") {
		index += "\n"
	}
	index += fmt.Sprintf("- [Another version of %q](%s): merge it, then delete it and this line\n", name, target)
	if len(index) > notes.LargestFile {
		return nil
	}
	return ftx.Put(indexFile, index)
}

// recorded returns the record's file at a path.
func recorded(ftx notes.FileTx, name string) (file, error) {
	content, found, err := ftx.Get(name)
	if !found {
		return file{}, err
	}
	return fileOf(content), nil
}
