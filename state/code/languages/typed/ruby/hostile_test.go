package ruby_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/ruby"
)

func TestHostile(t *testing.T) {
	long := strings.Repeat("E", 300) // the scanner keeps a delimiter's length in one byte
	langtest.Survives(t, ruby.New(), "m.rb", map[string]string{
		"long delimiter":      "x = <<" + long + "\ntext\n" + long + "\n",
		"open long delimiter": "x = <<~'" + long + "\ntext\n",
		"shifts":              "x <<<" + long + " <<<<-" + long + "\n",
		"many heredocs":       "f(" + langtest.Repeat(400, "<<A%[1]d, %[2]d, ") + ")\n",
		"nested heredocs":     strings.Repeat("<<A\n#{", 400) + strings.Repeat("}\nA\n", 400),
		"nested strings":      strings.Repeat(`"#{`, 300) + strings.Repeat(`}"`, 300),
		"open strings":        strings.Repeat(`%W(#{/#{`, 300),
		"nested delimiters":   "%q" + strings.Repeat("(", 1000) + strings.Repeat(")", 1000),
		"open comment":        "=begin\nx",
		"rings":               "module M; include M; extend M; prepend M; X = X; end\nclass A < A; include M; def f = f.f; end\nA.new.g; A.g; A::X",
		"Latin-1":             "# caf\xe9\ndef na\xefve; end",
	})
}

func TestTokens(t *testing.T) {
	langtest.Tokens(t, ruby.New(), `def f(a); g(a, "x # y"); h; end`,
		"# doc\r\ndef f( a ) # why\r\n\r\n  g(\r\n a,\r\n 'x # y',\r\n )\r\n  h\r\nend\r\n",
		`def f(a); g(a, "x  # y"); h; end`, `def f(a); g(a, "x # y") h; end`, `def f(a); g(a, "x # y"); h?; end`)
}

func FuzzFile(f *testing.F) {
	langtest.Fuzz(f, ruby.New(), "../../../../../testdata/lang/ruby", "m.rb")
}
