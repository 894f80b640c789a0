package notes

import (
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/infra/store"
)

// A saved index has all that it takes to rank a collection's notes by words, and none of their
// text. It is these parts, in which numbers are varints and texts follow their lengths:
//
//	the cursor, and the id of the note that changed there
//	the writers: the name, whether it is verified, and the organization
//	the notes: the id, the writer's number, when it was saved, and each field's length
//	the terms in order, each with the offset of its postings (4 bytes and 4 bytes)
//	the postings: for each term their number, and then each one's distance and counts
//	a hash of all that, which starts from the identity of the build that wrote it (8 bytes)
const termSize, hashSize = 8, 8

// savedPostings are searched where they lie, so opening an index costs nothing for each posting.
type savedPostings struct{ terms, postings []byte }

// A writer is what decides who sees a note, and which notes were saved together.
type writer struct {
	Author
	org string
}

// encode returns the saved form of a replica whose index is filled. It leaves out the note that
// changed last, which the feed gives again from one step before the cursor.
func (r *replica) encode(cursor store.Cursor, build uint64) []byte {
	var writers, notes encoder
	numbers, positions, kept := map[writer]int{}, make([]int32, len(r.notes)), 0
	for position, n := range r.notes {
		if positions[position] = -1; n == nil || n.id == r.lastChanged {
			continue
		}
		positions[position], kept = int32(kept), kept+1
		w := writer{n.Author, n.Org}
		if _, ok := numbers[w]; !ok {
			numbers[w] = len(numbers)
			writers.text(w.Name)
			writers.flag(w.Verified)
			writers.text(w.org)
		}
		notes.text(n.id)
		notes.numbers(uint64(numbers[w]), uint64(n.Saved.Unix()), uint64(n.Saved.Nanosecond()))
		for _, length := range r.words.lengths[position] {
			notes.numbers(uint64(length))
		}
	}
	var terms, postings encoder
	var list []posting
	for _, term := range slices.Sorted(maps.Keys(r.words.postings)) {
		list = slices.DeleteFunc(append(list[:0], r.words.postings[term]...), func(p posting) bool { return positions[p.position] < 0 })
		if len(list) == 0 {
			continue
		}
		terms = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(terms, uint32(term)), uint32(len(postings)))
		postings.numbers(uint64(len(list)))
		var last int32
		for _, p := range list {
			postings.numbers(uint64(positions[p.position] - last))
			postings, last = append(postings, p.counts[:]...), positions[p.position]
		}
	}
	var all encoder
	all.numbers(cursor.Epoch, cursor.Revision-1)
	all.text(r.lastChanged)
	all.numbers(uint64(len(numbers)), uint64(kept), uint64(len(terms)))
	all = slices.Concat(all, writers, notes, terms, postings)
	return binary.BigEndian.AppendUint64(all, xxh3.HashSeed(all, build))
}

// decode fills an empty replica with outlines of the notes, and returns where its feed goes on.
// It reports false for data that is damaged, or is another build's.
func (r *replica) decode(data []byte, build uint64) (cursor store.Cursor, ok bool) {
	end := len(data) - hashSize
	if end < 0 || binary.BigEndian.Uint64(data[end:]) != xxh3.HashSeed(data[:end], build) {
		return cursor, false
	}
	d := decoder(data[:end])
	cursor, r.lastChanged = store.Cursor{Epoch: d.number(), Revision: d.number()}, d.text()
	writers, count, termBytes := make([]writer, d.number()), d.number(), d.number()
	for i := range writers {
		writers[i] = writer{Author{d.text(), d.number() == 1}, d.text()}
	}
	versions, notes := make([]Version, count), make([]note, count)
	r.notes, r.positions, r.words.lengths = make([]*note, count), make(map[string]int, count), make([][fieldCount]int32, count)
	for i := range notes {
		id, w := d.text(), writers[d.number()]
		versions[i] = Version{Author: w.Author, Org: w.org, Saved: time.Unix(int64(d.number()), int64(d.number())), outline: true}
		notes[i] = note{&versions[i], id, r.collection}
		r.notes[i], r.positions[id] = &notes[i], i
		for field := range fieldCount {
			length := d.number()
			r.words.lengths[i][field], r.words.totals[field] = int32(length), r.words.totals[field]+int(length)
		}
	}
	r.words.saved = savedPostings{d[:termBytes], d[termBytes:]}
	return cursor, true
}

// list returns the postings of a term.
func (s savedPostings) list(term rank.Term) []posting {
	i, found := sort.Find(len(s.terms)/termSize, func(i int) int {
		return int(int64(term) - int64(binary.BigEndian.Uint32(s.terms[i*termSize:])))
	})
	if !found {
		return nil
	}
	d := decoder(s.postings[binary.BigEndian.Uint32(s.terms[i*termSize+4:]):])
	list := make([]posting, d.number())
	var position int32
	for i := range list {
		position += int32(d.number())
		list[i], d = posting{position, [fieldCount]uint8(d)}, d[fieldCount:]
	}
	return list
}

type encoder []byte

func (e *encoder) numbers(numbers ...uint64) {
	for _, n := range numbers {
		*e = binary.AppendUvarint(*e, n)
	}
}

func (e *encoder) flag(set bool) {
	if set {
		e.numbers(1)
	} else {
		e.numbers(0)
	}
}

func (e *encoder) text(text string) {
	e.numbers(uint64(len(text)))
	*e = append(*e, text...)
}

// A decoder reads what an encoder of this build wrote, and so checks nothing.
type decoder []byte

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(*d)
	*d = (*d)[size:]
	return n
}

func (d *decoder) text() string {
	length := d.number()
	text := string((*d)[:length])
	*d = (*d)[length:]
	return text
}
