package persistent

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/dialect"
	"github.com/roost/roost/state/launch/driver"
)

// A request is something that the program asks of its host.
type request struct {
	Subtype  string
	ToolName string `json:"tool_name"`
	Input    json.RawMessage
}

type controlResponse struct {
	Type     string   `json:"type"`
	Response response `json:"response"`
}

type response struct {
	Subtype   string    `json:"subtype"`
	RequestID string    `json:"request_id"`
	Decision  *decision `json:"response,omitempty"`
	Error     string    `json:"error,omitempty"`
}

type decision struct {
	Behavior string          `json:"behavior"`
	Input    json.RawMessage `json:"updatedInput,omitempty"`
	Message  string          `json:"message,omitempty"`
}

// answer decides a request to use a tool, and declines any other.
func answer(job driver.Job, id string, r request) controlResponse {
	reply := response{Subtype: "success", RequestID: id}
	switch {
	case r.Subtype != "can_use_tool":
		reply.Subtype, reply.Error = "error", "roost does not serve "+r.Subtype
	case strings.HasPrefix(r.ToolName, dialect.ClaudeServer+"__"), r.editsMemory(job.Memory), job.Permit(needs(job, r.ToolName), r.ToolName+" "+string(r.Input)):
		reply.Decision = &decision{Behavior: "allow", Input: r.Input}
	default:
		reply.Decision = &decision{Behavior: "deny", Message: "This agent's bundle does not grant that, and nobody is there to ask."}
	}
	return controlResponse{"control_response", reply}
}

// editsMemory reports whether the request is to write a file in the memory folder, by a
// path that no symlink below that folder leads out of.
func (r request) editsMemory(memory string) bool {
	var input struct {
		Path string `json:"file_path"`
	}
	if memory == "" || r.ToolName != "Write" && r.ToolName != "Edit" || json.Unmarshal(r.Input, &input) != nil || input.Path != filepath.Clean(input.Path) {
		return false
	}
	root, unknown := registry.Resolve(memory)
	target, err := registry.Resolve(input.Path)
	return unknown == nil && err == nil && filepath.IsAbs(input.Path) && registry.Within(target, root)
}

// needs returns the permission for a tool. A program that may edit does so in its
// workspace without asking, so its request is for a file elsewhere or a protected one.
func needs(job driver.Job, tool string) protocol.Permission {
	permission := dialect.ClaudeTools()[tool]
	if permission == protocol.PermitEdit && slices.Contains(job.Permissions, permission) {
		return ""
	}
	return permission
}
