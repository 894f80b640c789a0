package cache

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/zeebo/xxh3"
)

// ThisBuild identifies the running program. Any change to its code may change what it
// computes, so values are shared only between runs of one build.
var ThisBuild = sync.OnceValue(func() string {
	path := "/proc/self/exe" // still this program after an upgrade has replaced its file
	if runtime.GOOS != "linux" {
		path, _ = os.Executable()
	}
	program, err := os.Open(path)
	if err != nil {
		return rand.Text() // an unknown build shares nothing
	}
	defer program.Close()
	return identify(program)
})

// identify hashes an executable. The linker writes the Go build ID, a hash of the whole
// program, near its start, so as a rule the first pages are enough: tens of microseconds,
// where the rest takes tens of milliseconds.
func identify(program io.Reader) string {
	const elfMark, machOMark = "\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""
	head := make([]byte, 32<<10)
	n, _ := io.ReadFull(program, head)
	hash := xxh3.New()
	_, _ = hash.Write(head[:n])
	if !bytes.Contains(head, []byte(elfMark)) && !bytes.Contains(head, []byte(machOMark)) { // linked with -buildid=
		if _, err := io.Copy(hash, program); err != nil {
			return rand.Text()
		}
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}
