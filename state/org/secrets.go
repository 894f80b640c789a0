package org

import (
	"os"
	"path/filepath"

	"github.com/roost/roost/state/org/vault"
)

// Secrets returns every credential that is bound, or that an organization's file names, so
// that it can be kept out of notes and messages. It leaves out those that cannot be read.
func (g *Gate) Secrets() (secrets []string) {
	bound, _ := os.ReadDir(g.vault.Dir) // most users have no such folder
	for _, entry := range bound {
		if secret, err := vault.ReadSecret(filepath.Join(g.vault.Dir, entry.Name())); err == nil {
			secrets = append(secrets, secret.Reveal())
		}
	}
	for _, org := range g.List() {
		file, err := g.file(org)
		if err != nil {
			continue
		}
		for _, instance := range file.Roles {
			for _, declared := range instance.Credentials {
				if secret, err := g.readSecret(declared.File); err == nil {
					secrets = append(secrets, secret.Reveal())
				}
			}
		}
	}
	return secrets
}
