package unused

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestPhrasesAgreeWithOneExpression(t *testing.T) {
	expressions := []string{`get\(self[^,]*,\s*\w`, `eval\(`}
	p, whole := phrasesOf(expressions...), regexp.MustCompile(`\b(`+strings.Join(expressions, "|")+`)`)
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{"get(self", "eval", "(", ",", " ", "\n", "x", "_", "é"}
	for range 5000 {
		var text []byte
		for range random.IntN(12) {
			text = append(text, parts[random.IntN(len(parts))]...)
		}
		if got := p.in(text); got != whole.Match(text) {
			t.Fatalf("%q: %v", text, got)
		}
	}
}
