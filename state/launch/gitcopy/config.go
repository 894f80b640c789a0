package gitcopy

import "regexp"

var (
	// The user of an HTTP URL is often a token itself. In other schemes it is an account, such as git.
	urlCredentials = regexp.MustCompile(`(?i)(https?://)[^/\s]*@|(://[^/\s:]*):[^/\s]*(@)`)
	// A helper may be a script that prints a password. A value goes on after a backslash.
	credentialSettings = regexp.MustCompile(`(?im)^([ \t]*(?:\[.*?\])?)[ \t]*(?:extraheader|helper|\w*pass(?:word)?|\w*token)[ \t]*=(?:.*\\\r?\n)*.*`)
)

// withoutCredentials returns the text of a git configuration without what would let a
// container act as the user at a remote.
func withoutCredentials(config string) string {
	return urlCredentials.ReplaceAllString(credentialSettings.ReplaceAllString(config, "$1"), "$1$2$3")
}
