package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/folders"
)

func memoryFoldersTool() Tool {
	return Tool{
		Name:        "memory_folders",
		Description: "List the memory folders that an agent claims, and those that it could adopt. The list lives 30 minutes, for memory_release and memory_adopt.",
		Example:     "roost memory folders ada",
		Writes:      true,
		Additive:    true,
		Retries:     true,
		handler:     handle(memoryFolders, foldersText),
	}
}

type memoryFoldersArguments struct {
	anAgent
	page
}

func memoryFolders(ctx context.Context, req request, args memoryFoldersArguments) (protocol.MemoryFolders, error) {
	const byDefault = 40
	agent, err := req.Agents.Resolve(ctx, args.Agent)
	if err != nil {
		return protocol.MemoryFolders{}, err
	}
	list, err := req.Folders.List(ctx, agent.UID)
	claims := len(list.Folders)
	list.Offset, list.Folders = args.Offset, window(args.page, list.Folders, byDefault)
	list.Adoptable = window(page{Offset: max(0, args.Offset-claims)}, list.Adoptable, args.size(byDefault)-len(list.Folders))
	return list, err
}

func foldersText(list protocol.MemoryFolders) string {
	if list.Total == 0 {
		return "this agent claims no memory folder, and has none to adopt"
	}
	var b strings.Builder
	fmt.Fprintln(&b, "list", list.ListID)
	for _, f := range list.Folders {
		dir := "(path not recorded)"
		if f.Dir != nil {
			dir = oneLine(*f.Dir)
		}
		fmt.Fprintf(&b, "claimed %d: %s, on %s; %s", f.Index, dir, time.UnixMilli(f.ClaimedAtMS).Format(time.DateOnly), f.State)
		if f.Others > 0 {
			fmt.Fprint(&b, " with ", count(f.Others, "other agent"))
		} else if f.Reason != "" {
			fmt.Fprint(&b, ", since ", oneLine(f.Reason))
		}
		b.WriteByte('\n')
		for _, skipped := range f.Skipped {
			fmt.Fprintf(&b, "  left alone: %s, since %s\n", oneLine(skipped.Path), oneLine(skipped.Reason))
		}
	}
	for _, f := range list.Adoptable {
		fmt.Fprintf(&b, "adoptable %d: %s, %s", f.Index, oneLine(f.Dir), count(f.Files, "file"))
		if f.SetAsideFrom != "" {
			fmt.Fprint(&b, " set aside from ", oneLine(f.SetAsideFrom))
		}
		b.WriteByte('\n')
	}
	writeRest(&b, list.Offset, len(list.Folders)+len(list.Adoptable), list.Total)
	return b.String()
}

// aListedFolder is the arguments of each tool that acts on a row of memory_folders.
type aListedFolder struct {
	anAgent
	ListID string `json:"list_id" arg:"required" doc:"The id of a list that memory_folders gave for this agent."`
	Index  *int   `json:"index" arg:"required" doc:"The folder's index in that list."`
}

func (a aListedFolder) file(ctx context.Context, req request, file approval.Submitter[folders.Selector]) (protocol.Request, error) {
	agent, err := req.Agents.Resolve(ctx, a.Agent)
	if err != nil {
		return protocol.Request{}, err
	}
	return file(ctx, req.Caller.WriteKey, folders.Selector{Agent: agent.UID, List: a.ListID, Index: *a.Index})
}
