package blocks

import (
	"bytes"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/roost/roost/state/code/spill"
)

// prose returns words of a small vocabulary, so that a block has few of all possible runs.
func prose(random *rand.Rand, size int) []byte {
	var text []byte
	for len(text) < size {
		text = append(text, []string{"if ", "err", "Nil", "\n\t", "é", "(x)", "return ", "_", "0"}[random.IntN(9)]...)
	}
	return text[:size]
}

// spansByText returns the spans of each selected text, which are the whole where the index knows nothing.
func spansByText(t *testing.T, texts [][]byte, s Selection) map[int][]Span {
	t.Helper()
	all := map[int][]Span{}
	for i := range s.Len() {
		text, spans := s.Text(i), s.Spans(i, nil)
		if i > 0 && text <= s.Text(i-1) {
			t.Fatalf("text %d follows %d", text, s.Text(i-1))
		}
		for j, span := range spans {
			if span.Start < 0 || span.Start >= span.End || span.End > len(texts[text]) || j > 0 && span.Start <= spans[j-1].End {
				t.Fatalf("a text of %d bytes has the spans %v", len(texts[text]), spans)
			}
		}
		if all[text] = spans; len(spans) == 0 {
			all[text] = []Span{{0, len(texts[text])}}
		}
	}
	return all
}

func TestNoStringIsMissed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 6 {
		w := &Writer{To: spill.Scratch(filepath.Join(t.TempDir(), "spill"), slog.Default())}
		texts, places := make([][]byte, 40), make([]Place, 40)
		type planted struct {
			text, at int
			s        string
		}
		var plants []planted
		for i := range texts {
			sizes := []int{0, 3, 200, blockSize, blockSize, 5*blockSize + random.IntN(round+1), tableSize, 2*tableSize + round%2}
			texts[i] = prose(random, sizes[random.IntN(len(sizes))])
			// Strings that are nowhere else lie across the ends of blocks, in rounds whose texts start at one.
			for end := blockSize; end < len(texts[i]); end += blockSize * (1 + random.IntN(16)) {
				at := end - random.IntN(2*overlap)
				s := texts[i][at:min(len(texts[i]), at+1+random.IntN(2*overlap))]
				for j := range s {
					s[j] = byte('A' + random.IntN(26))
				}
				plants = append(plants, planted{i, at, string(s)})
			}
		}
		var writers sync.WaitGroup
		for i, text := range texts {
			if add := func() { places[i] = w.Add(text) }; round%2 == 1 {
				writers.Go(add)
			} else if len(text)%blockSize == 0 {
				add()
			}
		}
		writers.Wait()
		if round%3 > 0 {
			w.Flush()
		}
		index := NewIndex(len(texts), func(i int) Place { return places[i] })
		for _, p := range plants {
			asked := []string{"nowhere", []string{p.s, string(bytes.ToLower([]byte(p.s)))}[random.IntN(2)]}
			spans := spansByText(t, texts, index.Select(asked))[p.text]
			if !slices.ContainsFunc(spans, func(s Span) bool { return s.Start <= p.at && p.at < s.End }) {
				t.Fatalf("round %d: %q starts at %d of text %d, whose spans are %v", round, p.s, p.at, p.text, spans)
			}
		}
		if err := w.To.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestARareStringSelectsOnlyItsBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	texts := [][]byte{prose(random, blockSize), prose(random, 3*tableSize), prose(random, 100), nil}
	const at = tableSize + 10*blockSize
	copy(texts[1][at+100:], "WatchmanReloader")
	var w Writer
	places := []Place{w.Add(texts[0]), w.Add(texts[1]), w.Add(texts[2]), w.Add(texts[3])}
	w.Flush()
	index := NewIndex(len(places), func(i int) Place { return places[i] })
	if got := spansByText(t, texts, index.Select([]string{"WatchmanReloader"})); len(got) != 1 || !slices.Equal(got[1], []Span{{at, at + blockSize}}) {
		t.Errorf("spans %v", got)
	}
	if got := index.Select([]string{"WatchmanReloader", "if"}).Len(); got != len(texts) {
		t.Errorf("a short string selects %d texts", got)
	}
}

func TestALetterThatFoldsIntoASCIIHidesNoString(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for before := range 2 * overlap {
		lead, text := strings.Repeat("q", before), prose(random, 2*blockSize)
		copy(text[blockSize-1:], lead+"\u212aelvin")
		var w Writer
		place := w.Add(text)
		w.Flush()
		selected := NewIndex(1, func(int) Place { return place }).Select([]string{lead + "kelvin"})
		if spans := spansByText(t, [][]byte{text}, selected)[0]; len(spans) == 0 || spans[0].Start > 0 {
			t.Errorf("after %d letters, the spans are %v", before, spans)
		}
	}
}
