package attach

import (
	"io"
	"os"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/state/launch/process"
)

// stdinVariable tells an owner that its standard input has further variables.
const stdinVariable = "ROOST_ENV_ON_STDIN"

// ownerEnvironment returns the variables of an owner that the launcher starts. It outlives
// this client and serves every other, so it gets only those that it reads itself. The private
// ones may hold a password, and go by its standard input, which /proc does not show.
func (l Launcher) ownerEnvironment() (public, private []string) {
	env := launch.Scrub(os.Environ())
	public = process.Only(process.Without(env, protocol.StoreVariable), append(process.BasicVariables(),
		"ROOST_*",
		// Go's runtime.
		"GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GODEBUG", "GOTRACEBACK", "GORACE", "GOCOVERDIR",
		// Where the sources of dependencies are.
		"GOROOT", "GOPATH", "GOMODCACHE", "GOENV",
		// How git and the container engines are reached.
		"DEVELOPER_DIR", "XDG_RUNTIME_DIR", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINERS_*")...)
	public = append(append(public, l.Environ()...), stdinVariable+"=1")

	private = process.Only(env, process.ProxyVariables()...)
	if used, _ := l.OrJoined(); used.Store.IsTeam() { // the owner reports a faulty team file
		private = append(private, process.Only(env, "PG*")...)
	}
	if l.Database.HasPassword() {
		private = append(private, protocol.StoreVariable+"="+l.Database.Reveal())
	}
	return public, private
}

// ReceiveEnvironment sets the private variables of an owner that a [Launcher] started. In
// any other process it does nothing.
func ReceiveEnvironment() error {
	if os.Getenv(stdinVariable) == "" {
		return nil
	}
	encoded, err := io.ReadAll(os.Stdin)
	for _, pair := range process.DecodeEnv(encoded) {
		if name, value, _ := strings.Cut(pair, "="); err == nil {
			err = os.Setenv(name, value)
		}
	}
	if err != nil {
		return err
	}
	return os.Unsetenv(stdinVariable)
}
