package owner

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
)

// serveCommand answers, in JSON, a subcommand that may write and is no tool.
func serveCommand[Q, A any](o *Owner, out http.ResponseWriter, r *http.Request, command string, answer func(context.Context, Q) (A, error)) {
	var question Q
	if o.cfg.ReadOnly {
		refuse(out, http.StatusForbidden, readOnly(command))
	} else if body, status, err := mcpserver.ReadBody(out, r, mcpserver.LargestMessage); err != nil {
		refuse(out, status, err)
	} else if err := json.Unmarshal(body, &question); err != nil {
		refuse(out, http.StatusBadRequest, protocol.Refuse(protocol.BadArgument, "the body is not what `%s` sends: %v", command, err))
	} else if reply, err := answer(r.Context(), question); err != nil {
		refuse(out, http.StatusUnprocessableEntity, err)
	} else {
		body, _ := json.Marshal(reply) // plain data always encodes
		writeJSON(out, http.StatusOK, body)
	}
}
