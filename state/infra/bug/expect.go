package bug

import (
	"strings"
	"sync"
	"testing"
)

// An expectation allows the reports that contain a text, while its test runs.
type expectation struct {
	text string
	met  bool
}

var (
	mu           sync.Mutex
	expectations = map[*expectation]bool{}
)

// Expect lets reports that contain text pass until t ends, and fails t if there was none.
// It holds for the whole process, so parallel tests should expect different texts.
func Expect(t testing.TB, text string) {
	t.Helper()
	e := &expectation{text: text}
	mu.Lock()
	defer mu.Unlock()
	expectations[e] = true
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		if delete(expectations, e); !e.met {
			t.Errorf("no bug was reported that says %q", text)
		}
	})
}

func expected(cause string) (met bool) {
	mu.Lock()
	defer mu.Unlock()
	for e := range expectations {
		if strings.Contains(cause, e.text) {
			e.met, met = true, true
		}
	}
	return met
}
