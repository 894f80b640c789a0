package python

import "strings"

// BodyOpener implements [lang.Bodies]. The colon of a lambda starts no body that is worth hiding.
func (language) BodyOpener(header string) string {
	if strings.HasPrefix(strings.TrimPrefix(header, "async "), "def ") && strings.Contains(header, ")") {
		return ": "
	}
	return ""
}
