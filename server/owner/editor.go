package owner

import (
	"context"
	"net/http"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
)

// editorTopics are what an editor's marks are made from.
const editorTopics = protocol.CodeTopic | protocol.RecordsTopic | protocol.PeersTopic

// admitEditor gives an editor its buffers, and a channel that receives whenever its marks
// may have changed. Both last until leave returns.
func (o *Owner) admitEditor(ctx context.Context, from requester) (_ <-chan struct{}, leave func()) {
	closeBuffers := o.env.Editors.Open(from.ClientID)
	ctx, stop := context.WithCancel(ctx)
	changed := make(chan struct{})
	go func() {
		defer close(changed)
		for range o.Follow(ctx, editorTopics) {
			changed <- struct{}{}
		}
	}()
	return changed, func() {
		stop()
		for range changed { // until the follower has ended
		}
		closeBuffers()
	}
}

// buffer sets or removes the unsaved text of one file, for the editor that sends it.
func (rt *router) buffer(out http.ResponseWriter, r *http.Request, from requester) {
	buffers := rt.owner.env.Editors.Buffers(from.ClientID)
	if buffers == nil || from.Trust != protocol.AsUser {
		refuse(out, http.StatusConflict, protocol.Refuse(protocol.NoOwner, "only an editor that is registered with this owner has buffers; register again"))
		return
	}
	path, err := headerPath(r.Header, protocol.FileHeader)
	if err != nil {
		refuse(out, http.StatusBadRequest, err)
		return
	}
	text, status, err := mcpserver.ReadBody(out, r, protocol.LargestBuffer)
	if r.URL.Path == protocol.BufferClosePath {
		buffers.Remove(path)
	} else if err == nil {
		status, err = http.StatusBadRequest, buffers.Set(path, text)
	}
	if err != nil {
		refuse(out, status, err)
		return
	}
	writeJSON(out, http.StatusOK, []byte("{}"))
}
