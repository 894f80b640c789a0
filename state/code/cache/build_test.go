package cache

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

func TestABuildIsKnownByItsFirstPages(t *testing.T) {
	program, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	id, err := exec.Command("go", "tool", "buildid", os.Args[0]).Output()
	if err != nil {
		t.Fatal(err)
	}
	reader := bytes.NewReader(program)
	if got := identify(reader); got != ThisBuild() || reader.Len() < len(program)-64<<10 {
		t.Errorf("got %s for %s, after reading %d bytes", got, ThisBuild(), len(program)-reader.Len())
	}
	id = bytes.TrimSpace(id)
	if other := bytes.Replace(program, id, bytes.ToUpper(id), 1); identify(bytes.NewReader(other)) == ThisBuild() {
		t.Error("another build ID is taken for this one")
	}
}

func TestABuildWithoutAnIDIsKnownByAllItsBytes(t *testing.T) {
	program := make([]byte, 1<<20)
	before := identify(bytes.NewReader(program))
	program[len(program)-1]++
	if identify(bytes.NewReader(program)) == before {
		t.Error("the last byte makes no difference")
	}
}
