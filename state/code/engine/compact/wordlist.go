package compact

import "strings"

// Listed reports whether word is among the blank-separated words of list, which is
// empty or starts and ends with a blank. Such a list costs nothing at start-up.
func Listed(list, word string) bool {
	for from := 1; word != "" && from < len(list); from++ {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		if from += i; list[from-1] <= ' ' && list[from+len(word)] <= ' ' {
			return true
		}
	}
	return false
}
