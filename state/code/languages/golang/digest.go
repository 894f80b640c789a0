package golang

import (
	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A digest hashes the inputs of a result.
type digest []byte

func newDigest(texts ...string) *digest {
	d := make(digest, 0, 512)
	d.text(texts...)
	return &d
}

func (d *digest) text(texts ...string) {
	for _, text := range texts {
		*d = append(append(*d, text...), 0)
	}
}

func (d *digest) hash(h lang.Hash) {
	bytes := h.Bytes()
	*d = append(*d, bytes[:]...)
}

func (d *digest) sum() lang.Hash { return xxh3.Hash128(*d) }
