// Package github is GitHub's REST API, as its documentation describes it. The origin is
// the API's own: https://api.github.com, or https://HOST/api/v3. It keeps no state.
package github

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/service"
)

// Kind implements [service.Kind].
type Kind struct{}

// Prefix implements [service.Kind].
func (Kind) Prefix() string { return "" }

// Authorize implements [service.Kind].
func (Kind) Authorize(header http.Header, secret service.Secret) {
	header.Set("Authorization", "Bearer "+secret.Reveal())
	header.Set("Accept", "application/vnd.github+json")
}

// RawMediaType implements [service.Kind].
func (Kind) RawMediaType(path string) string {
	if doublestar.MatchUnvalidated("/repos/*/*/{contents,readme,git/blobs}/**", path) {
		return "application/vnd.github.raw+json"
	}
	return ""
}

// Implies implements [service.Kind]. GitHub lists no scope that another of the token's includes.
func (Kind) Implies(held, needed string) bool {
	switch level, subject, _ := strings.Cut(held, ":"); {
	case held == "repo":
		return slices.Contains([]string{"repo:status", "repo_deployment", "public_repo", "repo:invite", "security_events"}, needed)
	case held == "user":
		return slices.Contains([]string{"read:user", "user:email", "user:follow"}, needed)
	case level == "admin":
		return needed == "write:"+subject || needed == "read:"+subject
	default:
		return level == "write" && needed == "read:"+subject
	}
}

// Scopes implements [service.Kind].
func (Kind) Scopes(ctx context.Context, at service.Endpoint) ([]string, error) {
	reply, err := at.Do(ctx, service.Request{Method: http.MethodGet, Path: "/user"})
	if err != nil {
		return nil, err
	}
	if reply.Status != http.StatusOK {
		return nil, at.Unproven(reply)
	}
	held := reply.Header.Values("X-OAuth-Scopes")
	if held == nil {
		return nil, protocol.Refuse(protocol.CredentialInvalid, "%s names no scopes for the secret; a fine-grained token cannot be proven, so use a classic one", at.Origin)
	}
	return strings.FieldsFunc(strings.Join(held, ","), func(r rune) bool { return r == ',' || r == ' ' }), nil
}
