package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// completionTimeout is how long a key press waits for an owner that is still indexing.
const completionTimeout = 2 * time.Second

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh or fish",
		Long: `Print the completion script for bash, zsh or fish. It completes commands, flags and
their values, and the names of symbols and agents while an owner is running.`,
		Example: `  source <(roost completion bash)    # in ~/.bashrc; it needs bash-completion
  source <(roost completion zsh)     # in ~/.zshrc, after compinit
  roost completion fish > ~/.config/fish/completions/roost.fish`,
		ValidArgs: []string{"bash", "zsh", "fish"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || cobra.OnlyValidArgs(cmd, args) != nil {
				return misuse("name one shell: bash, zsh or fish")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root, out := cmd.Root(), cmd.OutOrStdout(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			default:
				return root.GenFishCompletion(out, true)
			}
		},
	}
}

// complete offers what f gives for a flag, which exists and has no other completion.
func complete(cmd *cobra.Command, flag string, f cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, f)
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

func completeRootFlags(root *cobra.Command) {
	complete(root, "tools", oneOf("everyday", "all"))
	complete(root, "store", oneOf(string(protocol.StoreEmbedded), string(protocol.StoreOff)))
	for _, flag := range []string{"workspace", "runtime-dir", "registry-dir"} {
		complete(root, flag, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	}
}

// complete offers values for a tool's arguments, as flags and as words.
func (a *arguments) complete(opts *options) {
	for _, param := range a.params {
		complete(a.cmd, flagName(param.Name), opts.completion(param))
	}
	a.cmd.ValidArgsFunction = func(cmd *cobra.Command, words []string, typed string) ([]string, cobra.ShellCompDirective) {
		if last := len(a.positional) - 1; last >= 0 && a.positional[last].Several != "" {
			words = words[:min(len(words), last)]
		}
		if len(words) >= len(a.positional) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return opts.completion(a.positional[len(words)])(cmd, words, typed)
	}
}

func (o *options) completion(param tools.Param) cobra.CompletionFunc {
	switch {
	case len(param.Enum) > 0:
		return oneOf(param.Enum...)
	case slices.Contains([]string{"symbol", "target", "targets", "about"}, param.Name):
		return o.completeSymbol
	case param.Name == "agent", param.Name == "run_id":
		return o.completeAgent
	case param.Path, param.Name == "path":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.NoFileCompletions
}

// completeSymbol leaves the shell to offer files where no symbol fits.
func (o *options) completeSymbol(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if typed == "" || strings.Contains(typed, "/") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	query := map[string]any{"query": strings.TrimSuffix(typed, "."), "mode": "symbol", "limit": 200}
	for _, hit := range consult[protocol.Hits](cmd.Context(), o, "search", query).Hits {
		_, name, _ := strings.Cut(hit.ID, "#")
		name, _, _ = strings.Cut(name, "~")
		names = append(names, name, name[strings.LastIndexByte(name, '.')+1:])
	}
	return fitting(names, typed), cobra.ShellCompDirectiveDefault
}

func (o *options) completeAgent(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	for _, agent := range consult[protocol.Agents](cmd.Context(), o, "agent_list", map[string]any{"limit": 1000}).Agents {
		names = append(names, agent.Name)
	}
	return fitting(names, typed), cobra.ShellCompDirectiveNoFileComp
}

// fitting returns the names that start as typed, but none that a shell or a terminal could act on.
func fitting(names []string, typed string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !strings.HasPrefix(name, typed) || protocol.Printable(name) != name || strings.ContainsAny(name, "\t\n`$;&|<>()\\'\"")
	})
}

// consult asks an owner that is running already. Whatever goes wrong, there is just
// nothing to offer.
func consult[R any](ctx context.Context, o *options, name string, arguments map[string]any) (result R) {
	s, err := o.settings()
	if err != nil {
		return result
	}
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	s.Attach, s.Format = attach.Auto, protocol.JSON
	link := attach.NewLink(s.Config, s.workspace)
	defer link.Close()
	tool, _ := mcpserver.Handler{Tools: tools.All()}.Tool(name)
	encoded, _ := json.Marshal(arguments)
	if reply, err := link.Call(ctx, mcpserver.NewCall(tool, encoded, mcpserver.KeepNews), func([]byte) {}); err == nil {
		outcome, _ := mcpserver.ReadReply(reply)
		_ = json.Unmarshal(outcome.Structured, &result)
	}
	return result
}
