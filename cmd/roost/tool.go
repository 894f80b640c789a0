package main

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

const (
	toolsGroup = "tools"
	// shellClient is the client's name in a call from a subcommand.
	shellClient = "shell"
	checkTool   = "check"
)

// addTools gives root a subcommand for each tool. One named like agent_create is
// `roost agent create`, and answers to its own name too.
//
// Only a tool that the command line mentions gets its flags. That spares every bridge
// the making of a hundred flags that it never reads.
func addTools(root *cobra.Command, declared []tools.Tool, opts *options, commandLine []string) {
	root.AddGroup(&cobra.Group{ID: toolsGroup, Title: "Tools:"})
	add := func(parent *cobra.Command, name string, tool tools.Tool) *cobra.Command {
		summary, _, _ := strings.Cut(tool.Description, ". ")
		cmd := &cobra.Command{Use: name, Short: strings.TrimSuffix(summary, "."), Long: tool.Description, Example: "  " + tool.Example}
		if slices.Contains(commandLine, name) {
			bindTool(cmd, tool, opts)
		} else {
			cmd.Run = func(*cobra.Command, []string) {} // help lists only what can run
		}
		parent.AddCommand(cmd)
		return cmd
	}
	subjects := map[string]*cobra.Command{}
	for _, tool := range declared {
		subject, verb, nested := strings.Cut(tool.Name, "_")
		if !nested {
			add(root, tool.Name, tool).GroupID = toolsGroup
			continue
		}
		if subjects[subject] == nil {
			subjects[subject] = subjectCommand(subject, tool.Example)
			root.AddCommand(subjects[subject])
		} else {
			subjects[subject].Short += ","
		}
		subjects[subject].Short += " " + verb
		add(subjects[subject], verb, tool)
		if slices.Contains(commandLine, tool.Name) {
			add(root, tool.Name, tool).Hidden = true
		}
	}
}

func subjectCommand(subject, example string) *cobra.Command {
	return &cobra.Command{
		Use: subject, Short: "The " + subject + " tools:", Example: "  " + example, GroupID: toolsGroup, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}

// bindTool makes cmd call the tool.
func bindTool(cmd *cobra.Command, tool tools.Tool, opts *options) {
	args := bindArguments(cmd, tool)
	args.complete(opts)
	// These two answer from the registry, and are most needed when there is no owner.
	call := callOwner
	if tool.Name == "discover" || tool.Name == "instances" {
		call = callHere
	} else {
		opts.bindAttach(cmd)
	}
	cmd.RunE = opts.action(func(cmd *cobra.Command, words []string, s settings) error {
		arguments, err := args.encode(words)
		if err != nil {
			return err
		}
		if tool.Name == checkTool && s.Format != protocol.JSON {
			s.Format = protocol.Both // for the exit code
		}
		outcome, err := call(cmd.Context(), s, tool, arguments)
		if err != nil {
			outcome = mcpserver.Refusal(err)
		}
		if err := show(cmd, s.Format, outcome); err != nil || tool.Name != checkTool {
			return err
		}
		return failOnProblems(outcome)
	})
}

// failOnProblems gives check the exit code that a pre-commit hook or CI needs.
func failOnProblems(outcome mcpserver.Outcome) error {
	var result protocol.Check
	if err := json.Unmarshal(outcome.Structured, &result); err != nil || result.Total == 0 {
		return err
	}
	return errReported
}

func callOwner(ctx context.Context, s settings, tool tools.Tool, arguments json.RawMessage) (mcpserver.Outcome, error) {
	link := attach.NewLink(s.Config, s.workspace)
	defer link.Close()
	var meta []mcpserver.MetaKey
	progress := newProgressLine(os.Stderr)
	if progress.width > 0 {
		meta = append(meta, mcpserver.ForProgress)
	}
	defer progress.erase()
	call := mcpserver.NewCall(tool, arguments, meta...)
	call.Client = shellClient
	reply, err := link.Call(ctx, call, progress.hear)
	if err != nil {
		return mcpserver.Outcome{}, err
	}
	return mcpserver.ReadReply(reply)
}

func callHere(ctx context.Context, s settings, tool tools.Tool, arguments json.RawMessage) (mcpserver.Outcome, error) {
	env := &tools.Env{Registry: s.Registry, Home: s.Home, Self: protocol.Instance{Channel: s.Channel}}
	caller := protocol.Caller{Workspace: s.workspace, RuntimeRoot: string(s.OwnRuntime), Trust: s.Credentials.Claim()}
	result, err := tool.Call(ctx, env, caller, arguments)
	return mcpserver.Shape(result, err, s.Format), nil
}
