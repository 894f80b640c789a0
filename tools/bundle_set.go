package tools

import (
	"context"

	"github.com/roost/roost/protocol"
)

// A field that is nil was left out, and stays as it is.
type bundleSetArguments struct {
	anAgent
	Provider     *string                `json:"provider" doc:"claude, codex, gemini or a name from providers.json."`
	Model        *string                `json:"model" doc:"The model. Empty means the program's default."`
	Instructions *string                `json:"instructions" long:"true" doc:"What the agent is told at the start of each run."`
	ContextFiles *[]string              `json:"context_files" doc:"Files whose text it is given: absolute, under ~, or relative to the workspace of the run."`
	Skills       *[]string              `json:"skills" doc:"Folders that each hold a SKILL.md, named in the same way."`
	Permissions  *[]protocol.Permission `json:"permissions" enum:"edit,shell,network" doc:"What a headless run may do besides reading and calling roost."`
	Memory       *protocol.MemoryChoice `json:"memory" enum:"private,usual" doc:"The memory folder of a program that lets roost name one: the agent's own, or the one that the program would use."`
}

func bundleSetTool() Tool {
	return Tool{
		Name:        "bundle_set",
		Description: "Set fields of an agent's bundle, for its next launch in any channel. Fields that are left out stay as they are, and a list is replaced whole.",
		Example:     "roost bundle set ada --instructions 'Review each change.' --permissions edit --permissions shell",
		Writes:      true,
		Retries:     true,
		handler:     handle(bundleSet, bundleText),
	}
}

func bundleSet(ctx context.Context, req request, args bundleSetArguments) (protocol.Bundle, error) {
	if args == (bundleSetArguments{anAgent: args.anAgent}) {
		return protocol.Bundle{}, protocol.Refuse(protocol.BadArgument, "bundle_set needs a field to set: provider, model, instructions, context_files, skills, permissions or memory")
	}
	if args.Instructions != nil {
		if err := req.Secrets.Scanner().Check(ctx, "the instructions", *args.Instructions); err != nil {
			return protocol.Bundle{}, err
		}
	}
	bundle, err := req.Agents.EditBundle(ctx, req.Caller.WriteKey, args.Agent, func(b *protocol.Bundle) {
		setIfGiven(&b.Provider, args.Provider)
		setIfGiven(&b.Model, args.Model)
		setIfGiven(&b.Instructions, args.Instructions)
		setIfGiven(&b.ContextFiles, args.ContextFiles)
		setIfGiven(&b.Skills, args.Skills)
		setIfGiven(&b.Permissions, args.Permissions)
		setIfGiven(&b.Memory, args.Memory)
	})
	if err != nil {
		return bundle, err
	}
	return req.underRole(ctx, args.Agent, bundle)
}

func setIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
