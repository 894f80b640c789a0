package golang

import (
	"encoding/binary"
	"fmt"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// A fingerprint stands for a method's name and signature once its package's types
// are gone from memory. It is a tree in prefix order: each node is four bytes of hash
// and the number of its children. Several in a row make a method set.
type fingerprint string

const (
	nodeSize = 5
	// wildcard in place of the number of children marks a type parameter.
	wildcard = 255
	anyType  = fingerprint("\x00\x00\x00\x00\xff")
	// A signature is followed no further than maxFingerprint bytes.
	maxFingerprint = 2 << 10
)

func fingerprintOf(method *types.Func) fingerprint {
	var p fingerprintWriter
	p.node(method.Id(), method.Type())
	return fingerprint(p)
}

// termsOf returns a type's [typeSummary.terms].
func termsOf(t types.Type) (terms []fingerprint) {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok {
		var own, underlying fingerprintWriter
		own.typ(t)
		if _, isStruct := t.Underlying().(*types.Struct); !isStruct { // which is long, and in no real constraint
			underlying.node("~", t.Underlying())
		}
		return []fingerprint{fingerprint(own), fingerprint(underlying)}
	}
	if iface.IsMethodSet() {
		return nil
	}
	for embedded := range iface.EmbeddedTypes() {
		union, isUnion := embedded.(*types.Union)
		if !isUnion && types.IsInterface(embedded) {
			terms = append(terms, termsOf(embedded)...)
			continue
		} else if !isUnion {
			union = types.NewUnion([]*types.Term{types.NewTerm(false, embedded)})
		}
		var p fingerprintWriter
		for term := range union.Terms() {
			switch {
			case types.IsInterface(term.Type()): // a union within the union, or else anything
				p = append(p, append(termsOf(term.Type()), anyType)[0]...)
			case term.Tilde():
				p.node("~", term.Type())
			default:
				p.typ(term.Type())
			}
		}
		terms = append(terms, fingerprint(p))
	}
	return terms
}

// uncertain reports whether it has a type that the checker could not find. All of
// those look alike.
func (f fingerprint) uncertain() bool {
	var p fingerprintWriter
	p.typ(types.Typ[types.Invalid])
	return strings.Contains(string(f), string(p))
}

type fingerprintWriter []byte

func (p *fingerprintWriter) head(label string, children byte) {
	*p = append(binary.BigEndian.AppendUint32(*p, uint32(xxh3.HashString(label))), children)
}

func (p *fingerprintWriter) node(label string, children ...types.Type) {
	children = children[:min(len(children), wildcard-1)]
	p.head(label, byte(len(children)))
	for _, child := range children {
		p.typ(child)
	}
}

func (p *fingerprintWriter) typ(t types.Type) {
	if len(*p) > maxFingerprint {
		p.head("", 0)
		return
	}
	var label string
	var children []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		p.head(strconv.Itoa(t.Index()), wildcard)
		return
	case *types.Basic:
		label = types.Typ[t.Kind()].Name() // so that byte is uint8
	case *types.Named:
		label, children = t.Obj().Name(), slices.Collect(t.TypeArgs().Types())
		if pkg := t.Obj().Pkg(); pkg != nil {
			label = pkg.Path() + "." + label
		}
	case *types.Pointer:
		label, children = "*", []types.Type{t.Elem()}
	case *types.Slice:
		label, children = "[]", []types.Type{t.Elem()}
	case *types.Array:
		label, children = fmt.Sprint("[", t.Len()), []types.Type{t.Elem()}
	case *types.Chan:
		label, children = fmt.Sprint("chan", t.Dir()), []types.Type{t.Elem()}
	case *types.Map:
		label, children = "map", []types.Type{t.Key(), t.Elem()}
	case *types.Signature:
		label = "func" + strconv.Itoa(t.Params().Len()) + strconv.FormatBool(t.Variadic())
		for _, list := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range list.Variables() {
				children = append(children, v.Type())
			}
		}
	case *types.Struct:
		label = "struct"
		for field := range t.Fields() {
			label, children = label+" "+field.Id(), append(children, field.Type())
		}
	case *types.Interface:
		label = "interface"
		for method := range t.Methods() {
			label, children = label+" "+method.Id(), append(children, method.Type())
		}
	}
	p.node(label, children...)
}

// cut splits off the first tree.
func (f fingerprint) cut() (first, rest fingerprint) {
	end := 0
	for open := 1; open > 0; open-- {
		if children := f[end+nodeSize-1]; children != wildcard {
			open += int(children)
		}
		end += nodeSize
	}
	return f[:end], f[end:]
}

// trees yields each of several in a row.
func (f fingerprint) trees() iter.Seq[fingerprint] {
	return func(yield func(fingerprint) bool) {
		for f != "" {
			var method fingerprint
			if method, f = f.cut(); !yield(method) {
				return
			}
		}
	}
}

// name identifies a method's name, with its package if it is not exported.
func (f fingerprint) name() string { return string(f[:nodeSize]) }

// bindings are what each side's type parameters have been matched with.
type bindings map[binding]fingerprint

type binding struct {
	side      int
	parameter fingerprint
}

// unify reports whether type arguments exist that make two trees equal, given those
// chosen so far. With nil bindings, each use of a parameter stands alone.
func (b bindings) unify(x, y fingerprint) bool {
	for pair := [2]fingerprint{x, y}; pair[0] != ""; {
		side := slices.IndexFunc(pair[:], func(f fingerprint) bool { return f[nodeSize-1] == wildcard })
		if side < 0 {
			if pair[0].name() != pair[1].name() {
				return false
			}
			pair[0], pair[1] = pair[0][nodeSize:], pair[1][nodeSize:]
			continue
		}
		var parameter, argument fingerprint
		parameter, pair[side] = pair[side].cut()
		argument, pair[1-side] = pair[1-side].cut()
		if bound, ok := b[binding{side, parameter}]; ok && !bindings(nil).unify(bound, argument) {
			return false
		} else if !ok && b != nil {
			b[binding{side, parameter}] = argument
		}
	}
	return true
}
