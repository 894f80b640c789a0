package lexer_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/lexer"
)

// wordsBy lists the words of a text that are in spans of one kind.
func wordsBy(syntax *lexer.Syntax, text string, kind lexer.Kind) string {
	var words []string
	syntax.Scan([]byte(text), func(span lexer.Span) {
		for start, end := range syntax.Words([]byte(text), span) {
			if span.Kind == kind {
				words = append(words, text[start:end])
			}
		}
	})
	return strings.Join(words, " ")
}

func TestAFileIsDividedIntoItsParts(t *testing.T) {
	for _, c := range []struct{ syntax, text, code, strings, comments string }{
		{"go", "a(\"b\\\"c\", `d\ne`, '\"') // f\n/* g */ h", "a h", "b c d e", "f g"},
		{"rust", "fn a<'b>(c: &'b d) { \"e\" }", "fn a b c b d", "e", ""},
		{"python", "def a():\n  '''b'''\n  c(\n  '''d''', f\"e{g('h')}\") # i", "def a c f g", "d e h", "b i"},
		{"typescript", "`a${b({c: `d${e}`})}f`; /'/; g\n'h'", "b c e", "a d f g h", ""},
		{"php", "#[a('b')]\n$c = 1; # d", "a $c", "b", "d"},
		{"ruby", "a.b? ? \"c#{d}\" : e!=f # g\n=begin\nh\n=end\ni", "a b? d e f i", "c", "g begin h end"},
		{"erb", "<p>a <%= b 'c' %><%# d %><!-- e <%= f %> -->", "b f", "c", "d e"},
		{"mustache", "{# a #}{% b c|d %} e {{ .F \"g\" }}{{/* h */}}", "b c d F", "g", "a h"},
		{"razor", "a@b.c @D.E(f)?.G. h @* i *@ @if (j) {<p>k</p>} @code { l }", "D E f G if j code l", "", "i"},
		{"blade", "@include('a.b') c {{ $d->e() }}{{-- f --}}", "include $d e", "a b", "f"},
	} {
		syntax := lexer.ForLanguage(c.syntax)
		for kind, want := range map[lexer.Kind]string{lexer.Code: c.code, lexer.String: c.strings, lexer.Comment: c.comments} {
			if got := wordsBy(syntax, c.text, kind); got != want {
				t.Errorf("%s %q: the words of kind %d are %q, want %q", c.syntax, c.text, kind, got, want)
			}
		}
	}
	if got := wordsBy(lexer.ForLanguage("ruby"), "a :b?, c: D::E, %i[f g]", lexer.Symbol); got != "b? f g" {
		t.Errorf("the symbols are %q", got)
	}
}

func TestSpansAreInOrderAndWithinTheText(t *testing.T) {
	pieces := strings.Split(`" ' """ ''' `+"` \n \\ ${ #{ { } {{ }} {% %} <% %> <!-- --> /* */ // # @ @code ( ) [ ] ?. : a f $ é %i[ --", " ")
	random := rand.New(rand.NewPCG(1, 0))
	for _, name := range strings.Fields("c csharp kotlin php ruby go typescript python elixir lua erb blade razor mustache data json") {
		for range 2000 {
			var text []byte
			for range random.IntN(12) {
				text = append(text, pieces[random.IntN(len(pieces))]...)
			}
			syntax, last := lexer.ForLanguage(name), 0
			syntax.Scan(text, func(span lexer.Span) {
				if span.Start < last || span.End <= span.Start || span.End > len(text) {
					t.Fatalf("%s %q: %+v follows %d", name, text, span, last)
				}
				last = span.End
			})
		}
	}
}
