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
	"slices"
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
	// Where the login name is nobody's in particular, it has the host as well, and Account is it without.
	User, Account string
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

// impersonalLogins are the accounts that come with systems, clouds and containers.
var impersonalLogins = strings.Fields(`root admin administrator user default guest nobody app dev developer docker
	ubuntu debian fedora centos rocky almalinux alpine arch core opc ec2-user azureuser cloud-user vagrant pi
	vscode node codespace codespaces gitpod coder jovyan runner jenkins circleci gitlab-runner buildkite-agent`)

// withUser returns the member for a database's role, and the person whom its URL names, if any.
func (m Member) withUser(role, person string) Member {
	name := cmp.Or(person, login())
	m.User = role + "/" + name
	if person == "" && (slices.Contains(impersonalLogins, strings.ToLower(name)) || strings.Trim(name, "0123456789") == "") {
		m.User, m.Account = m.User+"@"+m.Host, m.User
	}
	return m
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
