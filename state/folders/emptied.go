package folders

import "strings"

// A creationID tells a file from a later one at its path. It is the inode with the time of its
// creation, since inodes are reused at once. It is "" where the system gives neither.
type creationID string

// emptied reports whether a folder has lost files, and nothing is left of its last sync.
// A program may well have written there since, and under the same names. In doubt the
// answer is yes: a file that comes back is seen, and one that vanishes is not.
func emptied(disk snapshot, synced map[string]syncState, record map[string]file) bool {
	arrived := map[digest]bool{}
	for name, f := range disk.files {
		if f.content != "" && f.digest != synced[name].digest {
			arrived[f.digest] = true
		}
	}
	lost := false
	for name, last := range synced {
		now, there := disk.files[name]
		switch {
		case there && strings.HasPrefix(name, "."):
			// "rm -r *" spares it.
		case disk.blocks(name), arrived[last.digest]:
			return false
		case !there:
			lost = true
		case last.created == "", now.created == last.created, now.digest != last.digest && revises(now.content, record[name].content):
			return false
		}
	}
	return lost
}

// revises reports whether a text keeps a line of an earlier one, which shows an edit even
// if that was saved as a new file. A fresh start would repeat headings and rules too.
func revises(text, earlier string) bool {
	lines := map[string]bool{}
	for line := range strings.Lines(earlier) {
		if line = strings.TrimSpace(line); strings.Trim(line, "-=") != "" && !strings.HasPrefix(line, "#") {
			lines[line] = true
		}
	}
	for line := range strings.Lines(text) {
		if lines[strings.TrimSpace(line)] {
			return true
		}
	}
	return false
}
