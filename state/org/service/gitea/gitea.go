// Package gitea is the API of Gitea, which Forgejo speaks too. It keeps no state.
package gitea

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/service"
)

// Kind implements [service.Kind].
type Kind struct{}

// Prefix implements [service.Kind].
func (Kind) Prefix() string { return "/api/v1" }

// Authorize implements [service.Kind].
func (Kind) Authorize(header http.Header, secret service.Secret) {
	header.Set("Authorization", "token "+secret.Reveal())
}

// Implies implements [service.Kind].
func (Kind) Implies(held, needed string) bool {
	category, reads := strings.CutPrefix(needed, "read:")
	return held == "all" || reads && held == "write:"+category
}

// Scopes implements [service.Kind]. A repository's "permissions" would not do, as they
// are the user's and not the token's.
func (Kind) Scopes(ctx context.Context, at service.Endpoint) ([]string, error) {
	reply, err := at.Do(ctx, service.Request{Method: http.MethodGet, Path: "/user"})
	if err != nil {
		return nil, err
	}
	var answer struct{ Login, Message string }
	_ = json.Unmarshal([]byte(reply.Body), &answer) // what is not JSON has neither
	// Gitea tells a token that may not read its user which scopes it does have.
	_, held, told := strings.Cut(answer.Message, "token scope=")
	switch {
	case reply.Status == http.StatusOK && answer.Login != "":
		return listed(ctx, at, answer.Login)
	case reply.Status == http.StatusForbidden && told:
		return strings.Split(held, ","), nil
	case reply.Status == http.StatusForbidden && strings.Contains(answer.Message, "read:user"):
		return nil, protocol.Refuse(protocol.CredentialInvalid, "%s shows a token's scopes only if it has read:user; make one that does", at.Origin)
	default:
		return nil, at.Unproven(reply)
	}
}

// listed finds the token among its user's. That list takes only Basic authentication.
func listed(ctx context.Context, at service.Endpoint, login string) ([]string, error) {
	basic := http.Request{Header: http.Header{}}
	basic.SetBasicAuth(login, at.Secret.Reveal())
	for page := 1; ; page++ {
		query := url.Values{"page": {strconv.Itoa(page)}, "limit": {"50"}}
		reply, err := at.Send(ctx, service.Request{Method: http.MethodGet, Path: "/users/" + login + "/tokens", Query: query}, basic.Header.Clone())
		if err != nil {
			return nil, err
		}
		var tokens []struct {
			LastEight string `json:"token_last_eight"`
			Scopes    []string
		}
		if reply.Status != http.StatusOK || json.Unmarshal([]byte(reply.Body), &tokens) != nil {
			return nil, at.Unproven(reply)
		}
		if len(tokens) == 0 {
			return nil, protocol.Refuse(protocol.CredentialInvalid, "the secret is not one of its user's access tokens at %s, so its scopes are unknown", at.Origin)
		}
		for _, token := range tokens {
			if token.LastEight != "" && strings.HasSuffix(at.Secret.Reveal(), token.LastEight) {
				return token.Scopes, nil
			}
		}
	}
}

// RawMediaType implements [service.Kind]. Gitea has the route raw for that.
func (Kind) RawMediaType(string) string { return "" }
