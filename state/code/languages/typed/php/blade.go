package php

import (
	"bytes"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/embedded"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/lexer"
)

const blade = "blade"

func dialect(file string) string {
	if strings.HasSuffix(file, ".blade.php") {
		return blade
	}
	return ""
}

// A bladeTranslator writes the code in a Blade template as PHP statements. They need not be nested
// as its directives are, since a variable's scope is the whole file.
type bladeTranslator struct{ *embedded.Source }

func translate(dialect string, src []byte) *embedded.Source {
	if dialect != blade {
		return nil
	}
	t := bladeTranslator{&embedded.Source{Host: src}}
	t.Write("<?php\n")
	for at := 0; at < len(src); {
		at = t.next(at)
	}
	return t.Source
}

// next translates what starts at an offset, and returns the offset after it.
func (t bladeTranslator) next(at int) int {
	switch c := t.Host[at]; {
	case c != '{' && c != '@' && c != '<':
	case t.Has(at, "{{--"):
		return t.Find(at, "--}}")
	case t.Has(at, "@{{"), t.Has(at, "@@"), t.Has(at, "@{!!"):
		return at + 2
	case t.Has(at, "{{{"):
		return t.between(at+3, "}}}", "show(", ")")
	case t.Has(at, "{{"):
		return t.between(at+2, "}}", "show(", ")")
	case t.Has(at, "{!!"):
		return t.between(at+3, "!!}", "show(", ")")
	case t.Has(at, "<?="):
		return t.between(at+3, "?>", "echo ", "")
	case t.Has(at, "<?php"):
		return t.between(at+5, "?>", "", "")
	case t.Has(at, "<x-"):
		return t.component(at + 3)
	case c == '@' && (at == 0 || !lexer.InWord(t.Host[at-1])):
		return t.directive(at + 1)
	}
	return at + 1
}

// between writes the code up to a closing mark as a statement.
func (t bladeTranslator) between(at int, closing, before, after string) int {
	end := t.Find(at, closing)
	t.statement(before, at, end, after)
	return end + len(closing)
}

func (t bladeTranslator) statement(before string, from, to int, after string) {
	t.Write(before)
	t.Copy(from, to)
	t.Write("\n" + after + ";\n")
}

// atRules are CSS's, whose parentheses hold no PHP.
const atRules = " container import layer media page scope supports "

func (t bladeTranslator) directive(at int) int {
	end := lexer.ForLanguage(blade).WordEnd(t.Host, at)
	name, open := string(t.Host[at:end]), len(t.Host)-len(bytes.TrimLeft(t.Host[end:], " \t"))
	switch {
	case name == "verbatim":
		return t.Find(end, "@endverbatim")
	case name == "php" && !t.Has(open, "("):
		return t.between(end, "@endphp", "", "")
	case name == "" || !t.Has(open, "(") || compact.Listed(atRules, name):
		return end
	}
	end = lexer.ForLanguage(blade).BracketEnd(t.Host, open)
	switch name {
	case "foreach", "forelse":
		t.statement("foreach", open, end, "")
	case "for":
		t.statement("for", open, end, "")
	case "use": // ('App\Models\Flight', 'Alias')
		if names := t.words(open, end); len(names) > 0 {
			t.Write("use ")
			t.Copy(names[0][0], names[0][1])
			if len(names) > 1 {
				t.Write(" as " + string(t.Host[names[1][0]:names[1][1]]))
			}
			t.Write(";\n")
		}
	case "inject": // ('metrics', 'App\Metrics')
		if names := t.words(open, end); len(names) > 1 {
			t.statement("$"+string(t.Host[names[0][0]:names[0][1]])+" = app(", names[1][0], names[1][1], "::class)")
		}
	default:
		t.statement("show", open, end, "")
	}
	return end
}

// words returns the bounds of the names in a stretch of the host, whose parts backslashes may join.
func (t bladeTranslator) words(at, end int) (bounds [][2]int) {
	for ; at < end; at++ {
		start := at
		for at < end && (lexer.InWord(t.Host[at]) || t.Host[at] == '\\') {
			at++
		}
		if at > start {
			bounds = append(bounds, [2]int{start, at})
		}
	}
	return bounds
}

// component translates a tag such as <x-forms.input :value="$name">, which may name a class.
func (t bladeTranslator) component(at int) int {
	end := at
	for end < len(t.Host) && (lexer.InWord(t.Host[end]) || t.Host[end] == '-' || t.Host[end] == '.') {
		end++
	}
	class := `\App\View\Components`
	for part := range strings.SplitSeq(string(t.Host[at:end]), ".") {
		class += `\` + inflect.Pascal(part)
	}
	if last := strings.LastIndexByte(class, '\\') + 1; last < len(class) && !strings.Contains(class, `\\`) {
		t.Write(class[:last])
		t.Replace(at, end, class[last:])
		t.Write("::class;\n")
	}
	for bound := false; end < len(t.Host) && t.Host[end] != '>' && t.Host[end] != '<'; {
		switch c := t.Host[end]; {
		case c <= ' ':
			bound = t.Has(end+1, ":") && !t.Has(end+1, "::")
			end++
		case bound && (c == '"' || c == '\''):
			end, bound = t.between(end+1, string(c), "show(", ")"), false
		default:
			end = t.next(end)
		}
	}
	return end
}
