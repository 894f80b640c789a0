package org

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
)

func TestARateLimitIsNoBadToken(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		header     http.Header
		body, wait string
	}{
		"primary": {http.StatusForbidden, http.Header{
			"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"1000000090"}, "Date": {time.Unix(1e9, 0).UTC().Format(http.TimeFormat)},
		}, "{}", "90"},
		"secondary":         {http.StatusForbidden, http.Header{"Retry-After": {"30"}}, "{}", "30"},
		"by message alone":  {http.StatusForbidden, nil, `{"message": "You have exceeded a secondary rate limit."}`, "60"},
		"too many requests": {http.StatusTooManyRequests, nil, "{}", "60"},
	} {
		t.Run(name, func(t *testing.T) {
			s := withScout(t)
			s.launch("scout")
			limit := func(out http.ResponseWriter, _ *http.Request) {
				for name, values := range c.header {
					out.Header()[name] = values
				}
				out.WriteHeader(c.status)
				fmt.Fprint(out, c.body)
			}
			s.answer("/user", limit)
			s.refused(errorOf(s.Prepare(s.Context(), ask("scout", ""))), protocol.ServiceUnavailable, "rate", "in "+c.wait+" seconds")
			s.answer("/repos/o/r", limit)
			reply, err := s.ask("scout", "GET", "/repos/o/r")
			s.must(err)
			s.equal(reply.Headers, map[string]string{"Retry-After": c.wait})
		})
	}
}

func TestTheLinkToTheNextPageCanBeFollowed(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	s.answer("/repos/o/r/issues", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Link", fmt.Sprintf(`<%s/repositories/7/issues?page=2>; rel="next", <%[1]s/repositories/7/issues?page=9>; rel="last"`, s.hub.URL))
		out.Header().Set("Set-Cookie", "private")
	})
	reply, err := s.ask("scout", "GET", "/repos/o/r/issues")
	s.must(err)
	s.equal(reply.Headers, map[string]string{"Link": `</repos/o/r/issues?page=2>; rel="next", </repos/o/r/issues?page=9>; rel="last"`})
}

func TestAFileOfAnySizeCanBeReadWhole(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	for _, file := range []string{strings.Repeat("é\n", 17_000), strings.Repeat("€€ "+token+"\n", 30_000), strings.Repeat("\xff\x00\x80", 40_000)} {
		s.answer("/repos/o/r/contents/a/file", func(out http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Accept") == "application/vnd.github.raw+json":
				fmt.Fprint(out, file)
			case len(file) > 1<<20:
				fmt.Fprint(out, `{"name": "file", "sha": "abc", "type": "file", "content": "", "encoding": "none"}`)
			default:
				fmt.Fprintf(out, `{"name": "file", "sha": "abc", "type": "file", "content": %q, "encoding": "base64"}`, base64.StdEncoding.EncodeToString([]byte(file)))
			}
		})
		var whole []byte
		for call := (Call{Service: "github", Method: "GET", Path: "/repos/o/r/contents/a/file"}); len(whole) == 0 || call.Offset > 0; {
			reply, err := s.Call(s.Context(), callerOf("scout"), call)
			s.must(err)
			s.equal(reply.FileSHA, "abc")
			part := []byte(reply.Body)
			if reply.Base64 {
				part, err = base64.StdEncoding.DecodeString(reply.Body)
				s.must(err)
			}
			whole, call.Offset = append(whole, part...), reply.NextOffset
		}
		if want := strings.ReplaceAll(file, token, "[secret]"); string(whole) != want {
			t.Errorf("got %d bytes, want %d", len(whole), len(want))
		}
	}
	again := Call{Service: "github", Method: "POST", Path: "/repos/o/r/issues/1/comments", Offset: 1}
	s.refused(errorOf(s.Call(s.Context(), callerOf("scout"), again)), protocol.BadArgument, "only with GET")
}
