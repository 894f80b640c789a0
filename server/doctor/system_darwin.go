package doctor

import "context"

func (Doctor) watches(context.Context) []Finding {
	return []Finding{passed("on macOS roost compares files instead, so no limit applies")}
}

// endHolder returns the command that ends whoever has a lock on a file.
func (Doctor) endHolder(path string) string { return "kill $(" + command("lsof", "-t", path) + ")" }
