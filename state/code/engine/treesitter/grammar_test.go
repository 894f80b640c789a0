package treesitter

import (
	"fmt"
	"strings"
	"testing"
	"time"

	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

const (
	call = FirstOwn + iota
	identifier
	comma
)

const callee Field = 1

func testGrammar() *Grammar {
	return Load(python.Language(), NameTable{
		Nodes:  map[string]Kind{"call": call, "identifier": identifier, "string": Dropped},
		Tokens: map[string]Kind{",": comma},
		Fields: map[string]Field{"function": callee},
	})
}

func TestNameTable(t *testing.T) {
	const src = "é(a, f'{b}')\n"
	tree, err := testGrammar().Parse([]byte(src))
	if err != nil || tree.Broken {
		t.Fatal(tree, err)
	}
	n := tree.Root.Nth(0).Find(call)
	if name := n.Child(callee); src[name.Start():name.End()] != "é" {
		t.Errorf("the callee is %v", name)
	}
	var got []string
	for d := range n.Nth(1).Descendants() {
		got = append(got, fmt.Sprint(d.Kind(), src[d.Start():d.End()]))
	}
	if want := fmt.Sprint(identifier, "a ", comma, ","); strings.Join(got, " ") != want {
		t.Errorf("the arguments are %q, want %q", got, want)
	}
	if absent := n.Nth(7).Child(callee); absent != nil || absent.Kind() != Dropped {
		t.Errorf("a child of no node is %v", absent)
	}
}

func TestBroken(t *testing.T) {
	tree, err := testGrammar().Parse([]byte("a\nb\n$\n"))
	if err != nil || !tree.Broken || tree.BrokenAt != 4 {
		t.Errorf("broken %v at %d, error %v", tree.Broken, tree.BrokenAt, err)
	}
}

func TestTimeIsBounded(t *testing.T) {
	_, err := testGrammar().parse([]byte(strings.Repeat("f(x)\n", 200_000)), time.Millisecond)
	if err == nil || !strings.Contains(err.Error(), "more than 1ms") {
		t.Errorf("got error %v", err)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	literal := func(size int) []byte { return []byte("x = [" + strings.Repeat("1,", size/2) + "]\n") }
	if _, err := testGrammar().Parse(literal(4 << 20)); err == nil || !strings.Contains(err.Error(), "over 192 MB") {
		t.Errorf("a literal of 4 MB gives error %v", err)
	}
	if _, err := testGrammar().Parse(literal(400 << 10)); err != nil {
		t.Errorf("a literal of 400 KB gives error %v", err)
	}
}
