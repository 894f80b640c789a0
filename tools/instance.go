package tools

import (
	"cmp"
	"path/filepath"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org"
)

// byInstance reports whether the caller is an organization's agent, which is not told
// how the host's folders are laid out.
func (r request) byInstance() bool { return r.Caller.Tools != nil }

// shown returns a checkout's root as the caller may see it. Either form serves as a
// workspace argument.
func (r request) shown(root string) string {
	if !r.byInstance() {
		return root
	}
	relative, _ := filepath.Rel(r.Caller.Workspace, root) // both are absolute
	return cmp.Or(relative, ".")
}

// redactPaths returns a text as the caller may see it.
func (r request) redactPaths(text string) string {
	if !r.byInstance() || text == "" {
		return text
	}
	return org.WithoutFolders(text, r.Self.RuntimeRoot, filepath.Dir(r.Caller.Workspace), filepath.Dir(r.Caller.Project), r.Home)
}

// redactRefusal leaves a service's refusals as they are, since their paths are the service's.
func (t Tool) redactRefusal(req request, err error) error {
	if err == nil || !req.byInstance() || t.Name == protocol.ServiceCall {
		return err
	}
	refusal := *protocol.AsRefusal(err)
	refusal.Message = req.redactPaths(refusal.Message)
	return &refusal
}
