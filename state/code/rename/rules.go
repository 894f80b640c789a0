package rename

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// rules are what a language's names must obey. Each list of words has spaces between them.
type rules struct {
	reserved string
	// anyMember says that a member may have a reserved word for its name.
	anyMember bool
	// signs may stand anywhere in a name, prefixes before it and suffixes after it.
	signs, prefixes, suffixes string
	// functions and methods are called by name, with no declaration to say so. So is any
	// name that starts with two underscores, and ends with magic.
	functions, methods string
	magic              *string
	// protocols has, by the method that shows that a type follows one, the others that it must keep.
	protocols map[string]string
	// overloads says that definitions of one name in one scope are different things, and that
	// a constructor has its class's name.
	overloads bool
	// guesses says that a likely site's targets may have nothing in common but their name.
	guesses bool
	// accessors says that a property and its getter and setter are named after each other.
	accessors bool
	// namesFile says that a type must be in a file of its name.
	namesFile bool
	// headerParameters says that a class's header has its constructor's parameters, of which some may be no members.
	headerParameters bool
	// implicitOverrides says that a member is [lang.Implicit] just if it overrides another, though no word before it says so.
	implicitOverrides bool
	// conventions, if set, follows or refuses what a framework derives from a definition's name.
	conventions func(p *planner, member graph.Symbol) error
	// keyword is the sign between a named argument and its value.
	keyword byte
	// unlinked reports whether a word that has no link stands for a definition all the same.
	unlinked func(p *planner, s *source, at int) bool
}

const (
	jvmMethods = "main toString equals hashCode clone finalize readObject writeObject readResolve writeReplace"
	cReserved  = "auto break case char const continue default do double else enum extern float for goto if inline int long register" +
		" return short signed sizeof static struct switch typedef union unsigned void volatile while"
)

func rulesOf(s *graph.Snapshot, f *graph.File) rules {
	switch s.LanguageOf(f) {
	case "go":
		return rules{
			reserved: "_ break case chan const continue default defer else fallthrough for func go goto if import interface map package range" +
				" return select struct switch type var",
			functions: "main init TestMain",
			methods: "Error String GoString Unwrap LogValue GobEncode GobDecode MarshalJSON UnmarshalJSON MarshalText UnmarshalText" +
				" MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML MarshalYAML UnmarshalYAML",
		}
	case "python":
		return rules{
			reserved: "False None True and as assert async await break class continue def del elif else except finally for from global if" +
				" import in is lambda nonlocal not or pass raise return try while with yield",
			magic: new("__"), keyword: '=', unlinked: unlinkedInPython,
			protocols: map[string]string{"__getitem__": "get keys values items pop popitem setdefault update clear append extend insert index count"},
		}
	case "typescript":
		return rules{
			reserved: "arguments await break case catch class const continue debugger default delete do else enum eval export extends false" +
				" finally for function if implements import in instanceof interface let new null package private protected public return" +
				" static super switch this throw true try typeof undefined var void while with yield",
			anyMember: true, signs: "$", prefixes: "#", methods: "constructor toString toJSON valueOf",
		}
	case "java":
		return rules{
			reserved: "_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false" +
				" final finally float for goto if implements import instanceof int interface long native new null package private" +
				" protected public return short static strictfp super switch synchronized this throw throws transient true try void volatile while",
			signs: "$", methods: jvmMethods, overloads: true, accessors: true, namesFile: true, keyword: '=',
		}
	case "kotlin":
		return rules{
			reserved: "as break class continue do else false for fun if in interface is null object package return super this throw true try" +
				" typealias typeof val var when while",
			functions: "main", methods: jvmMethods, overloads: true, accessors: true, headerParameters: true, keyword: '=',
		}
	case "csharp":
		return rules{
			reserved: "abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else" +
				" enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long" +
				" namespace new null object operator out override params private protected public readonly ref return sbyte sealed short" +
				" sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual" +
				" void volatile while",
			methods: "Main", overloads: true, keyword: ':',
		}
	case "rust":
		return rules{
			reserved: "_ Self as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod move" +
				" mut pub ref return self static struct super trait true type unsafe use where while",
			functions: "main", implicitOverrides: true,
		}
	case "c":
		return rules{reserved: cReserved, functions: "main", overloads: true}
	case "php":
		return rules{
			reserved: "abstract and array as break case catch class clone const continue default do echo else extends final for foreach" +
				" function global if implements interface list match namespace new or print private protected public return static switch" +
				" throw trait try use var while",
			anyMember: true, prefixes: "$", magic: new(""), guesses: true, namesFile: true, keyword: ':',
		}
	case "ruby":
		return rules{
			reserved: "alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo rescue retry" +
				" return self super then true undef unless until when while yield",
			prefixes: "@$", suffixes: "?!=", methods: "initialize to_s inspect method_missing respond_to_missing?", guesses: true,
			conventions: followRails,
		}
	}
	return rules{guesses: true}
}

func lists(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// isFixed reports whether a definition only works under its present name.
func (r rules) isFixed(d *lang.Def) bool {
	return d.Kind == lang.Function && lists(r.functions, d.Name) || d.Kind == lang.Method && lists(r.methods, d.Name) ||
		r.magic != nil && strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, *r.magic)
}

// mayOverride reports whether a definition may override another, as Rust's associated types and constants do.
func (r rules) mayOverride(d *lang.Def) bool {
	return isMember(d) || r.implicitOverrides && (d.Kind == lang.Type || d.Kind == lang.Const) && d.Qualified != d.Name
}

// allows reports whether a definition may have a name.
func (r rules) allows(d *lang.Def, name string) bool {
	if lists(r.reserved, name) && (!r.anyMember || !isMember(d)) {
		return false
	}
	word := strings.TrimRight(name, r.suffixes)
	if strings.IndexAny(d.Name, r.prefixes) == 0 {
		word = strings.TrimLeft(word, r.prefixes)
	}
	return word != "" && len(name)-len(word) <= 2 && strings.IndexFunc(word, unicode.IsDigit) != 0 &&
		!strings.ContainsFunc(word, func(c rune) bool { return !r.inName(c) })
}

func (r rules) inName(c rune) bool { return names.InIdentifier(c) || strings.ContainsRune(r.signs, c) }

// saysOverride reports whether what precedes a member's name marks it as an override.
func saysOverride(syntax *lexer.Syntax, header []byte) (says bool) {
	syntax.Scan(header, func(span lexer.Span) {
		for start, end := range syntax.Words(header, span) {
			says = says || span.Kind == lexer.Code && bytes.EqualFold(header[start:end], []byte("override"))
		}
	})
	return says
}

// followsSuper reports whether the name after some text is looked up in a base class.
func followsSuper(text []byte) bool {
	return slices.ContainsFunc([]string{"super.", "super().", "parent::"}, func(s string) bool { return bytes.HasSuffix(text, []byte(s)) })
}

func (p *planner) syntax() *lexer.Syntax { return syntaxOf(p.Snapshot, p.symbol.File) }

// syntaxOf returns nil for prose.
func syntaxOf(s *graph.Snapshot, f *graph.File) *lexer.Syntax {
	if !f.IsCode() {
		return lexer.ForPath(f.Path)
	}
	if syntax := lexer.ForLanguage(s.LanguageOf(f)); syntax != nil {
		return syntax
	}
	return lexer.ForLanguage("c")
}
