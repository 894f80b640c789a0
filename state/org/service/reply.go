package service

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/roost/roost/protocol"
)

const (
	// LongestReply is the most bytes of a body that one reply has.
	LongestReply = 64 << 10
	// LargestOffset bounds what is read and skipped. It is GitHub's limit on a file.
	LargestOffset = 100 << 20

	retryAfter = "Retry-After"
)

// A Reply is a service's answer. Only its Header may hold the secret.
type Reply struct {
	protocol.ServiceReply
	Header http.Header
	// bytes is Body before it was made valid UTF-8.
	bytes string
}

// read takes the request's part of a response. Offsets count the bytes of the scrubbed body,
// so no cut can fall inside a secret.
func (e Endpoint) read(req Request, in *http.Response) (Reply, error) {
	// The margin holds any form of the secret that the limit would cut in two.
	margin := 6 * len(e.Secret.Reveal())
	var raw strings.Builder
	var body string
	for more := req.Offset + LongestReply + margin + 1; more > 0; {
		n, err := io.Copy(&raw, io.LimitReader(in.Body, int64(more)))
		if err != nil {
			return Reply{}, err
		}
		if body = e.Secret.Scrub(raw.String()); n < int64(more) {
			break
		}
		// Scrubbing may have shortened it.
		if more = req.Offset + LongestReply + margin + 1 - len(body); more > 0 {
			more = max(more, raw.Len())
		}
	}
	body = body[min(req.Offset, len(body)):]
	r := Reply{ServiceReply: protocol.ServiceReply{Status: in.StatusCode}, Header: in.Header, bytes: body}
	if len(body) > LongestReply {
		kept := LongestReply
		for kept > LongestReply-utf8.UTFMax && !utf8.RuneStart(body[kept]) {
			kept--
		}
		if r.bytes, r.Truncated = body[:kept], true; req.Method == http.MethodGet {
			r.NextOffset = req.Offset + kept
		}
	}
	r.Body = strings.Clone(strings.ToValidUTF8(r.bytes, "\uFFFD"))
	r.Headers = e.headers(req, r)
	return r, nil
}

// headers returns those that an agent needs to page and to wait.
func (e Endpoint) headers(req Request, r Reply) map[string]string {
	shown := map[string]string{}
	for _, name := range []string{"Link", retryAfter, "X-Total-Count"} {
		if value := strings.Join(r.Header.Values(name), ", "); value != "" {
			shown[name] = value
		}
	}
	if links := shown["Link"]; links != "" {
		shown["Link"] = asPaths(links, req.Path)
	}
	if r.rateLimited() && shown[retryAfter] == "" {
		shown[retryAfter] = strconv.Itoa(r.secondsToWait())
	}
	if len(shown) == 0 {
		return nil
	}
	for name, value := range shown {
		shown[name] = e.Secret.Scrub(value)
	}
	return shown
}

// asPaths gives each link to another page the request's own path. GitHub's name the
// repository by its number, which no route has.
func asPaths(links, path string) string {
	escaped := strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), "$", "$$")
	return regexp.MustCompile(`<[^>?]*(\?[^>]*>;\s*rel="?(?:next|prev|first|last))`).ReplaceAllString(links, "<"+escaped+"${1}")
}

// rateLimited goes by GitHub's documentation: the status is 403 or 429, and a secondary
// limit may show only in the message.
func (r Reply) rateLimited() bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusForbidden &&
		(r.Header.Get("X-RateLimit-Remaining") == "0" || r.Header.Get(retryAfter) != "" || strings.Contains(r.Body, "rate limit"))
}

// secondsToWait is for a rate limit that has no Retry-After: until its reset by the
// service's own clock, or else the minute that GitHub asks for.
func (r Reply) secondsToWait() int {
	reset, err := strconv.ParseInt(r.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || r.Header.Get("X-RateLimit-Remaining") != "0" {
		return 60
	}
	now, err := http.ParseTime(r.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return int(max(1, reset-now.Unix()))
}
