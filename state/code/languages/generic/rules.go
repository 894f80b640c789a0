package generic

import (
	"regexp"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/lang"
)

// A language is a row of the table.
type language struct {
	name       string
	extensions []string
	rules      []rule
	// statements is set where a definition runs to its semicolon, however it is indented.
	statements bool
	// clauses is set where successive definitions of one name are one function.
	clauses bool

	compiled sync.Once
}

// A rule matches the first line of a definition, from its first character that is not
// white space. The first rule that matches wins.
type rule struct {
	kind lang.Kind
	// pattern captures the name, which may have dotted qualifiers, or several parts of it.
	// NAME stands for a captured identifier, and PATH for a captured dotted one.
	pattern string

	regexp *regexp.Regexp
}

// Two kinds that only a rule has.
const (
	// extension adds members to a type that is defined elsewhere.
	extension lang.Kind = 100 + iota
	// statement looks like a definition to a later rule, and is none.
	statement
)

func (l *language) compile() {
	const name = `[\pL_][\pL\d_]*`
	expand := strings.NewReplacer("NAME", "("+name+")", "PATH", "("+name+`(?:(?:\.|::?)`+name+")*[?!]?)")
	for i, r := range l.rules {
		l.rules[i].regexp = regexp.MustCompile("^(?:" + expand.Replace(r.pattern) + ")")
	}
}

// after returns a pattern for any annotations, and any of some keywords, before a definition.
func after(keywords string) string {
	return `(?:@\w+(?:\([^)]*\))?\s+|(?:` + strings.ReplaceAll(keywords, " ", "|") + `)(?:[(\[]\w+[)\]])?\s+)*`
}

