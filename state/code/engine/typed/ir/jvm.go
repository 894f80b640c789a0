package ir

import (
	"unicode"
	"unicode/utf8"
)

// JVMName and a name is the key under which only Java finds a Kotlin declaration. At
// the root of a file it names the class that holds the file's top-level declarations.
const JVMName = "@"

// Renamed marks a Kotlin function that Java knows only by its [JVMName].
const Renamed = Closed

// Rename lets Java find a declaration of the current scope by another name.
func (w *Writer) Rename(decl ID, name string) {
	if f := w.top(); f.node == f.scope {
		w.enter(f, JVMName+name, decl, true)
		w.aliasOf(name, decl)
	}
}

// GeneratedFrom says that a declaration without a name of its own stands for one in the
// source, as an accessor that Lombok writes does for its field. Its uses are then the other's.
func (w *Writer) GeneratedFrom(decl, source ID) {
	if children := w.Node(source).Kids; len(children) > DeclDefinition {
		w.set(decl, DeclDefinition, children[DeclDefinition])
		w.aliasOf(w.Node(decl).Text, source)
	}
}

func (w *Writer) aliasOf(name string, decl ID) {
	if original := Last(w.Node(decl).Text); name != original {
		w.Mention(original)
		w.Alias(name, original)
	}
}

// Assigned says that the last site, if it loads a node, is the target of an assignment.
// That may also read it, as "+=" does.
func (w *Writer) Assigned(node ID, reads bool) {
	last := len(w.Sites) - 1
	if last < 0 || w.Sites[last].Node != node || w.Sites[last].Access != Load {
		return
	}
	if reads {
		w.Sites, last = append(w.Sites, w.Sites[last]), last+1
	}
	w.Sites[last].Access = Store
}

// Capitalise returns a name with its first letter in upper case.
func Capitalise(name string) string {
	if name == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}
