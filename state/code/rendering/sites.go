package rendering

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
)

// A File is one to look for sites in.
type File struct {
	Path   string
	Text   []byte
	Syntax *lexer.Syntax
	// Facts are nil for a file that is not parsed.
	Facts *lang.Facts
}

// An argument is a string or a symbol that may be a template's name.
type argument struct {
	text string
	at   int
	// lead is the word before it: the function whose first argument it is, or its label.
	lead string
	// line is the code before it on its line.
	line []byte
	// computed says that more is added to its end.
	computed bool
}

// longestName bounds a template's name, and how much of the line before it is read.
const longestName = 200

// Sites returns those that the file has.
func (f File) Sites() (sites []Site) {
	c := conventionOf(f.Path)
	f.Syntax.Scan(f.Text, func(span lexer.Span) {
		start, end := span.Start, span.End
		switch span.Kind {
		case lexer.String, lexer.Symbol:
			if arg, ok := f.argument(start, end, span.Kind); ok {
				if site := c.named(f, arg); site.Names != nil || site.Prefix != "" {
					site.At = start
					sites = append(sites, site)
				}
			}
		case lexer.Code, lexer.Markup:
			sites = append(sites, c.unquoted(f, start, end, span.Kind)...)
		}
	})
	for i := 0; f.Facts != nil && c.implied != nil && i < len(f.Facts.Defs); i++ {
		def := &f.Facts.Defs[i]
		if names := c.implied(f, def); names != nil {
			sites = append(sites, Site{At: int(def.At), Likely: true, Names: names})
		}
	}
	return sites
}

func (f File) argument(start, end int, kind lexer.Kind) (argument, bool) {
	isQuote := func(at int) bool { return at >= 0 && at < len(f.Text) && strings.IndexByte("\"'`", f.Text[at]) >= 0 }
	if end-start > longestName || bytes.ContainsAny(f.Text[start:end], " \n") || kind == lexer.String && !isQuote(start-1) {
		return argument{}, false
	}
	before := f.Text[max(0, start-longestName):start]
	arg := argument{text: string(f.Text[start:end]), at: start, line: before[bytes.LastIndexByte(before, '\n')+1:]}
	before = bytes.TrimRight(before, "\"'`([:=> \t\r\n!@$")
	word := len(before)
	for word > 0 && lexer.InWord(before[word-1]) {
		word--
	}
	arg.lead, arg.computed = string(before[word:]), kind == lexer.String && !isQuote(end)
	if hole := strings.IndexAny(arg.text, "{$%"); hole >= 0 {
		arg.text, arg.computed = arg.text[:hole], true
	}
	arg.computed = arg.computed || strings.HasSuffix(arg.text, "/") || strings.HasSuffix(arg.text, ".")
	return arg, arg.text != ""
}

// site returns one that has some names, or only the start of one if the argument is computed.
func (a argument) site(names ...string) Site {
	if a.computed {
		return Site{Prefix: strings.TrimPrefix(names[0], "/")}
	}
	return Site{Names: names}
}

var definition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{-?\s*(?:define|block)\s+"([^"]+)"`) })

// Blocks returns the names of the templates that a Go template defines within itself.
func Blocks(text []byte) (names []string) {
	for _, match := range definition().FindAllSubmatch(text, -1) {
		names = append(names, string(match[1]))
	}
	return names
}
