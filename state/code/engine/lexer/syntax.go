package lexer

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// A Syntax is how a kind of file writes its comments, strings and embedded code.
type Syntax struct {
	// IsMarkup is set for templates and data files, in which only what is in a tag is code.
	IsMarkup bool
	// IsData is set for configuration and other data, in which any word may be a name.
	IsData bool
	// HasSymbols is set where :name is a symbol, as in Ruby.
	HasSymbols bool
	// Hosts are the names of the languages whose definitions a template's code may use.
	Hosts []string

	comments []delimiters
	quotes   []quote // the longer of two that start alike comes first

	markupComments, tags []delimiters
	// directives is set where @ starts code, as in Razor and Blade.
	directives bool

	// starts and markupStarts have the bytes at which anything else may begin.
	starts, markupStarts [256]bool
}

type delimiters struct{ open, close string }

type quote struct {
	delimiters
	kind Kind
	// prefix, if set, must stand before the quote, as f does in Python.
	prefix byte
	// interpolation starts code, which a closing brace ends.
	interpolation                        string
	multiline, raw, character, docstring bool
}

func quoted(mark, interpolation string) quote {
	return quote{delimiters: delimiters{mark, mark}, kind: String, interpolation: interpolation, multiline: len(mark) == 3 || mark == "`"}
}

func pairs(marks ...string) (all []delimiters) {
	for pair := range slices.Chunk(marks, 2) {
		all = append(all, delimiters{pair[0], pair[1]})
	}
	return all
}

// ForLanguage returns the syntax of a language by its name, or nil if there is none.
func ForLanguage(name string) *Syntax { return syntaxes()[name] }

var syntaxes = sync.OnceValue(func() map[string]*Syntax {
	var (
		double, single, triple = quoted(`"`, ""), quoted("'", ""), quoted(`"""`, "")
		character              = quote{delimiters: single.delimiters, kind: String, character: true}
		slashes, hash          = pairs("//", "\n", "/*", "*/"), pairs("#", "\n")
		mustache               = pairs("{{", "}}", "{%", "%}")
		mustacheComments       = pairs("{{!--", "--}}", "{{!", "}}", "{{/*", "*/", "{{- /*", "*/", "{# ", "#}", "{% comment", "endcomment %}")
		html                   = pairs("<!--", "-->")
	)
	prefixed := func(prefix byte, mark string) quote { q := quoted(mark, "{"); q.prefix = prefix; return q }
	docstring := func(mark string) quote { q := quoted(mark, ""); q.docstring = true; return q }
	raw := func(open, close string, kind Kind) quote {
		return quote{delimiters: delimiters{open, close}, kind: kind, multiline: true, raw: true}
	}
	c := Syntax{comments: slashes, quotes: []quote{triple, double, character}}
	csharp := Syntax{comments: slashes, quotes: []quote{triple, prefixed('$', `"`), double, character}}
	kotlin := Syntax{comments: slashes, quotes: []quote{quoted(`"""`, "${"), quoted(`"`, "${"), character}}
	php := Syntax{comments: slices.Concat(slashes, hash), quotes: []quote{double, single}}
	ruby := Syntax{
		comments: slices.Concat(hash, pairs("\n=begin", "\n=end")), HasSymbols: true,
		quotes: []quote{quoted(`"`, "#{"), single, raw("%i[", "]", Symbol), raw("%i(", ")", Symbol), raw("%w[", "]", Symbol), raw("%w(", ")", Symbol)},
	}
	script := Syntax{comments: hash, quotes: []quote{double, single}}
	template := func(code Syntax, hosts string, comments, tags []delimiters, directives bool) Syntax {
		code.IsMarkup, code.Hosts, code.markupComments, code.tags, code.directives = true, strings.Fields(hosts), comments, tags, directives
		return code
	}
	const renderers = "python go typescript rust php java kotlin ruby"
	expressions := Syntax{quotes: []quote{double, single}}
	data := func(comments []delimiters) Syntax {
		s := template(expressions, renderers, comments, mustache, false)
		s.IsData = true
		return s
	}
	all := map[string]*Syntax{}
	for names, s := range map[string]Syntax{
		"c java rust swift zig solidity": c,
		"csharp":                         csharp,
		"kotlin scala":                   kotlin,
		"php":                            php,
		"ruby":                           ruby,
		"bash perl r julia":              script,
		"go":                             {comments: slashes, quotes: []quote{double, character, raw("`", "`", String)}},
		"typescript":                     {comments: slices.Concat(slashes, html), quotes: []quote{double, single, quoted("`", "${")}},
		"python":                         {comments: hash, quotes: []quote{prefixed('f', `"""`), docstring(`"""`), docstring("'''"), prefixed('f', `"`), prefixed('f', "'"), double, single}},
		"dart groovy":                    {comments: slashes, quotes: []quote{quoted(`"""`, "${"), quoted("'''", "${"), quoted(`"`, "${"), quoted("'", "${")}},
		"elixir":                         {comments: slices.Concat(hash, pairs(`@doc """`, `"""`, `@moduledoc """`, `"""`)), quotes: []quote{triple, quoted(`"`, "#{"), single}, HasSymbols: true},
		"lua":                            {comments: pairs("--[[", "]]", "--", "\n"), quotes: []quote{double, single, raw("[[", "]]", String)}},
		"sql":                            {comments: pairs("--", "\n", "/*", "*/"), quotes: []quote{single}},
		"protobuf":                       {comments: slashes, quotes: []quote{double, single}},
		"hcl":                            {comments: slices.Concat(slashes, hash), quotes: []quote{quoted(`"`, "${")}},
		"graphql":                        {comments: slices.Concat(hash, pairs(`"""`, `"""`)), quotes: []quote{double}},

		"erb":      template(ruby, "ruby", slices.Concat(html, pairs("<%#", "%>")), pairs("<%", "%>"), false),
		"blade":    template(php, "php", slices.Concat(html, pairs("{{--", "--}}")), pairs("{{", "}}", "{!!", "!!}", "<?php", "?>", "@php\n", "@endphp", "@php\r", "@endphp"), true),
		"razor":    template(csharp, "csharp", slices.Concat(html, pairs("@*", "*@")), nil, true),
		"mustache": template(expressions, renderers, slices.Concat(html, mustacheComments), mustache, false),
		"css":      template(expressions, "", slashes, nil, false),
		"xml":      data(html),
		"json":     data(pairs(" // ", "\n", "\t// ", "\n")),
		"assembly": data(slashes),
		"data":     data(hash),
	} {
		for _, d := range s.comments {
			s.starts[d.open[0]] = true
		}
		for _, q := range s.quotes {
			s.starts[q.open[0]] = true
		}
		for _, d := range slices.Concat(s.markupComments, s.tags) {
			s.markupStarts[d.open[0]] = true
		}
		s.starts[':'], s.markupStarts['@'] = s.HasSymbols, s.markupStarts['@'] || s.directives
		for name := range strings.FieldsSeq(names) {
			all[name] = &s
		}
	}
	return all
})

