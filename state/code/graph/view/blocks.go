package view

import "github.com/roost/roost/state/code/blocks"

// Select finds the files that may have one of some strings in any ASCII case, and those that were
// not read. It numbers them as [Snapshot.Files] does. Its spans hold only for a [File.HeldText].
func (s *Snapshot) Select(oneOf []string) blocks.Selection {
	index, _ := Derive(s, func() (*blocks.Index, error) {
		return blocks.NewIndex(len(s.files), func(i int) blocks.Place {
			if blob := s.files[i].blob; blob != nil {
				return blob.Place
			}
			return blocks.Place{}
		}), nil
	})
	return index.Select(oneOf)
}

// HeldText returns the text that was indexed, or nil if that is not in memory. What is read again from
// the disk may be newer, in a file that is only text.
func (f *File) HeldText() Text {
	if f.blob == nil {
		return nil
	}
	text, _ := f.blob.Text()
	return text
}
