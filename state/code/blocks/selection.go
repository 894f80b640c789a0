package blocks

import "math/bits"

// A Span is some bytes of a text.
type Span struct{ Start, End int }

// A Selection lists, in order, the texts of an index that may have one of some strings.
type Selection struct {
	index *Index
	// having has for each table the blocks in which such a string may start. It is nil if any may.
	having []uint64
	// firsts has the first piece of each text that has such a block.
	firsts []int32
}

// Select finds the texts that may have one of some strings, in any ASCII case.
func (x *Index) Select(oneOf []string) Selection {
	s, last := Selection{index: x, having: x.having(oneOf)}, int32(-1)
	for i, p := range x.pieces {
		if p.text != last && (!s.narrows(p) || s.having[p.table]&p.blocks != 0) {
			s.firsts, last = append(s.firsts, int32(i)), p.text
		}
	}
	return s
}

func (x *Index) having(oneOf []string) []uint64 {
	blocks := make([]uint64, len(x.tables))
	for _, s := range oneOf {
		hashes := hashesOf(s)
		if len(hashes) == 0 {
			return nil
		}
		for i, t := range x.tables {
			blocks[i] |= t.having(hashes)
		}
	}
	return blocks
}

func (s Selection) narrows(p piece) bool { return s.having != nil && p.table != unplaced }

// Len returns the number of texts that are selected.
func (s Selection) Len() int { return len(s.firsts) }

// Text returns the number in the index of the i-th text.
func (s Selection) Text(i int) int { return int(s.index.pieces[s.firsts[i]].text) }

// Spans returns the spans of the i-th text in which a string may start, in order, and uses the memory
// of room. There are none if the index knows nothing: of a text without a place, or of a short string.
func (s Selection) Spans(i int, room []Span) []Span {
	spans, pieces := room[:0], s.index.pieces[s.firsts[i]:]
	for _, p := range pieces {
		if p.text != pieces[0].text || !s.narrows(p) {
			break
		}
		spans = p.appendSpans(spans, s.having[p.table])
	}
	return spans
}

// appendSpans adds the parts of the text that lie in some blocks of the piece's table.
func (p piece) appendSpans(spans []Span, blocks uint64) []Span {
	for blocks &= p.blocks; blocks != 0; blocks &= blocks - 1 {
		at := int32(bits.TrailingZeros64(blocks)) * blockSize
		span := Span{int(max(at, p.start) - p.start), int(min(at+blockSize, p.end) - p.start)}
		if last := len(spans) - 1; last >= 0 && spans[last].End == span.Start {
			spans[last].End = span.End
		} else {
			spans = append(spans, span)
		}
	}
	return spans
}
