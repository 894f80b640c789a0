package php_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/php"
)

func TestHostile(t *testing.T) {
	long := strings.Repeat("E", 300) // the scanner's buffer holds 254 letters
	langtest.Survives(t, php.New(), "m.php", map[string]string{
		"long label":      "<?php $x = <<<" + long + "\ntext\n" + long + ";\n",
		"long nowdoc":     "<?php $x = <<<'" + long + "'\ntext\n" + long + ";\n",
		"open heredoc":    "<?php $x = <<<A\n{$a[",
		"nested heredocs": "<?php " + strings.Repeat("<<<A\n{$a(", 300) + strings.Repeat(")}\nA\n", 300),
		"open heredocs":   "<?php " + strings.Repeat("<<<'A'\n<<<B\n", 300),
		"nested strings":  "<?php " + strings.Repeat(`"{$a(`, 300) + strings.Repeat(`)}"`, 300),
		"open comment":    "<?php " + strings.Repeat("/* ", 1000),
		"tags":            strings.Repeat("<?php // ?><?= ", 300),
		"rings":           "<?php trait T { use T { f as f; } } class A extends A { use T; const X = self::X; function g() { return parent::g()->f(); } }",
		"Latin-1":         "<?php # caf\xe9\nfunction na\xefve() {}",
	})
}

func TestTokens(t *testing.T) {
	const heredoc = "<<<A\n it's // text\n A"
	langtest.Tokens(t, php.New(), "function f() { g('x # y', "+heredoc+"); }",
		"/** doc */\r\nfunction f()\r\n{ # it's why\r\n  g(\r\n'x # y',\r\n"+heredoc+",\r\n);\r\n}\r\n",
		"function f() { g('x  # y', "+heredoc+"); }", "function f() { g('x # y', <<<A\n it's // other\n A); }",
		"#[Pure] function f() { g('x # y', "+heredoc+"); }")
}

func FuzzFile(f *testing.F) {
	langtest.Fuzz(f, php.New(), "../../../../../testdata/lang/php", "m.php")
}
