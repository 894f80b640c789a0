package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

type ingestArguments struct {
	Path string `json:"path" arg:"positional" doc:"A folder, absolute or relative to the workspace. Leave it out to list the roots."`
	Drop bool   `json:"drop" doc:"Drop the root instead of declaring it."`
}

func ingestTool() Tool {
	return Tool{
		Name:        "ingest",
		Description: "Declare a root for the owner to index, drop one, or list them. Tools show only the files of declared roots and their worktrees.",
		Example:     "roost ingest ../library",
		Writes:      true,
		handler:     handle(ingest, rootsText),
	}
}

func ingest(ctx context.Context, req request, args ingestArguments) (protocol.Roots, error) {
	path := args.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(req.Caller.Workspace, path)
	}
	var err error
	switch {
	case args.Path == "" && args.Drop:
		err = protocol.Refuse(protocol.BadArgument, `"drop" needs the "path" of the root to drop`)
	case args.Drop:
		err = dropRoot(ctx, req, filepath.Clean(path))
	case args.Path != "":
		err = declareRoot(ctx, req, path)
	}
	if err != nil {
		return protocol.Roots{}, err
	}
	roots := req.Roots.Reload(ctx)
	return protocol.Roots{Roots: append([]string{}, roots.Paths...), Automatic: roots.Automatic}, nil
}

func declareRoot(ctx context.Context, req request, path string) error {
	root, err := registry.Folder(path)
	if err != nil {
		return protocol.Refuse(protocol.NotFound, "cannot ingest %s: %v; name a folder that exists", path, err)
	}
	if registry.TooBroad(root, req.Home) {
		return protocol.Refuse(protocol.Forbidden, "%s is the home folder or /, which roost never indexes; name a repository in it", root)
	}
	return registry.Runtime(req.Self.RuntimeRoot).Declare(ctx, root)
}

func dropRoot(ctx context.Context, req request, path string) error {
	dropped, err := registry.Runtime(req.Self.RuntimeRoot).Drop(ctx, path)
	if err == nil && !dropped {
		return protocol.Refuse(protocol.NotFound, "%s is not a declared root; ingest with no arguments lists them", path)
	}
	return err
}

func rootsText(result protocol.Roots) string {
	rows := slices.Clone(result.Roots)
	for i, root := range rows {
		if slices.Contains(result.Automatic, root) {
			rows[i] += " (automatic)"
		}
	}
	return cmp.Or(strings.Join(rows, "\n"), "no roots are declared")
}
