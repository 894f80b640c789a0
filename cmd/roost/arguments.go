package main

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/tools"
)

// arguments are a tool's arguments in the shell. Each is a flag, and the leading
// positional ones can also be given as the words after the command.
type arguments struct {
	cmd                *cobra.Command
	params, positional []tools.Param
	// flags holds a function that returns each flag's value, by the argument's name.
	flags map[string]func() any
}

func bindArguments(cmd *cobra.Command, tool tools.Tool) *arguments {
	// --workspace, which every command has, does the work of a tool's own argument.
	params := slices.DeleteFunc(tool.Params(), func(p tools.Param) bool { return p.Name == "workspace" })
	a := &arguments{cmd: cmd, params: params, flags: map[string]func() any{}}
	cmd.Args = cobra.NoArgs
	for i, param := range params {
		a.flags[param.Name] = bindFlag(cmd, param)
		if !param.Positional || i > len(a.positional) {
			continue
		}
		word := strings.ToUpper(param.Name)
		if param.Several != "" {
			word += "..."
		} else if !param.Required {
			word = "[" + word + "]"
		}
		a.positional, cmd.Use, cmd.Args = append(a.positional, param), cmd.Use+" "+word, cobra.ArbitraryArgs
	}
	return a
}

func flagName(param string) string { return strings.ReplaceAll(param, "_", "-") }

func bindFlag(cmd *cobra.Command, param tools.Param) (value func() any) {
	// To pflag, a word in backquotes is the name of the flag's value.
	name, usage := flagName(param.Name), strings.ReplaceAll(param.Doc, "`", "'")
	if len(param.Enum) > 0 {
		usage += " One of: " + strings.Join(param.Enum, ", ") + "."
	}
	switch param.Type {
	case "boolean":
		return valueOf(cmd.Flags().Bool(name, false, usage))
	case "integer":
		return valueOf(cmd.Flags().Int(name, 0, usage))
	case "array":
		items := cmd.Flags().StringArray(name, nil, usage+" Repeat the flag for each, or give '' for none.")
		return func() any { return slices.DeleteFunc(*items, func(item string) bool { return item == "" }) }
	default:
		return valueOf(cmd.Flags().String(name, "", usage))
	}
}

func valueOf[T any](flag *T) func() any { return func() any { return *flag } }

// encode returns the arguments as JSON. The words go, one each, to the positional
// arguments that no flag gave, and the last of those takes the rest.
func (a *arguments) encode(words []string) (json.RawMessage, error) {
	given := map[string]any{}
	for name, value := range a.flags {
		if a.cmd.Flags().Changed(flagName(name)) {
			given[name] = value()
		}
	}
	open := slices.DeleteFunc(slices.Clone(a.positional), func(p tools.Param) bool { return given[p.Name] != nil })
	if len(words) > 0 && len(open) == 0 {
		name := a.positional[0].Name
		return nil, misuse("give the %s as words or as --%s, not both", name, flagName(name))
	}
	for i, param := range open[:min(len(open), len(words))] {
		word := words[i]
		if param.Several != "" && len(words) > i+1 {
			if given[param.Several] != nil {
				return nil, misuse("give the %s as words or as --%[1]s, not both", param.Several)
			}
			given[param.Several] = words[i:]
			break
		}
		if i == len(open)-1 {
			word = strings.Join(words[i:], " ")
		}
		// A word that should be a number and is none is left for the tool to refuse.
		given[param.Name] = word
		if number, err := strconv.Atoi(word); err == nil && param.Type == "integer" {
			given[param.Name] = number
		}
	}
	for _, param := range a.params {
		if path, ok := given[param.Name].(string); ok && param.Path {
			home, _ := os.UserHomeDir() // without one, ~ is a name like any other
			given[param.Name] = absolute(path, home)
		}
	}
	return json.Marshal(given)
}
