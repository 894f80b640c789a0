package approval

import (
	"crypto/subtle"
	"fmt"
	"path/filepath"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

const secretFile = "host-secret"

// Secret returns the host secret in roost's home folder, making it the first time. Only
// a command that a person runs calls it.
func Secret(roostHome string) (string, error) {
	path := filepath.Join(roostHome, secretFile)
	if err := registry.CreateOnce(path, registry.NewToken()+"\n"); err != nil {
		return "", fmt.Errorf("make the host secret: %w", err)
	}
	return registry.ReadToken(path)
}

// Admit refuses whoever does not show the host secret. It reads the file each time, so
// deleting that revokes the secret at once.
func Admit(roostHome, shown string) error {
	secret, err := registry.ReadToken(filepath.Join(roostHome, secretFile))
	if err != nil || subtle.ConstantTimeCompare([]byte(secret), []byte(shown)) != 1 {
		return protocol.Refuse(protocol.Forbidden, "only the person at the host may do this, and the host secret is missing or wrong; ask them to run `roost confirm` in a terminal")
	}
	return nil
}
