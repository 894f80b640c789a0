package bash_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/bash"
)

func TestRefusals(t *testing.T) {
	for want, src := range map[string]string{
		"levels deep": strings.Repeat("{ ", 16000) + "x" + strings.Repeat("; }", 16000),
		"larger than": strings.Repeat("x=1\n", 5<<20),
	} {
		if _, err := bash.New().Extract([]byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// TestLimits checks that odd code costs the rest of its file nothing.
func TestLimits(t *testing.T) {
	var delimiters strings.Builder // one of these lengths would overrun the scanner's buffer
	for n := 1005; n < 1025; n++ {
		delimiters.WriteString("cat <<" + strings.Repeat("E", n) + "\n'\n" + strings.Repeat("E", n) + "\n")
	}
	for name, src := range map[string]string{
		"minified":   langtest.Repeat(5000, "f%[1]d(){ f%[2]d;};"),
		"doubling":   "v0=x\n" + langtest.Repeat(200, "v%[2]d=$v%[1]d$v%[1]d\n") + ". $v200",
		"delimiters": delimiters.String(),
		"Latin-1":    "# caf\xe9\necho 'na\xefve'",
	} {
		t.Run(name, func(t *testing.T) {
			tree := langtest.NewTree(t, bash.New(), map[string]string{"m.sh": src + "\nend() { :; }\nend\n"})
			uses := langtest.Resolve(t, bash.New().Resolver(tree), tree.Files()...)[0].Named("end")
			if len(uses) != 1 || uses[0].ID() != "m.sh#end" {
				t.Errorf("the last call has targets %+v", uses)
			}
		})
	}
}

func TestTokens(t *testing.T) {
	tokens := bash.New().(lang.Tokenizer).Tokens
	const code = "f() { a \"x  # y\" $#; b; }"
	if got := tokens("# doc\r\nf ()  {\r\n  a \\\r\n \"x  # y\" $# # why\r\n\r\n  b\r\n}\r\n"); !slices.Equal(got, tokens(code)) {
		t.Errorf("reformatted code has the tokens %q, want %q", got, tokens(code))
	}
	for _, edited := range []string{"f() { a \"x # y\" $#; b; }", "f() { a \"x  # y\" $# b; }"} {
		if slices.Equal(tokens(edited), tokens(code)) {
			t.Errorf("%q has the tokens of %q", edited, code)
		}
	}
}

func FuzzFile(f *testing.F) {
	langtest.Fuzz(f, bash.New(), "../../../../testdata/lang/bash", "m.sh")
}