func table() []*language {
	swift := after("public private fileprivate internal open package final static class override mutating nonmutating convenience required indirect lazy weak nonisolated dynamic")
	scala := after("private protected final sealed abstract implicit lazy override case inline transparent opaque open")
	dart := after("abstract base final sealed interface mixin")
	groovy := after("public private protected static final abstract synchronized")
	zig := after(`pub export inline noinline extern threadlocal`)
	const (
		// Dart and Groovy write a function as C does: a type, and then a name and its parameters.
		cStatement = `(?:return|await|throw|new|else|if|for|while|switch|case|assert|yield|import|export|part|library|package)\b`
		cType      = `[\w.]+(?:<.*>)?(?:\[\])?\??\s+`
		sqlCreate  = `(?i)create\s+(?:(?:or\s+replace|temp|temporary|unlogged|materialized|virtual|unique|constraint)\s+)*`
		sqlName    = `\s+(?:if\s+not\s+exists\s+)?(?:["\x60\[]?NAME["\x60\]]?\.)?["\x60\[]?NAME`
		hclLabel   = `\s+"?([\w-]+)"?`
	)
	r := func(kind lang.Kind, pattern string) rule { return rule{kind: kind, pattern: pattern} }
	return []*language{
		{name: "swift", extensions: []string{".swift"}, rules: []rule{
			r(lang.Function, swift+`(?:func\s+\x60?NAME|(init|deinit|subscript)\b\s*[?!]?[(<{])`),
			r(lang.Var, swift+`(?:var|let)\s+\x60?NAME`),
			r(lang.Class, swift+`(?:class|actor)\s+NAME`),
			r(lang.Struct, swift+`struct\s+NAME`),
			r(lang.Interface, swift+`protocol\s+NAME`),
			r(lang.Type, swift+`(?:enum|typealias|associatedtype)\s+NAME`),
			r(extension, swift+`extension\s+PATH`),
			r(lang.Const, swift+`case\s+NAME`),
		}},
		{name: "dart", extensions: []string{".dart"}, rules: []rule{
			r(statement, cStatement),
			r(lang.Class, dart+`(?:class|mixin)\s+NAME`),
			r(lang.Type, `(?:enum|extension(?:\s+type)?)\s+NAME|typedef\s+(?:`+cType+`)?NAME`),
			r(lang.Function, after("static external")+`(?:`+cType+`)?(?:get\s+NAME|set\s+NAME\s*\()`),
			r(lang.Function, after("static external const factory")+`(?:`+cType+`)?(?:\w+\.)?NAME(?:<[^(]*>)?\s*\(`),
			r(lang.Var, after("static late final const var")+`(?:`+cType+`)?NAME\s*[=;]`),
		}},
		{name: "scala", extensions: []string{".scala", ".sc"}, rules: []rule{
			r(lang.Function, scala+`def\s+\x60?NAME`),
			r(lang.Class, scala+`class\s+NAME`),
			r(lang.Interface, scala+`trait\s+NAME`),
			r(lang.Module, scala+`(?:package\s+)?object\s+NAME`),
			r(lang.Type, scala+`(?:enum|type)\s+NAME`),
			r(lang.Var, scala+`(?:val|var|given)\s+NAME\s*[:=]`),
		}},
		{name: "groovy", extensions: []string{".groovy"}, rules: []rule{
			r(statement, cStatement),
			r(lang.Class, groovy+`(?:class|enum|record)\s+NAME`),
			r(lang.Interface, groovy+`(?:interface|trait)\s+NAME`),
			r(lang.Function, groovy+cType+`NAME\s*\(.*\{$`),
		}},
		{name: "lua", extensions: []string{".lua", ".luau"}, rules: []rule{
			r(lang.Function, `(?:local\s+)?(?:function\s+PATH|PATH\s*=\s*function\b)`),
			r(lang.Var, `local\s+NAME\s*(?:<\w+>\s*)?=`),
		}},
		{name: "elixir", extensions: []string{".ex", ".exs"}, clauses: true, rules: []rule{
			r(lang.Module, `defmodule\s+PATH`),
			r(lang.Interface, `defprotocol\s+PATH`),
			r(extension, `defimpl\s+PATH`),
			r(lang.Function, `def(?:p|macrop?|guardp?|delegate)?\s+PATH`),
			r(lang.Type, `@(?:typep?|opaque)\s+NAME`),
		}},
		{name: "sql", extensions: []string{".sql"}, statements: true, rules: []rule{
			r(lang.Struct, sqlCreate+`(?:table|view)`+sqlName),
			r(lang.Function, sqlCreate+`(?:function|procedure|trigger)`+sqlName),
			r(lang.Type, sqlCreate+`(?:type|domain)`+sqlName),
			r(lang.Var, sqlCreate+`(?:index(?:\s+concurrently)?|sequence)`+sqlName+`["\x60\]]?(?:\s+(?:on|start|as|increment|using)\b|\s*;|\s*$)`),
		}},
		{name: "protobuf", extensions: []string{".proto"}, rules: []rule{
			r(statement, `(?:option|syntax|edition|reserved)\b`),
			r(lang.Struct, `message\s+NAME`),
			r(lang.Type, `enum\s+NAME`),
			r(lang.Interface, `service\s+NAME`),
			r(lang.Function, `rpc\s+NAME`),
			r(lang.Var, `(?:(?:repeated|optional|required)\s+)?(?:map\s*<[^>]*>\s*|[\w.]+\s+)NAME\s*=\s*\d`),
			r(lang.Const, `NAME\s*=\s*-?\d`),
		}},
		{name: "hcl", extensions: []string{".tf", ".tofu", ".hcl"}, rules: []rule{
			r(lang.Struct, `(?:resource|data|source|ephemeral)`+hclLabel+hclLabel+`\s*\{`),
			r(lang.Var, `(?:variable|output)`+hclLabel+`\s*\{`),
			r(lang.Module, `(?:module|provider|job|group|task|target)`+hclLabel+`\s*\{`),
		}},
		{name: "graphql", extensions: []string{".graphql", ".gql", ".graphqls"}, rules: []rule{
			r(lang.Struct, `(?:type|input)\s+NAME`),
			r(lang.Interface, `interface\s+NAME`),
			r(lang.Type, `(?:enum|union|scalar)\s+NAME`),
			r(extension, `extend\s+\w+\s+NAME`),
			r(lang.Function, `(?:query|mutation|subscription|fragment)\s+NAME`),
			r(lang.Field, `NAME\s*[(:]`),
		}},
		{name: "zig", extensions: []string{".zig"}, rules: []rule{
			r(lang.Function, zig+`fn\s+NAME`),
			r(lang.Struct, zig+`const\s+NAME\s*=\s*(?:(?:packed|extern)\s+)?(?:struct|union|enum|opaque|error)\b`),
			r(statement, zig+`const\s+\w+\s*=\s*@import`),
			r(lang.Const, zig+`const\s+NAME`),
			r(lang.Var, zig+`var\s+NAME`),
		}},
		{name: "solidity", extensions: []string{".sol"}, rules: []rule{
			r(lang.Class, `(?:abstract\s+)?(?:contract|library)\s+NAME`),
			r(lang.Interface, `interface\s+NAME`),
			r(lang.Struct, `(?:struct|enum)\s+NAME`),
			r(lang.Function, `(?:function|modifier|event|error)\s+NAME|(constructor)\s*\(`),
		}},
		{name: "perl", extensions: []string{".pl", ".pm"}, rules: []rule{
			r(lang.Function, `sub\s+PATH`),
		}},
		{name: "r", extensions: []string{".R", ".r"}, rules: []rule{
			r(lang.Function, `PATH\s*(?:<-|=)\s*function\b`),
		}},
		{name: "julia", extensions: []string{".jl"}, clauses: true, rules: []rule{
			r(lang.Function, `(?:@\w+\s+)*(?:function|macro)\s+PATH|PATH\([^=]*\)\s*=\s`),
			r(lang.Struct, after("mutable")+`struct\s+NAME`),
			r(lang.Type, `(?:abstract|primitive)\s+type\s+NAME`),
			r(lang.Const, `const\s+NAME`),
		}},
	}
}
