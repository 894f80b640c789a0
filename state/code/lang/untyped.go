package lang

// Untyped is implemented by the resolver of a language in which the type of a receiver may be written nowhere.
type Untyped interface {
	// GuessesByName reports whether an unresolved use of a compound name is likely one of the only method that has it.
	GuessesByName() bool
}
