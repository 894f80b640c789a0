package owner

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"

	"github.com/roost/roost/protocol"
)

// An authenticator keeps out other users of the machine, by the token, and web pages in the
// user's browser, by Host and Origin.
type authenticator struct{ token []byte }

// local reports whether a request is meant for this machine and from no other page, and
// answers it if not.
func (authenticator) local(out http.ResponseWriter, r *http.Request) bool {
	switch origin := r.Header.Get("Origin"); {
	case !loopback(r.Host):
		refuse(out, http.StatusForbidden, protocol.Refuse(protocol.Forbidden, "the Host %.80q is not this machine; use 127.0.0.1 or localhost", r.Host))
	case origin != "" && origin != "http://"+r.Host:
		refuse(out, http.StatusForbidden, protocol.Refuse(protocol.Forbidden, "pages from %.80q may not call roost", origin))
	default:
		return true
	}
	return false
}

// admit reports whether a request has a token, and answers it if not.
func (g authenticator) admit(out http.ResponseWriter, r *http.Request) bool {
	switch scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); {
	case strings.TrimSpace(r.Header.Get(protocol.AgentTokenHeader)) != "":
		return true // if that token is good, which is checked next
	case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), g.token) != 1:
		refuse(out, http.StatusUnauthorized, protocol.Refuse(protocol.Forbidden, "the bearer token is missing or wrong; it is in http-auth-token-v1 in the owner's runtime root"))
	default:
		return true
	}
	return false
}

func loopback(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = hostPort
	}
	return protocol.Loopback(host)
}
