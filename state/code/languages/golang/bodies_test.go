package golang

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLeavingOutBodiesKeepsTheSkeleton(t *testing.T) {
	sources := map[string][]byte{"own": []byte(`package p
import "io"
type T struct /* { */ { r io.Reader }
type I interface{ M() }
var counted = [...]struct{ a int }{{1}, {2}}
var a, b = map[string]struct{}{"}": {}}, func() { omitted('}') }
func F[P interface{ ~int }](s ...P) struct{ n int } { omitted(` + "`\n}\n`" + `) }
func assembly()
`)}
	if bare := string(withoutBodies(sources["own"])); strings.Contains(bare, "omitted") {
		t.Errorf("a body is left in\n%s", bare)
	}
	paths, _ := filepath.Glob(filepath.Join(FindDependencies("").Std, "go", "*", "*.go"))
	if len(paths) == 0 {
		t.Fatal("the standard library was not found")
	}
	for _, path := range paths {
		var err error
		if sources[path], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	for name, src := range sources {
		if whole, bare := extractHeader(src), extractHeader(withoutBodies(src)); whole.skeleton.digest != bare.skeleton.digest {
			t.Errorf("%s has %q, and without bodies %q", name, whole.skeleton.decls, bare.skeleton.decls)
		}
	}
}
