package typescript

import "github.com/roost/roost/state/code/lang"

// Forms implements [lang.Renaming].
func (l *language) Forms(file string, src []byte, word string) (lang.Forms, error) {
	return l.FormsIn(l.Dialect(file), src, word)
}
