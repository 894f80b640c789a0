package lang

import "strings"

// Mount is the folder in which a tree may have the files of another checkout, a library that it
// depends on. An import of one of that library's packages means those files, whichever version
// is installed.
const Mount = ".roost-library/"

// IsMounted reports whether a path is [Mount] or lies in it.
func IsMounted(path string) bool { return strings.HasPrefix(path+"/", Mount) }

// Installing is implemented by a resolver that finds dependencies as its language's own tools do.
type Installing interface {
	// Installed returns the absolute folder of the package outside the tree that an import in f
	// would mean, and its version. The folder is "" if there is none.
	Installed(f *File, importPath string) (folder, version string)
}
