package store

// A Local is a store in a file of this machine.
type Local interface {
	// CacheFolder may hold what is derived from the records, and need not exist. A commit
	// that shreds removes it, so whoever adds a file must then look for such a commit.
	CacheFolder() string
}

// CacheFolder returns that of the [Local] that a store is, or observes. For any other it returns "".
func CacheFolder(s Store) string {
	if observed, ok := s.(*Observed); ok {
		s = observed.Store
	}
	if local, ok := s.(Local); ok {
		return local.CacheFolder()
	}
	return ""
}
