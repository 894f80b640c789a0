package jsonfile

import (
	"fmt"
	"strings"
)

const deepest = 1000

// CheckDepth refuses a text that nests deeply enough to harm the parser's stack.
func CheckDepth(text string) error {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case rest[0] == '[' || rest[0] == '{':
			if depth++; depth > deepest {
				return fmt.Errorf("line %d: it is nested more than %d deep", 1+strings.Count(text[:i], "\n"), deepest)
			}
		case rest[0] == ']' || rest[0] == '}':
			depth--
		case rest[0] == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[len("/*"):], "*/")
			i += len(comment) + len("/**/") - 1
		}
	}
	return nil
}
