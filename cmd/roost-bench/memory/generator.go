package memory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/mcp"
)

const (
	vocabulary   = 20_000
	wordsPerNote = 20
)

// A generator makes up notes, whose words are as unevenly common as those of prose.
type generator struct {
	random *rand.Rand
	ranks  *rand.Zipf
	notes  int
}

func newGenerator(seed uint64) *generator {
	random := rand.New(rand.NewPCG(seed, 0))
	return &generator{random: random, ranks: rand.NewZipf(random, 1.05, 2, vocabulary-1)}
}

// word spells a rank in four syllables, so that no word is part of another.
func word(rank uint64) string {
	const consonants, vowels = "bdfgkmnprtvz", "aou"
	var letters []byte
	for range 4 {
		letters = append(letters, consonants[rank%12], vowels[rank/12%3])
		rank /= 36
	}
	return string(letters)
}

func (w *generator) note() (title, text string) {
	words := make([]string, wordsPerNote)
	for i := range words {
		words[i] = word(w.ranks.Uint64())
	}
	w.notes++
	return fmt.Sprint("note ", w.notes), strings.Join(words, " ")
}

// query is one word that a few notes in a thousand have. server-memory matches only
// substrings and returns every match, so this is the kind that suits it best.
func (w *generator) query() string { return word(200 + w.random.Uint64N(800)) }

func entity(title, text string) mcp.Object {
	return mcp.Object{"name": title, "entityType": "note", "observations": []string{text}}
}

// file writes some notes in server-memory's format, which roost imports.
func (w *generator) file(path string, notes int) error {
	var lines bytes.Buffer
	for range notes {
		line := entity(w.note())
		line["type"] = "entity"
		if err := json.NewEncoder(&lines).Encode(line); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}
