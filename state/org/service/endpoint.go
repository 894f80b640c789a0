package service

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/protocol"
)

// An Endpoint is a service, and the secret to show it.
type Endpoint struct {
	Kind   Kind
	Origin string
	Secret Secret
}

// Do sends a request with the secret, in the way of the service's kind.
func (e Endpoint) Do(ctx context.Context, req Request) (Reply, error) {
	header := http.Header{}
	e.Kind.Authorize(header, e.Secret)
	return e.Send(ctx, req, header)
}

// Send sends a request with just this header.
func (e Endpoint) Send(ctx context.Context, req Request, header http.Header) (Reply, error) {
	target := url.URL{Path: e.Kind.Prefix() + req.Path, RawQuery: req.Query.Encode()}
	out, err := http.NewRequestWithContext(ctx, req.Method, e.Origin+target.String(), strings.NewReader(req.Body))
	if err != nil {
		return Reply{}, e.unavailable(err)
	}
	out.Header = header
	out.Header.Set("User-Agent", "roost")
	if req.Body != "" {
		out.Header.Set("Content-Type", "application/json")
	}
	// A transport, unlike a client, follows no redirect.
	in, err := http.DefaultTransport.RoundTrip(out)
	if err != nil {
		return Reply{}, e.unavailable(err)
	}
	defer in.Body.Close()
	if in.StatusCode/100 == 3 {
		return Reply{}, protocol.Refuse(protocol.ServiceUnavailable, "%s answered with a redirect (%d), which roost never follows; check the origin, and whether the repository has moved", e.Origin, in.StatusCode)
	}
	reply, err := e.read(req, in)
	if err != nil {
		return Reply{}, e.unavailable(err)
	}
	return reply, nil
}

// Fetch is [Endpoint.Do] for an agent. A file whose JSON is too long for one reply, or has
// no content, comes as itself, since a part of its base64 would be of no use.
func (e Endpoint) Fetch(ctx context.Context, req Request) (Reply, error) {
	mediaType := e.Kind.RawMediaType(req.Path)
	if req.Method != http.MethodGet || mediaType == "" {
		return e.Do(ctx, req)
	}
	start := req
	start.Offset = 0
	reply, err := e.Do(ctx, start)
	if err != nil {
		return reply, err
	}
	sha, omitted := describeFile(reply.Body)
	if reply.Status != http.StatusOK || sha == "" || !reply.Truncated && !omitted {
		if req.Offset == 0 {
			return reply, nil
		}
		return e.Do(ctx, req)
	}
	header := http.Header{}
	e.Kind.Authorize(header, e.Secret)
	header.Set("Accept", mediaType)
	if reply, err = e.Send(ctx, req, header); err == nil && reply.Status == http.StatusOK {
		if reply.FileSHA = sha; !utf8.ValidString(reply.bytes) {
			reply.Body, reply.Base64 = base64.StdEncoding.EncodeToString([]byte(reply.bytes)), true
		}
	}
	return reply, err
}

// describeFile reads a file's JSON as far as it goes. The sha is "" for anything else, such
// as a folder's list, and omitted is set if the service left the content out.
func describeFile(body string) (sha string, omitted bool) {
	in := json.NewDecoder(strings.NewReader(body))
	if open, _ := in.Token(); open != json.Delim('{') {
		return "", false
	}
	for in.More() {
		var value any
		key, err := in.Token()
		if err != nil || in.Decode(&value) != nil {
			break
		}
		if key == "sha" {
			sha, _ = value.(string)
		}
		omitted = omitted || key == "encoding" && value == "none"
	}
	return sha, omitted
}

func (e Endpoint) unavailable(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return protocol.Refuse(protocol.ServiceUnavailable, "%s did not answer in time", e.Origin)
	}
	return protocol.Refuse(protocol.ServiceUnavailable, "%s cannot be reached: %.200s", e.Origin, e.Secret.Scrub(err.Error()))
}

// Unproven returns the refusal for a reply that a proof did not expect.
func (e Endpoint) Unproven(r Reply) error {
	if r.rateLimited() {
		return protocol.Refuse(protocol.ServiceUnavailable, "%s is limiting the rate of requests (%d), which is no fault of the secret; try again in %s seconds", e.Origin, r.Status, r.Headers[retryAfter])
	}
	if r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden {
		return protocol.Refuse(protocol.CredentialInvalid, "%s rejects the secret (%d)", e.Origin, r.Status)
	}
	if r.Status >= http.StatusInternalServerError {
		return protocol.Refuse(protocol.ServiceUnavailable, "%s fails (%d)", e.Origin, r.Status)
	}
	return protocol.Refuse(protocol.ServiceUnavailable, "%s gave no proof of the secret (%d); check that it is the service's origin", e.Origin, r.Status)
}
