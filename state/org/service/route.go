package service

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/roost/roost/protocol"
)

// An Authority is what a role must have to change something at a service.
type Authority string

// The authorities. Reading needs none.
const (
	Comment Authority = "comment"
	Review  Authority = "review"
	Triage  Authority = "triage"
	Propose Authority = "propose"
	Push    Authority = "push"
	Status  Authority = "status"
	Merge   Authority = "merge"
)

// A Route is a row of a service's table.
type Route struct {
	// Methods are separated by spaces. Path is a glob, below the API's prefix.
	Methods, Path string
	Scope         string
	Authority     Authority
}

// A Request is a call whose path is clean, and below the API's prefix.
type Request struct {
	Method, Path string
	Query        url.Values
	Body         string
	// Offset is how many bytes of the reply's body to skip.
	Offset int
}

// ParseRequest takes a path with or without the API's prefix, and refuses any that a
// server might read otherwise than the table does.
func ParseRequest(kind Kind, method, target, body string) (Request, error) {
	escaped, rawQuery, _ := strings.Cut(target, "?")
	decoded, err := url.PathUnescape(escaped)
	decoded = "/" + strings.TrimSuffix(strings.TrimPrefix(decoded, "/"), "/")
	odd := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`\%;`, r) }
	if err != nil || path.Clean(decoded) != decoded || strings.ContainsFunc(decoded, odd) || strings.Contains(target, "#") {
		return Request{}, protocol.Refuse(protocol.Forbidden, "the path must be a plain one such as /repos/OWNER/REPO, with no host, dot segment or fragment, and no name that holds a backslash, a semicolon or a percent sign")
	}
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return Request{}, protocol.Refuse(protocol.BadArgument, "the path's query is malformed; percent-encode its values")
	}
	for key := range query {
		if slices.Contains([]string{"sudo", "token", "access_token", "_method"}, strings.ToLower(key)) {
			return Request{}, protocol.Refuse(protocol.Forbidden, "the query may not have %q: the run decides who calls, and the method what is done", key)
		}
	}
	if rest, ok := strings.CutPrefix(decoded, kind.Prefix()+"/"); ok {
		decoded = "/" + rest
	}
	return Request{Method: strings.ToUpper(method), Path: decoded, Query: query, Body: body}, nil
}

// Permit refuses a request unless the table lists it, and its scope and authority are held.
func Permit(kind Kind, req Request, scopes, authority []string) error {
	for _, route := range kind.Routes() {
		switch {
		case !slices.Contains(strings.Fields(route.Methods), req.Method) || !doublestar.MatchUnvalidated(route.Path, req.Path):
			continue
		case !Covers(kind, scopes, route.Scope):
			return protocol.Refuse(protocol.Forbidden, "that route needs the scope %s, and this run has only %s", route.Scope, strings.Join(scopes, ", "))
		case route.Authority != "" && !slices.Contains(authority, string(route.Authority)):
			return protocol.Refuse(protocol.Forbidden, "that route needs the authority %s, which this run lacks", route.Authority)
		}
		return nil
	}
	return protocol.Refuse(protocol.Forbidden, "roost lists no such route; it has those of a repository's code, issues and pull requests, below /repos/OWNER/REPO")
}
