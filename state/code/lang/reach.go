package lang

import "context"

// Exposing is implemented by the resolver of a language in which a library can call a method
// only after a value of its type was converted to an interface.
type Exposing interface {
	// Exposed returns, for each of files, which share a unit, the methods that its conversions
	// put within the reach of libraries and of reflection. Each has a site in every
	// declaration that does so.
	Exposed(ctx context.Context, files []*File) ([][]Uses, error)
}

// Exporting is implemented by the resolver of a language whose manifests say which files other
// projects may import.
type Exporting interface {
	// EntryFiles returns the files that the manifest in a folder offers or runs. The folder is ""
	// or ends with a slash. It reports false if there may be others, as behind a pattern.
	EntryFiles(folder string) (files []*File, complete bool)
}
