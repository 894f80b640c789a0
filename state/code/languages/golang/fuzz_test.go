package golang

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/state/code/lang"
)

// FuzzExtract checks that any bytes give facts that point into them and survive
// their encoding.
func FuzzExtract(f *testing.F) {
	cases, _ := filepath.Glob("../../../../testdata/lang/go/*.txtar")
	for _, name := range cases {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range txtar.Parse(data).Files {
			f.Add(file.Data)
			f.Add(file.Data[:len(file.Data)*2/3])
		}
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		facts, err := extract(src)
		if err != nil {
			t.Skip(err)
		}
		for _, def := range facts.Defs {
			if def.Start > def.At || def.At >= def.End || int(def.End) > len(src) {
				t.Fatalf("%+v is not within %d bytes", def, len(src))
			}
		}
		decoded := lang.DecodeFacts(facts.Encode())
		if len(facts.Defs) > 0 && !reflect.DeepEqual(decoded.Defs, facts.Defs) {
			t.Fatalf("decoded %+v, want %+v", decoded.Defs, facts.Defs)
		}
		for _, spec := range decodeHeader(decoded.Private).imports {
			if int(spec.at) >= len(src) {
				t.Fatalf("%+v is not within %d bytes", spec, len(src))
			}
		}
	})
}

func TestBodiesAndCommentsAreNotInTheSkeleton(t *testing.T) {
	digest := func(src string) lang.Hash {
		facts, err := extract([]byte("package p\n" + src))
		if err != nil {
			t.Fatal(err)
		}
		return decodeHeader(facts.Private).skeleton.digest
	}
	const original = "type T struct {\n\tA int\n}\nvar V = []T{{1}}\nvar W T = F()\nfunc F() T { return T{} }"
	same := "import \"os\"\n// T is.\ntype T struct {\n\t// A is.\n\tA int // so\n}\n\nvar V = []T{{2}, {3}}\nvar W T = G()\nfunc F() T { os.Exit(1) }\nfunc init() {}"
	if digest(same) != digest(original) {
		t.Error("an edit that changes no type changed the skeleton")
	}
	if digest(original+"\nfunc G() {}") == digest(original) {
		t.Error("a new function left the skeleton as it was")
	}
}
