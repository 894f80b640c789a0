// Package blocks finds the parts of many texts in which a string may start.
//
// A [Writer] lays texts end to end and cuts them into blocks of 4 KiB. Each block has a Bloom
// filter over its runs of four bytes, with ASCII case folded. The filters of 64 blocks are stored
// across each other in one table, so one word says which of them may have a run. A search thus
// reads a few words for each 256 KiB of text, where a filter for each file costs several misses
// of the processor's cache for each file. The tables take an eighth of the texts' size, and are spilled.
//
// A [Place] says where one text lies, and an [Index] is over any list of places, so checkouts share
// the tables. An index never misses a string. What else it reports depends on the order of writing.
//
// Everything exported is safe for concurrent use.
package blocks

import (
	"encoding/binary"
	"sync/atomic"
	"unicode/utf8"

	"github.com/roost/roost/state/code/trigram"
)

const (
	blockSize = 4 << 10
	tableSize = 64 * blockSize
	runSize   = 4
	hashBits  = 12
	// A block's filter also has the runs that start up to overlap bytes after its end. So it has
	// the first runs of any string that starts in it.
	overlap = 32
)

// rows has a word for each hash of a run, with a bit for each block that has such a run.
type rows [1 << hashBits]uint64

// A table is the filters of 64 blocks. It has no rows until it is sealed.
type table struct{ rows atomic.Pointer[rows] }

// hash returns that of the run with which a text starts.
func hash(text []byte) uint32 {
	return (binary.LittleEndian.Uint32(text) | 0x20202020) * 0x9E3779B1 >> (32 - hashBits)
}

// add sets a block's bit for each run that a string which starts in the first n bytes of a text is known by.
func (r *rows) add(block int, text []byte, n int) {
	bit, end := uint64(1)<<block, n+overlap+runSize-1
	if trigram.FoldsIntoASCII(text[:min(len(text), end+utf8.UTFMax)]) {
		for h := range r {
			r[h] |= bit
		}
		return
	}
	text = text[:min(len(text), end)]
	for i := 0; i+runSize <= len(text); i++ {
		r[hash(text[i:i+runSize])] |= bit
	}
}

// hashesOf returns those of a string's runs that are in the block where it starts.
func hashesOf(s string) (hashes []uint32) {
	for text := []byte(s); len(text) >= runSize && len(hashes) <= overlap; text = text[1:] {
		hashes = append(hashes, hash(text))
	}
	return hashes
}

// having returns a bit for each block that may have all of some runs.
func (t *table) having(hashes []uint32) uint64 {
	blocks := ^uint64(0)
	if rows := t.rows.Load(); rows != nil {
		// With no early exit, the processor fetches all the words at once.
		for _, h := range hashes {
			blocks &= rows[h]
		}
	}
	return blocks
}
