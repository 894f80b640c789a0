package treesitter

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

// resident returns the bytes that the process has in memory, once Go has given back its own.
func resident(t *testing.T) int {
	debug.FreeOSMemory()
	statm, err := os.ReadFile("/proc/self/statm")
	var virtual, pages int
	if _, scanErr := fmt.Sscan(string(statm), &virtual, &pages); err != nil || scanErr != nil {
		t.Fatal(err, scanErr)
	}
	return pages * os.Getpagesize()
}

func TestALargeParseGivesItsMemoryBack(t *testing.T) {
	g, src := testGrammar(), []byte("x = ["+strings.Repeat("1,", 300<<10)+"]\n")
	before := resident(t)
	if _, err := g.Parse(src); err != nil {
		t.Fatal(err)
	}
	if grown := resident(t) - before; grown > 24<<20 {
		t.Errorf("the process keeps %d MB", grown>>20)
	}
}
