package registry

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/roost/roost/protocol"
)

const tokenBytes = 32

// TokenFile returns the path of the owner's bearer token.
func (r Runtime) TokenFile() string { return r.path("http-auth-token-v1") }

// Token returns the bearer token, making one the first time. Only the owner calls it.
// The token outlives the process, so that HTTP clients keep their configuration.
func (r Runtime) Token() (string, error) {
	if _, err := os.Lstat(r.TokenFile()); !errors.Is(err, fs.ErrNotExist) {
		return ReadToken(r.TokenFile())
	}
	token := NewToken()
	if err := renameio.WriteFile(r.TokenFile(), []byte(token+"\n"), privateFile, renameio.WithTempDir(string(r))); err != nil {
		return "", fmt.Errorf("write the token file: %w", err)
	}
	return token, nil
}

// NewToken returns a secret in the form that [ReadToken] takes.
func NewToken() string {
	secret := make([]byte, tokenBytes)
	_, _ = rand.Read(secret) // never fails
	return hex.EncodeToString(secret)
}

// ReadToken reads a bearer token, refusing a file that may not have kept it secret.
func ReadToken(path string) (string, error) {
	refuse := func(why string) error {
		return protocol.Refuse(protocol.Forbidden, "the token file %s %s; delete it and restart its owner to get a new token", path, why)
	}
	unreadable := func(err error) error {
		return protocol.Refuse(protocol.Forbidden, "the token file cannot be read (%v); an owner makes one when it starts, so see `roost restart`", err)
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", unreadable(err)
	case info.Mode()&fs.ModeSymlink != 0:
		return "", refuse("is a symlink")
	case info.Mode().Perm()&0o077 != 0:
		return "", refuse(fmt.Sprintf("is open to other users (mode %04o, not 0600)", info.Mode().Perm()))
	}
	data, err := readSmall(path)
	if err != nil {
		return "", unreadable(err)
	}
	token := strings.TrimSpace(string(data))
	if secret, err := hex.DecodeString(token); err != nil || len(secret) != tokenBytes {
		return "", refuse("does not hold 64 hex digits")
	}
	return token, nil
}
