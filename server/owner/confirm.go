package owner

import (
	"net/http"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
)

// confirm takes a person's decision on a pending request. It is no tool, and no token
// opens it: a process that was launched as an agent is refused even with the secret.
func (rt *router) confirm(out http.ResponseWriter, r *http.Request, from requester) {
	if _, ok := rt.admitHost(out, r, from); ok {
		serveCommand(rt.owner, out, r, "roost confirm", rt.owner.requests.Decide)
	}
}

// admitHost returns the host secret if the user shows it, and otherwise answers the request.
func (rt *router) admitHost(out http.ResponseWriter, r *http.Request, from requester) (secret string, ok bool) {
	secret = r.Header.Get(protocol.HostSecretHeader)
	if from.Trust != protocol.AsUser {
		secret = ""
	}
	if err := approval.Admit(rt.owner.cfg.RoostHome, secret); err != nil {
		refuse(out, http.StatusForbidden, err)
		return "", false
	}
	return secret, true
}
