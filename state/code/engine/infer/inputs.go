package infer

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A Lookup asks where something is, for the files of a folder.
type Lookup struct {
	Folder string // "" or ending in a slash
	Name   string
	// Search says that Name is looked for by the language's rules, and is no plain
	// path from Folder.
	Search bool
	// File, if set, is a file in Folder, and the lookup asks where its export Name comes from.
	File string
}

// Origin returns the lookup of where a name that f exports is declared.
func Origin(f *lang.File, name string) Lookup {
	folder := Parent(f.Path)
	return Lookup{Folder: folder, File: f.Path[len(folder):], Name: name}
}

// A LookupResult says where something is. "Absent" is a result too, so adding a file that
// an import was waiting for changes the importer's inputs.
type LookupResult interface {
	// Fingerprint hashes all that an evaluator can learn from the result.
	Fingerprint() uint64
}

// A Record is the lookups that one evaluator has made.
type Record[A LookupResult] map[Lookup]A

// Ask returns find(q), and records it.
func (r Record[A]) Ask(q Lookup, find func(Lookup) A) A {
	result, ok := r[q]
	if !ok {
		result = find(q)
		r[q] = result
	}
	return result
}

// Inputs encodes the lookups and one checksum of their results, as [lang.Links.Inputs].
// Each folder is written as a change to the last.
func (r Record[A]) Inputs() string {
	lookups := slices.SortedFunc(maps.Keys(r), func(a, b Lookup) int {
		return cmp.Or(strings.Compare(a.Folder, b.Folder), strings.Compare(a.Name, b.Name), strings.Compare(a.File, b.File), a.flag()-b.flag())
	})
	var out lang.Encoder
	var sum uint64
	var last string
	out.Len(len(lookups))
	for _, q := range lookups {
		for !strings.HasPrefix(q.Folder, last) {
			last = Parent(last)
		}
		out.Len(len(last)<<1 | q.flag())
		out.Text(q.Folder[len(last):])
		out.Text(q.Name)
		out.Text(q.File)
		last = q.Folder
		sum += q.fingerprint(r[q].Fingerprint())
	}
	out.Uint(uint32(sum))
	out.Uint(uint32(sum >> 32))
	return out.String()
}

// StillAnswers reports whether find gives the lookups in inputs the results they had.
func StillAnswers[A LookupResult](inputs string, find func(Lookup) A) bool {
	d := lang.NewDecoder(inputs)
	var sum uint64
	var q Lookup
	for range d.Len() {
		head := d.Len()
		q = Lookup{Folder: q.Folder[:head>>1] + d.Text(), Name: d.Text(), File: d.Text(), Search: head&1 == 1}
		sum += q.fingerprint(find(q).Fingerprint())
	}
	return sum == uint64(d.Uint())|uint64(d.Uint())<<32
}

func (q Lookup) flag() int {
	if q.Search {
		return 1
	}
	return 0
}

func (q Lookup) fingerprint(result uint64) uint64 {
	var buffer [256]byte
	data := append(binary.LittleEndian.AppendUint64(buffer[:0], result), byte(q.flag()))
	data = append(append(append(data, q.Folder...), q.File...), 0)
	return xxh3.Hash(append(data, q.Name...))
}

// Parent returns the folder that holds a file or a folder.
func Parent(path string) string {
	return path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1]
}

// Shared returns the length of the folder that holds both of two paths.
func Shared(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return strings.LastIndexByte(a[:n], '/') + 1
}