// ForPath returns the syntax of a file that no language parses. It is nil for prose, lock
// files and generated data, in which a word is never a use of a definition.
func ForPath(file string) *Syntax {
	name := strings.ToLower(path.Base(file))
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	switch {
	case strings.HasSuffix(name, ".blade.php"):
		return ForLanguage("blade")
	case path.Ext(stem) == ".min", strings.HasSuffix(stem, "-lock"), path.Ext(stem) == ".lock":
		return nil
	}
	switch extension {
	case ".erb", ".rhtml":
		return ForLanguage("erb")
	case ".haml", ".slim", ".jbuilder", ".builder":
		return ForLanguage("ruby")
	case ".cshtml", ".razor":
		return ForLanguage("razor")
	case ".html", ".htm", ".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".gohtml", ".gotmpl", ".hbs", ".handlebars", ".mustache",
		".twig", ".liquid", ".njk", ".tera", ".mjml", ".ejs", ".jsp", ".ftl", ".heex", ".eex":
		return ForLanguage("mustache")
	case ".css", ".scss", ".sass", ".less", ".styl":
		return ForLanguage("css")
	case ".xml", ".xaml", ".csproj", ".props", ".targets", ".plist", ".config", ".xib", ".storyboard":
		return ForLanguage("xml")
	case ".json", ".jsonc", ".json5":
		return ForLanguage("json")
	case ".s", ".asm", ".dts", ".dtsi", ".m", ".mm", ".y", ".l":
		return ForLanguage("assembly")
	case ".txt", ".md", ".markdown", ".mdx":
		if InTemplateFolder(file) {
			return ForLanguage("mustache")
		}
		if name == "cmakelists.txt" {
			return ForLanguage("data")
		}
		return nil
	case ".rst", ".adoc", ".asciidoc", ".rdoc", ".org", ".tex", ".po", ".pot", ".xlf", ".xliff", ".resx", ".strings", ".patch", ".diff",
		".lock", ".lockfile", ".sum", ".map", ".snap", ".svg", ".csv", ".tsv", ".log", ".pem", ".crt", ".key", ".golden", ".api", ".eml", ".har":
		return nil
	case "":
		if slices.Contains([]string{"readme", "license", "licence", "copying", "notice", "authors", "contributors", "maintainers", "changelog", "changes", "news", "todo"}, name) {
			return nil
		}
	}
	return ForLanguage("data")
}

// InTemplateFolder reports whether a file lies where frameworks look for templates.
func InTemplateFolder(file string) bool {
	return strings.Contains("/"+file, "/templates/") || strings.Contains("/"+file, "/views/")
}

// ForTemplate returns the syntax of a file that has a language's code within markup, and nil for any other.
func ForTemplate(file string) *Syntax {
	if syntax := ForPath(file); syntax != nil && !syntax.IsData && len(syntax.Hosts) > 0 {
		return syntax
	}
	return nil
}
