package team

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

// A Member is a user on a host.
type Member struct {
	// Host is the same for all owners of one home folder on one machine, and lasts.
	Host string
	// Machine is what others are shown of the host. It follows the machine's name.
	Machine string
	// User is the database's role and the person's name, since a team may share a role.
	User string
}

// Identify returns the host whose files are in roostHome, as a member with no user.
func Identify(roostHome string) (Member, error) {
	seed, err := hostSeed(roostHome)
	if err != nil {
		return Member{}, err
	}
	// A home folder may be mounted on many machines, or copied to them with an image.
	machine, _ := os.ReadFile("/etc/machine-id")
	sum := sha256.Sum256(append(bytes.TrimSpace(seed), bytes.TrimSpace(machine)...))
	host := hex.EncodeToString(sum[:12])
	name, _ := os.Hostname()
	name, _, _ = strings.Cut(name, ".")
	return Member{Host: host, Machine: cmp.Or(name, "host") + "-" + host[:4]}, nil
}

func login() string {
	if name := os.Getenv("USER"); name != "" {
		return name
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return strconv.Itoa(os.Getuid())
}

// hostSeed reads the file host-id, making it the first time.
func hostSeed(roostHome string) ([]byte, error) {
	path := filepath.Join(roostHome, "host-id")
	if err := registry.CreateOnce(path, rand.Text()+"\n"); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
