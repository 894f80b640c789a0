package org

import (
	"regexp"
	"strings"

	"github.com/roost/roost/protocol"
)

// RedactPaths takes the host's folders out of a refusal of the store's or the launcher's,
// and leaves each file its name. The gate's own refusals have none.
func (g *Gate) RedactPaths(err error) error {
	if err == nil {
		return nil
	}
	refusal := *protocol.AsRefusal(err)
	switch refusal.Code {
	case protocol.StoreUnavailable, protocol.FileSystem, protocol.Internal, protocol.LaunchFailed, protocol.BadArgument, protocol.NotFound:
		refusal.Message = WithoutFolders(refusal.Message, g.cfg.RoostHome, g.cfg.Home)
	}
	return &refusal
}

// WithoutFolders leaves each absolute path in a text only its last name. A path below one
// of the known folders, whose names may have spaces, keeps its part below that.
func WithoutFolders(text string, known ...string) string {
	for _, folder := range known {
		if len(folder) > len("/") {
			text = strings.ReplaceAll(text, folder+"/", "")
		}
	}
	return regexp.MustCompile(`(^|[\s"'(=:])/(?:[^\s/"']+/)+`).ReplaceAllString(text, "$1")
}
