package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/roost/roost/state/code/lang"
)

const (
	// maxNesting bounds quotes and lists, each level of which costs a pass over its line.
	maxNesting = 32
	// maxTitle is how much of a heading goes into its name.
	maxTitle = 300
)

// Extract implements [lang.Language]. Headings within quotes and lists bound no section.
func (language) Extract(src []byte) (*lang.Facts, error) {
	offset := bodyStart(src)
	body := src[offset:]
	facts := &lang.Facts{}
	type section struct{ def, level int }
	var open []section
	closeTo := func(level, at int) {
		end := len(bytes.TrimRight(src[:at], " \t\r\n"))
		for ; len(open) > 0 && open[len(open)-1].level >= level; open = open[:len(open)-1] {
			facts.Defs[open[len(open)-1].def].End = uint32(end)
		}
	}
	line, counted := 1, 0
	for block := blockParser().Parse(text.NewReader(body)).FirstChild(); block != nil; block = block.NextSibling() {
		heading, ok := block.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		title, at := heading.Lines().Value(body), offset+heading.Lines().At(0).Start
		if len(bytes.TrimSpace(title)) == 0 {
			continue
		}
		start := max(offset, bytes.LastIndexByte(src[:at], '\n')+1)
		line, counted = line+bytes.Count(src[counted:at], []byte("\n")), at
		closeTo(heading.Level, start)
		open = append(open, section{len(facts.Defs), heading.Level})
		name := fragment(title)
		facts.Defs = append(facts.Defs, lang.Def{Name: name, Qualified: name, Start: uint32(start), At: uint32(at), Line: uint32(line), Kind: lang.Section})
	}
	closeTo(0, len(src))
	facts.Finish()
	return facts, nil
}

// bodyStart returns the offset after a byte order mark and YAML or TOML front matter.
func bodyStart(src []byte) int {
	start := len(src) - len(bytes.TrimPrefix(src, []byte("\uFEFF")))
	at, fence := start, ""
	for line := range bytes.Lines(src[start:]) {
		mark := string(bytes.TrimRight(line, " \t\r\n"))
		switch at += len(line); {
		case fence == "" && mark != "---" && mark != "+++":
			return start
		case fence == "":
			fence = mark
		case mark == fence, mark == "..." && fence == "---":
			return at
		}
	}
	return start
}

// blockParser returns a parser of blocks alone, since nothing inline bears on an outline.
func blockParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if p := block.Value.(parser.BlockParser); p == parser.NewBlockquoteParser() || p == parser.NewListParser() {
			blocks[i] = util.Prioritized(shallow{p}, block.Priority)
		}
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...))
}

// A shallow parser reads as a paragraph what is nested too deeply.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) > maxNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// unseen matches a code span, and the markup that a reader of a heading does not see.
var unseen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(`[^`]*`)" + `|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\]\[[^\]]*\]|<[/!a-zA-Z][^>]*>|\{#[^}]*\}|&\w+;`)
})

// fragment returns what follows the # in a link to a heading, by GitHub's rule.
func fragment(title []byte) string {
	title = title[:min(len(title), maxTitle)]
	if bytes.ContainsAny(title, "]<{&") {
		title = unseen().ReplaceAll(title, []byte("$1"))
	}
	name := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Join(strings.Fields(string(title)), " "))
	return cmp.Or(name, "section")
}
