// Package markdown gives a Markdown file its outline.
//
// Each heading defines a section, which runs to the next heading that is no deeper. Its
// name is the fragment that a link to it has, so its id reads README.md#getting-started.
// Prose uses no names, and so has no links.
//
// The language and its resolvers are safe for concurrent use.
package markdown

import (
	"context"
	"path"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

type language struct{}

// New returns the language of .md, .markdown and .mdx files.
func New() lang.Language { return language{} }

func (language) Name() string { return "markdown" }

// CREndsLine implements [lang.LineEnds].
func (language) CREndsLine() bool { return true }

func (language) Role(file string) lang.Role {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown", ".mdx":
		return lang.Prose
	}
	return lang.Unrelated
}

func (language) Resolver(lang.Tree) lang.Resolver { return resolver{} }

type resolver struct{ lang.Static }

func (resolver) Unit(*lang.File) string { return "" }

func (resolver) Resolve(_ context.Context, files []*lang.File) ([]*lang.Links, error) {
	links := make([]*lang.Links, len(files))
	for i := range links {
		links[i] = &lang.Links{}
	}
	return links, nil
}

func (resolver) Current(*lang.File, *lang.Links) bool { return true }
func (resolver) Module(f *lang.File) string           { return f.Path }
func (resolver) Imports(*lang.File) []lang.Import     { return nil }
func (resolver) Qualifier(*lang.File) string          { return "" }
