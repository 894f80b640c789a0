package files

import (
	"maps"
	"path"
	"strings"
)

// Attributes has, by folder, the lines of each .gitattributes that set linguist-language. It is immutable.
type Attributes map[string][]languageRule

type languageRule struct {
	rules    rules  // only the line's pattern
	language string // "" where the line unsets it
}

// IsAttributes reports whether a path is that of a .gitattributes.
func IsAttributes(file string) bool { return path.Base(file) == ".gitattributes" }

// With returns the attributes with a new text for one of their files.
func (a Attributes) With(file string, text []byte) Attributes {
	var found []languageRule
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		for i := 1; i < len(fields); i++ {
			name, language, _ := strings.Cut(strings.TrimLeft(fields[i], "-!"), "=")
			if r, ok := parseRule(fields[0], false); ok && !r.negated && name == "linguist-language" {
				found = append(found, languageRule{rules{r}, language})
			}
		}
	}
	next := Attributes{}
	maps.Copy(next, a)
	if next[path.Dir(file)] = found; found == nil {
		delete(next, path.Dir(file))
	}
	return next
}

// Language returns the one that a file is said to be in, or "". As in git, the deepest file's last line decides.
func (a Attributes) Language(file string) string {
	for folder := file; len(a) > 0 && folder != "."; {
		folder = path.Dir(folder)
		for i := len(a[folder]) - 1; i >= 0; i-- {
			if line := a[folder][i]; line.rules.match(strings.TrimPrefix(file, folder+"/"), false) != nil {
				return line.language
			}
		}
	}
	return ""
}
