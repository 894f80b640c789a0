package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A chapter is what can be checked in the README or in a page of docs/.
type chapter struct {
	path     string
	examples []example
	// links are destinations, spans are code in prose, and anchors are as GitHub makes them.
	links, spans, anchors []string
}

// An example is one command, or a whole block that is not of commands.
type example struct {
	place, language, text string
	// output is what the page shows under a command.
	output string
}

const shellLanguage = "sh"

func readManual(t *testing.T) (manual []chapter) {
	paths, err := doublestar.FilepathGlob("../../docs/**/*.md")
	must(t, err)
	for _, path := range append(paths, "../../README.md") {
		manual = append(manual, readChapter(t, path))
	}
	return manual
}

func readChapter(t *testing.T, path string) chapter {
	source, err := os.ReadFile(path)
	must(t, err)
	c := chapter{path: path}
	block := func(node ast.Node, language string) {
		if lines := node.Lines(); lines.Len() > 0 {
			c.addBlock(1+strings.Count(string(source[:lines.At(0).Start]), "\n"), language, string(lines.Value(source)))
		}
	}
	notInAnchor := regexp.MustCompile(`[^\pL\pN _-]`)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	must(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			block(node, string(node.Language(source)))
		case *ast.CodeBlock:
			block(node, shellLanguage)
		case *ast.Link:
			c.links = append(c.links, string(node.Destination))
		case *ast.Image:
			c.links = append(c.links, string(node.Destination))
		case *ast.CodeSpan:
			c.spans = append(c.spans, words(node, source))
		case *ast.Heading:
			stem := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(words(node, source)), ""), " ", "-")
			anchor := stem
			for n := 1; slices.Contains(c.anchors, anchor); n++ {
				anchor = fmt.Sprint(stem, "-", n)
			}
			c.anchors = append(c.anchors, anchor)
		}
		return ast.WalkContinue, nil
	}))
	return c
}

// words returns the text of a node without its markup.
func words(node ast.Node, source []byte) (all string) {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += words(child, source)
	}
	return all
}

// addBlock splits a script or a transcript into its commands.
func (c *chapter) addBlock(firstLine int, language, block string) {
	place := func(i int) string { return fmt.Sprintf("%s:%d", strings.TrimPrefix(c.path, "../../"), firstLine+i) }
	block = strings.TrimRight(block, "\n")
	transcript := strings.HasPrefix(block, "$ ")
	if !transcript && language != shellLanguage {
		c.examples = append(c.examples, example{place: place(0), language: language, text: block})
		return
	}
	var last *example
	for i, line := range strings.Split(block, "\n") {
		switch command, prompted := strings.CutPrefix(line, "$ "); {
		case last != nil && strings.HasSuffix(last.text, `\`):
			last.text += "\n" + line
		case transcript && !prompted:
			last.output += line + "\n"
		case line != "" && line[0] != '#':
			c.examples = append(c.examples, example{place: place(i), language: shellLanguage, text: command})
			last = &c.examples[len(c.examples)-1]
		}
	}
}

// helpChapter has the examples of the commands that are no tools. Those of the tools are in the reference.
func helpChapter(t *testing.T) chapter {
	c := chapter{path: "help"}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.GroupID == toolsGroup {
			return
		}
		if cmd.Example == "" {
			t.Errorf("`%s` has no Example; give it one", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			line = strings.TrimSpace(line)
			if !slices.ContainsFunc(c.examples, func(e example) bool { return e.text == line }) {
				c.examples = append(c.examples, example{place: cmd.CommandPath() + " --help", language: shellLanguage, text: line})
			}
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(rootCommand(nil))
	return c
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	manual := readManual(t)
	for _, c := range manual {
		for _, link := range c.links {
			to, err := url.Parse(link)
			must(t, err)
			if to.IsAbs() {
				continue
			}
			path := c.path
			if to.Path != "" {
				path = filepath.Join(filepath.Dir(c.path), to.Path)
			}
			var anchors []string
			if i := slices.IndexFunc(manual, func(c chapter) bool { return c.path == path }); i >= 0 {
				anchors = manual[i].anchors
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s, and there is no such file; mend the link", c.path, link)
			} else if to.Fragment != "" && !slices.Contains(anchors, to.Fragment) {
				t.Errorf("%s links to %s, and there is no such heading; use one of %v", c.path, link, anchors)
			}
		}
	}
}

func TestTheManualsProseNamesRealCommandsAndFlags(t *testing.T) {
	for _, c := range readManual(t) {
		for _, span := range c.spans {
			arguments, ok := strings.CutPrefix(span, "roost ")
			if !ok || strings.HasPrefix(arguments, "TOOL") {
				continue
			}
			line := strings.Fields(arguments)
			cmd, rest, err := rootCommand(line).Find(line)
			if err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err == nil && cmd.HasSubCommands() {
				err = cobra.NoArgs(cmd, cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s has `%s`: %v; mend the page", c.path, span, err)
			}
		}
	}
}
