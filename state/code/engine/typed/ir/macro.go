package ir

import (
	"cmp"
	"strconv"
	"strings"
)

// NamesFunction is what a file declares to say that a macro makes one of its arguments, counted
// from 1, the name of the function whose head it is.
func NamesFunction(macro string, argument int) string {
	return Nameless + strconv.Itoa(argument) + macro
}

// A Pasting says that a macro names such a function by its first argument, between a prefix and a suffix.
type Pasting struct{ Macro, Prefix, Suffix string }

// PastingKey starts the names under which a file declares a [Pasting]. After a [NamespaceKey]
// it asks only whether any file does.
const PastingKey = Nameless + "#"

// Pastes declares a Pasting under two keys: its prefix, or else its suffix, and its macro's [NamesFunction].
func (w *Writer) Pastes(p Pasting) {
	w.Mention(NamespaceKey + PastingKey)
	for _, key := range [...]string{cmp.Or(p.Prefix, p.Suffix), NamesFunction(p.Macro, 1)} {
		w.Variable(Decl{Key: PastingKey + key}, w.Primitive(p.Macro+" "+p.Prefix+" "+p.Suffix))
	}
}

// ParsePasting reads the text of the value that [Writer.Pastes] declares.
func ParsePasting(text string) (p Pasting) {
	p.Macro, text, _ = strings.Cut(text, " ")
	p.Prefix, p.Suffix, _ = strings.Cut(text, " ")
	return p
}
