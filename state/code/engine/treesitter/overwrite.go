package treesitter

import "regexp"

// Overwrite fills what the groups of a pattern match in src with one byte, line ends aside, and reports
// whether there was a match. It hides valid syntax that a grammar lacks, and moves no offset.
func Overwrite(src []byte, pattern *regexp.Regexp, with byte) bool {
	matches := pattern.FindAllSubmatch(src, -1)
	for _, match := range matches {
		for _, group := range match[1:] {
			for i, c := range group {
				if c != '\n' && c != '\r' {
					group[i] = with
				}
			}
		}
	}
	return matches != nil
}
