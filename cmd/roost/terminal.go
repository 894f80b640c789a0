package main

import (
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"
)

// The colours, as a terminal's codes.
const (
	red     = "31"
	green   = "32"
	yellow  = "33"
	magenta = "35"
	cyan    = "36"
)

// columns returns the width of the terminal that out is, or 0 if it is none that takes commands.
func columns(out io.Writer) int {
	file, ok := out.(*os.File)
	if kind := os.Getenv("TERM"); !ok || kind == "" || kind == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err == nil && width == 0 {
		return 80
	}
	return max(width, 0)
}

func colourful(out io.Writer) bool { return os.Getenv("NO_COLOR") == "" && columns(out) > 0 }

func paint(colour, text string) string { return "\x1b[" + colour + "m" + text + "\x1b[0m" }

// highlight colours places in code, the lines of a diff and the doctor's verdicts. The
// text must be [protocol.Printable] already.
func highlight(text string) string {
	rules := [][2]string{{`^ok {7}`, green}, {`^warning  `, yellow}, {`^problem  `, red}, {`^(?:[^\s>:]*\.\w+)?:\d+`, magenta}}
	if strings.Contains(text, "\n@@ -") {
		rules = append(rules, [2]string{`^\+.*`, green}, [2]string{`^-.*`, red}, [2]string{`^@@.*`, cyan})
	}
	for _, rule := range rules {
		text = regexp.MustCompile("(?m)"+rule[0]).ReplaceAllString(text, paint(rule[1], "${0}"))
	}
	return text
}
