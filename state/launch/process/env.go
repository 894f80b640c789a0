package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Getenv returns the value that a process started with env gets for a variable: the
// last one given. A blank value counts as none.
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			if strings.TrimSpace(value) == "" {
				break
			}
			return value
		}
	}
	return ""
}

// BasicVariables names those that any program needs, none of which holds a secret. They
// are patterns for [Only].
func BasicVariables() []string {
	return []string{
		"HOME", "PATH", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LC_*",
		"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
		"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_AUTHOR_*", "GIT_COMMITTER_*",
	}
}

// ProxyVariables names those that lead to the network. They may hold the proxy's password.
func ProxyVariables() []string {
	return []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"}
}

// Only returns the variables of env that have one of the names. A name that ends in *
// stands for all that begin so.
func Only(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return !named(pair, names) })
}

// Without returns the variables of env that [Only] does not.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return named(pair, names) })
}

func named(pair string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		prefix, wild := strings.CutSuffix(name, "*")
		return wild && strings.HasPrefix(pair, prefix) || strings.HasPrefix(pair, name+"=")
	})
}

// EncodeEnv ends each variable with a NUL byte, which none can hold.
func EncodeEnv(env []string) (encoded []byte) {
	for _, pair := range env {
		encoded = append(append(encoded, pair...), 0)
	}
	return encoded
}

// DecodeEnv undoes [EncodeEnv].
func DecodeEnv(encoded []byte) []string {
	return strings.FieldsFunc(string(encoded), func(r rune) bool { return r == 0 })
}

// Find returns the absolute path of a program, by the PATH in env. Only absolute
// folders are searched, so a file in a workspace is never taken for the program.
func Find(program string, env []string) (string, error) {
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	for dir := range strings.SplitSeq(Getenv(env, "PATH"), string(os.PathListSeparator)) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}
