// Package secret finds live secrets in a text that is about to be stored for others to read.
//
// It knows three kinds: keys whose issuers give them a recognisable form, the credentials
// that organizations have bound, and roost's own tokens. It stops accidents: a secret that
// was encoded or split on purpose gets through. No error or message holds any part of one.
//
// Everything here is safe for concurrent use.
package secret

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
)

// tokenLength is the number of hex digits in each of roost's tokens.
const tokenLength = 64

// Sources tell which secrets this host has. Each may be nil, so the zero value finds only
// the well-known forms.
type Sources struct {
	// Credentials returns the secrets that organizations hold for their services.
	Credentials func() []string
	// Tokens returns the bearer tokens and the host secret.
	Tokens func() []string
	// IsAgentToken is asked instead for agents' tokens, of which only hashes are kept.
	IsAgentToken func(ctx context.Context, token string) bool
}

// A Scanner checks the texts of one call. It reads each source once at most.
type Scanner struct{ sources Sources }

// Scanner returns a scanner. Make one for each call, so that it knows today's secrets.
func (s Sources) Scanner() Scanner {
	for _, read := range []*func() []string{&s.Credentials, &s.Tokens} {
		if *read == nil {
			*read = func() []string { return nil }
		}
		*read = sync.OnceValue(*read)
	}
	return Scanner{s}
}

// Found is the refusal of a text that holds a secret.
type Found struct {
	// part names the text, as in "the title". kind names the secret, as in "a GitHub token".
	part, kind string
	line       int
	// secret is behind a pointer, so that no formatter prints it.
	secret *string
}

// Reason says where the secret is, as in "line 3 of the text has a GitHub token".
func (f Found) Reason() string { return fmt.Sprintf("line %d of %s has %s", f.line, f.part, f.kind) }

func (f Found) Error() string { return f.Unwrap().Error() }

// Unwrap returns the [protocol.Refusal].
func (f Found) Unwrap() error {
	return protocol.Refuse(protocol.BadArgument, "%s, which others must not read; take it out, and say where it is kept instead", f.Reason())
}

// In returns the refusal with its line counted in the source that the text was taken from.
func (f Found) In(part, source string) Found {
	if at := strings.Index(source, *f.secret); at >= 0 {
		f.part, f.line = part, lineAt(source, at)
	}
	return f
}

// Check returns a [Found] for the first secret in a text, which part names, or else nil.
func (s Scanner) Check(ctx context.Context, part, text string) error {
	first, kind, secret := len(text), "", ""
	see := func(start, end int, what string) {
		if start >= 0 && start < first {
			first, kind, secret = start, what, text[start:end]
		}
	}
	for _, credential := range s.sources.Credentials() {
		start := strings.Index(text, credential)
		see(start, start+len(credential), "an organization's credential")
	}
	start := s.findToken(ctx, text)
	see(start, start+tokenLength, "a roost token")
	for _, f := range forms() {
		start, end := f.find(text)
		see(start, end, f.kind)
	}
	if kind == "" {
		return nil
	}
	return Found{part, kind, lineAt(text, first), &secret}
}

// findToken returns the offset of the first live token, or -1. A SHA-256 digest looks the
// same, so each run of hex digits is looked up.
func (s Scanner) findToken(ctx context.Context, text string) int {
	start := 0
	for end := 0; end <= len(text); end++ {
		if end < len(text) && (text[end]-'0' < 10 || text[end]-'a' < 6) {
			continue
		}
		// A word or an escape such as %3d may touch the token on one side.
		switch last := end - tokenLength; {
		case last >= start && s.isToken(ctx, text[last:end]):
			return last
		case last > start && s.isToken(ctx, text[start:start+tokenLength]):
			return start
		}
		start = end + 1
	}
	return -1
}

func (s Scanner) isToken(ctx context.Context, digits string) bool {
	return slices.Contains(s.sources.Tokens(), digits) || s.sources.IsAgentToken != nil && s.sources.IsAgentToken(ctx, digits)
}

func lineAt(text string, offset int) int {
	before := text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}
