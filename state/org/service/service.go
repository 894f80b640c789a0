// Package service is the contract between the gate and the kinds of service, one folder
// each, and the one way in which a secret leaves roost.
//
// A request goes to its endpoint's origin and nowhere else: a path is rebuilt before it is
// sent, and no redirect is followed. A reply is bounded, and has the secret scrubbed from
// it. Every wait ends with its context. All values here are safe for concurrent use.
package service

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// A Kind is one API.
type Kind interface {
	// Prefix is what the API's paths start with, below the origin.
	Prefix() string
	// Authorize makes a request carry the secret.
	Authorize(header http.Header, secret Secret)
	// Scopes asks the service what the endpoint's secret may do. It touches no repository.
	Scopes(ctx context.Context, at Endpoint) ([]string, error)
	// Implies reports whether whoever holds one scope also has another.
	Implies(held, needed string) bool
	// RawMediaType returns what to accept to get a path's file itself, and not in JSON. It is
	// "" for a path that names no file, or where that takes another path.
	RawMediaType(path string) string
	// Routes returns all that an agent may ask.
	Routes() []Route
}

// Covers reports whether any of the held scopes is or implies the needed one.
func Covers(kind Kind, held []string, needed string) bool {
	return slices.ContainsFunc(held, func(scope string) bool { return scope == needed || kind.Implies(scope, needed) })
}

// Prove checks with the service that the endpoint's secret is live and has the scopes.
func (e Endpoint) Prove(ctx context.Context, scopes []string) error {
	held, err := e.Kind.Scopes(ctx, e)
	if err != nil {
		return err
	}
	if lacking := slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return Covers(e.Kind, held, scope) }); len(lacking) > 0 {
		return protocol.Refuse(protocol.CredentialInvalid, "the secret lacks the scope %s, which the role needs", strings.Join(lacking, " and "))
	}
	return nil
}

// Origin returns an origin in its one spelling. It may have a path, for a service that
// is mounted below one. The error does not repeat it, as it might hold a password.
func Origin(text string, allowHTTP bool) (string, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" || u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return "", errors.New("it must be a URL such as https://git.example.org, with no user or query")
	case u.Scheme == "http" && !allowHTTP && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return "", errors.New(`it would send the secret unencrypted; use https, or set "allowHttp": true beside it`)
	}
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/"), nil
}
