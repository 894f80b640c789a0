package golang

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"strings"
	"testing"
)

// chain repeats a line 60 times, with NEXT for 1 to 60 and LAST for the number before.
func chain(line string) (text string) {
	for i := range 60 {
		text += strings.NewReplacer("NEXT", fmt.Sprint(i+1), "LAST", fmt.Sprint(i)).Replace(line) + "\n"
	}
	return text
}

func checkSource(ctx context.Context, code string) (*types.Info, error) {
	src := newSource("p.go", nil, nil)
	syntax, _ := parse(1, []byte("package p\n"+code), 0)
	r := &handle{selection: &selection{folder: &folder{id: "p"}, pkg: "p", sources: []*source{src}}}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, err := new(language).check(ctx, r, nil, map[*source]parsed{src: {syntax: syntax}}, nil, &findings{Info: info})
	return info, err
}

// Unlimited, none of these checks would end. In each, Close is called once where it must be found.
func TestTypesThatDoubleAreChecked(t *testing.T) {
	const base = "import \"unsafe\"\ntype T0 struct{}\nfunc (T0) Close() {}\ntype Pair[A, B any] struct{ a A; b B }\n"
	const use, nested = "\nfunc use(t T0) { t.Close() }", "\nfunc use(t T60) { _, _ = t == t, unsafe.Sizeof(t); t%s.Close() }"
	down := func(step string) string { return fmt.Sprintf(nested, strings.Repeat(step, 60)) }
	around := func(open, inner, close string) string {
		return strings.Repeat(open, 60) + inner + strings.Repeat(close, 60)
	}
	for name, code := range map[string]string{
		"fields":                chain("type TNEXT struct{ a, b TLAST }") + down(".b"),
		"arrays":                chain("type TNEXT struct{ a [1]TLAST; b [2]TLAST }") + down(".b[0]"),
		"type arguments":        chain("type TNEXT Pair[TLAST, TLAST]") + down(".a"),
		"embedded":              chain("type UNEXT struct{ TLAST }\ntype TNEXT struct{ TLAST; UNEXT }") + down(""),
		"local types":           "func use() {\n" + chain("type TNEXT struct{ a, b TLAST }") + "T60{}" + strings.Repeat(".a", 60) + ".Close() }",
		"one literal":           "type T60 " + around("struct{ a, b ", "T0", "}") + use,
		"one instance":          "type Two[A any] struct{ a, b A }\ntype T60 " + around("Two[", "T0", "]") + down(".a"),
		"type parameters":       "type G0[A any] struct{ a A }\n" + chain("type GNEXT[A any] struct{ a GLAST[Pair[A, A]] }") + "type U G60[int]" + use,
		"interfaces":            "type I0 interface{ Close() }\n" + chain("type INEXT interface{ ILAST; ILAST }") + "func use(i I60) { i.Close() }",
		"unions":                "type I0 interface{ int }\n" + chain("type INEXT interface{ ILAST | ILAST }") + use,
		"aliases":               "type A0 = int\ntype B0 = int\n" + chain("type ANEXT = func(ALAST) ALAST\ntype BNEXT = func(BLAST) BLAST") + "var a A60\nvar b B60 = a" + use,
		"aliases of maps":       "type A0 = int\n" + chain("type ANEXT = map[*ALAST]ALAST") + "var p Pair[A60, int]" + use,
		"generic aliases":       "type Two[A any] = Pair[*A, *A]\nvar p " + around("Two[", "int", "]") + use,
		"constants":             "const s0 = \"x\"\n" + chain("const sNEXT = sLAST + string(sLAST)") + "var n [len(s60)]int" + use,
		"inferred":              "func pair[A, B any](A, B) (p *Pair[A, B]) { return }\nfunc f(x0 int) {\n" + chain("xNEXT := pair(xLAST, xLAST)") + "}" + use,
		"inferred globals":      "func pair[A, B any](A, B) (p *Pair[A, B]) { return }\nvar x0 int\n" + chain("var xNEXT = pair(xLAST, xLAST)") + use,
		"inferred in symbolRef": "func two[A any](A) (p *Pair[A, A]) { return }\nvar x = " + around("two(", "1", ")") + use,
		"selected":              "type G[A any] struct{ next *G[Pair[A, A]] }\nvar x = G[int]{}" + strings.Repeat(".next", 60) + use,
		"embedded in turn":      "type G[A any] struct{ *H[A] }\ntype H[A any] struct{ *G[[]A] }\nvar x = G[int]{}.absent" + use,
		"embedded for ever":     "type G[A any] struct{ *G[*A] }\nvar x = G[int]{}.absent" + use,
	} {
		t.Run(name, func(t *testing.T) {
			info, err := checkSource(t.Context(), base+code)
			found := 0
			for name := range info.Uses {
				if name.Name == "Close" {
					found++
				}
			}
			if err != nil || found != 1 {
				t.Errorf("found %d uses of Close, with error %v", found, err)
			}
		})
	}
}

// An expiring context ends after it has been asked a number of times.
type expiring struct {
	context.Context
	left int
}

func (e *expiring) Err() error {
	if e.left--; e.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestACheckEndsWithItsContext(t *testing.T) {
	const checkpoints = 100 // among the types, which come first, and as many among the functions
	const functions = checkpoints * checkpointEvery
	info, err := checkSource(&expiring{t.Context(), checkpoints + 5}, "func f() {}\n"+strings.Repeat("func _() { f() }\n", functions))
	if !errors.Is(err, context.Canceled) || len(info.Uses) == 0 || len(info.Uses) > functions/10 {
		t.Errorf("checked %d of %d bodies, with error %v", len(info.Uses), functions, err)
	}
}
