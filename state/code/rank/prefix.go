package rank

import (
	"regexp"
	"strings"
	"sync"
)

// commitPrefix matches the type of a Conventional Commit, and captures its scope.
var commitPrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:feat|feature|fix|bugfix|hotfix|chore|refactor|perf|style|revert|wip)(?:\(([^()\n]*)\))?!?:`)
})

// WithoutPrefix drops the "feat:" or "fix:" that opens a commit's message, and keeps the scope
// of "fix(login):". A type that says where the change is, such as "docs:", stays.
func WithoutPrefix(message string) string {
	return strings.TrimPrefix(commitPrefix().ReplaceAllString(message, "$1:"), ":")
}
