package trigram_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/roost/roost/state/code/trigram"
)

func TestSiftAgreesWithMayHave(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := func(most int) []byte {
		text := make([]byte, random.IntN(most))
		for i := range text {
			text[i] = "abcdeFG_"[random.IntN(8)]
		}
		return text
	}
	filters, numbers := make([]trigram.Filter, 700), make([]int, 700)
	for i := range filters {
		if numbers[i] = i; i%50 > 0 {
			filters[i] = trigram.Of(letters(1000))
		}
	}
	for range 200 {
		asked, q := numbers[:random.IntN(len(numbers))], trigram.QueryOf(string(letters(9)))
		got := slices.Collect(trigram.Sift(asked, func(i int) trigram.Filter { return filters[i] }, q))
		if want := slices.DeleteFunc(slices.Clone(asked), func(i int) bool { return !filters[i].MayHave(q) }); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
