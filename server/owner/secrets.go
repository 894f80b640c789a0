package owner

import (
	"context"
	"os"
	"path/filepath"

	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/secret"
)

// secrets returns the sources of what no note, message or bundle may hold. They are first
// asked once the owner's parts are open.
func (o *Owner) secrets() secret.Sources {
	return secret.Sources{
		Credentials: func() []string { return o.env.Orgs.Secrets() },
		Tokens:      o.hostTokens,
		IsAgentToken: func(ctx context.Context, token string) bool {
			_, _, err := o.env.Agents.Verify(ctx, token)
			return err == nil
		},
	}
}

// hostTokens returns the host secret, and the bearer token of each channel and each running owner.
func (o *Owner) hostTokens() (tokens []string) {
	files := []string{filepath.Join(o.cfg.RoostHome, "host-secret"), o.runtime.TokenFile()}
	channels := filepath.Join(o.cfg.RoostHome, "channels")
	entries, _ := os.ReadDir(channels) // what cannot be listed cannot be known
	for _, channel := range entries {
		files = append(files, registry.Runtime(filepath.Join(channels, channel.Name())).TokenFile())
	}
	owners, _ := o.cfg.Registry.List()
	for _, other := range owners {
		files = append(files, other.Runtime().TokenFile())
	}
	for _, file := range files {
		if token, err := registry.ReadToken(file); err == nil {
			tokens = append(tokens, token)
		}
	}
	return tokens
}
