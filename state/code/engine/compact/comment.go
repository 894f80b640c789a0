package compact

import "strings"

// MaxComment bounds the search for the start of a line or a comment.
const MaxComment = 16 << 10

// CommentStart returns where the comments in the style of C directly above offset at
// begin, or at.
func CommentStart(src string, at uint32) uint32 {
	floor := max(0, int(at)-MaxComment)
	text := src[floor:at]
	for {
		above := strings.TrimRight(text, " \t\r")
		above, ownLine := strings.CutSuffix(above, "\n")
		above = strings.TrimRight(above, " \t\r")
		start := -1
		if strings.HasSuffix(above, "*/") {
			// The search ends at the comment before, or a header of commented constants is slow.
			from := strings.LastIndex(above[:len(above)-2], "*/") + 1
			if start = strings.LastIndex(above[from:], "/**"); start >= 0 {
				start += from
			} else {
				start = strings.LastIndex(above, "/*")
			}
		} else if ownLine {
			line := strings.TrimLeft(above[strings.LastIndexByte(above, '\n')+1:], " \t\uFEFF")
			if strings.HasPrefix(line, "//") {
				start = len(above) - len(line)
			}
		}
		if start < 0 || !endsLine(above[:start]) {
			return uint32(floor + len(text))
		}
		text = above[:start]
	}
}

func endsLine(text string) bool {
	text = strings.TrimRight(text, " \t\uFEFF")
	return text == "" || text[len(text)-1] == '\n'
}
