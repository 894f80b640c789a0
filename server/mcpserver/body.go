package mcpserver

import (
	"errors"
	"io"
	"net/http"

	"github.com/roost/roost/protocol"
)

// ReadBody returns the body of a request, or a refusal and its status. A body that is
// announced as too large is not read at all.
func ReadBody(out http.ResponseWriter, r *http.Request, largest int64) (body []byte, status int, err error) {
	if r.ContentLength <= largest {
		body, err = io.ReadAll(http.MaxBytesReader(out, r.Body, largest))
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || r.ContentLength > largest {
		return nil, http.StatusRequestEntityTooLarge, protocol.Refuse(protocol.TooLarge, "a request to %.80s may have at most %d bytes", r.URL.Path, largest)
	} else if err != nil {
		return nil, http.StatusBadRequest, protocol.Refuse(protocol.BadArgument, "the request was cut short: %v", err)
	}
	return body, http.StatusOK, nil
}
