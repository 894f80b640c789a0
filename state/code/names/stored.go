package names

import (
	"math/bits"

	"github.com/roost/roost/state/code/spill"
)

// A Stored segment says where in its file a sealed one lies.
type Stored struct {
	Contents []Content
	Arrays   []spill.Span
}

// Stored describes the segments that lie wholly in a file.
func (x Index) Stored(in *spill.File) (all []Stored) {
	for _, s := range x {
		stored, whole := Stored{}, true
		same := *s // so that the segment itself is only read
		same.move(func(array string) string {
			span, ok := in.Span(array)
			stored.Arrays, whole = append(stored.Arrays, span), whole && ok
			return array
		})
		for _, source := range s.sources {
			stored.Contents = append(stored.Contents, source.Content)
		}
		if whole {
			all = append(all, stored)
		}
	}
	return all
}

// Restore reverses [Index.Stored], given the source of each content.
func Restore(all []Stored, in *spill.File, source func(Content) Source) (x Index) {
	for _, stored := range all {
		s := &segment{sealed: true}
		for _, content := range stored.Contents {
			s.sources = append(s.sources, source(content))
		}
		s.move(func(string) string {
			span := stored.Arrays[0]
			stored.Arrays = stored.Arrays[1:]
			return in.Text(span)
		})
		x = append(x, s)
	}
	return x
}

// move replaces the memory of each of the segment's arrays.
func (s *segment) move(to func(array string) string) {
	s.folded = to(s.folded)
	move(&s.entries, to)
	move(&s.refs, to)
	s.mentions.move(to)
	s.byName.move(to)
	s.heads.move(to)
	s.words.move(to)
}

func (l *lists[V]) move(to func(string) string) {
	move(&l.starts, to)
	move(&l.values, to)
	l.shift = 32 - bits.TrailingZeros(uint(len(l.starts)-2))
}

func move[T any](array *[]T, to func(string) string) { *array = spill.As[T](to(spill.Bytes(*array))) }
