package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// report prints a command's result, or err, as a tool's would be printed.
func report(cmd *cobra.Command, format protocol.Format, value any, text string, err error) error {
	return show(cmd, format, mcpserver.Shape(tools.Result{Value: value, Text: text}, err, format))
}

// show writes a result to standard output and a refusal to standard error. With
// --json a refusal is on standard output as well, for the program that reads there. A pipe
// gets printable text too, since most end at a terminal.
func show(cmd *cobra.Command, format protocol.Format, outcome mcpserver.Outcome) error {
	text := strings.TrimSuffix(outcome.Text, "\n")
	if outcome.Refused {
		complain(cmd.ErrOrStderr(), text)
		if format == protocol.JSON {
			fmt.Fprintln(cmd.OutOrStdout(), protocol.Printable(string(outcome.Structured)))
		}
		return errReported
	}
	if text = protocol.Printable(text); format != protocol.JSON && colourful(cmd.OutOrStdout()) {
		text = highlight(text)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}

// complain writes a line that is no part of a result.
func complain(out io.Writer, text string) {
	name := "roost:"
	if colourful(out) {
		name = paint(red, name)
	}
	fmt.Fprintln(out, name, protocol.Printable(text))
}
