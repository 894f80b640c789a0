package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/roost/roost/tools"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md") //nolint:gochecknoglobals // the testing package parses flags before any test runs

const regenerate = "go test ./cmd/roost -run Reference -update"

func TestTheReferenceIsCurrent(t *testing.T) {
	const file = "../../docs/reference.md"
	want := reference(rootCommand(nil), tools.All())
	if *update {
		must(t, os.WriteFile(file, []byte(want), 0o644))
	}
	if got, err := os.ReadFile(file); err != nil || string(got) != want {
		t.Errorf("docs/reference.md is stale; run `%s`", regenerate)
	}
}

// A page is Markdown under construction.
type page struct{ strings.Builder }

func (p *page) paragraph(format string, args ...any) { fmt.Fprintf(p, "\n"+format+"\n", args...) }

func (p *page) table(headings ...string) {
	p.WriteString("\n")
	p.row(headings...)
	p.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	p.WriteString("|\n")
}

func codes(words ...string) string { return "`" + strings.Join(words, "`, `") + "`" }

func reference(root *cobra.Command, declared []tools.Tool) string {
	var p page
	fmt.Fprintf(&p, "# Reference\n\n<!-- Generated from the declarations by `%s`. -->\n", regenerate)
	p.paragraph("## Tools")
	p.paragraph("Each tool is an MCP tool and a subcommand. In the shell an argument is a flag, and the leading required\n" +
		"ones may also be the words after the command. A list is a flag that is repeated.\nResults are text; with `--json` they have the fields listed here.")
	for _, tool := range declared {
		p.tool(tool)
	}

	p.paragraph("## Commands")
	p.table("Command", "Does")
	p.row(codes("roost"), "Speak MCP on stdio, through an owner that it finds or starts. On a terminal, print help")
	p.row(codes("roost TOOL …"), "Call a tool. It takes `--attach` and `--token-file` too, if it needs an owner")
	for _, cmd := range root.Commands() {
		if cmd.GroupID != toolsGroup {
			p.row(codes(cmd.CommandPath()), cmd.Short)
		}
	}
	p.paragraph("## Flags")
	p.paragraph("Variables and defaults are in brackets. `ROOST_HOME` is `~/.roost` unless it is set.")
	p.flags("Of every command", root.PersistentFlags())
	p.flags("Of `roost` itself", root.LocalNonPersistentFlags())
	return p.String()
}

func (p *page) tool(tool tools.Tool) {
	p.paragraph("### %s", tool.Name)
	p.paragraph("%s", tool.Description)
	p.paragraph("    %s", tool.Example)
	if params := tool.Params(); len(params) > 0 {
		p.table("Argument", "Type", "Meaning")
		for _, param := range params {
			kind := param.Type
			if len(param.Enum) > 0 {
				kind = codes(param.Enum...)
			}
			if len(param.Enum) > 0 && param.Type == "array" {
				kind = "array of " + kind
			}
			if param.Required {
				kind += "; required"
			}
			p.row(codes(param.Name), kind, param.Doc)
		}
	}
	notes := ""
	if tool.Writes {
		notes += " May write."
	}
	if tool.ForHooks || tool.ForAgents {
		notes += " Open to agents, but listed only with `--tools all`."
	} else if !tool.Everyday {
		notes += " Only for the user's own client, and listed only with `--tools all`."
	}
	p.paragraph("Result: %s.%s", codes(tool.ResultFields()...), notes)
}

func (p *page) flags(heading string, flags *pflag.FlagSet) {
	p.table(heading, "Meaning")
	flags.VisitAll(func(f *pflag.Flag) {
		if value, usage := pflag.UnquoteUsage(f); !f.Hidden {
			p.row(codes(strings.TrimSpace("--"+f.Name+" "+value)), usage)
		}
	})
}
