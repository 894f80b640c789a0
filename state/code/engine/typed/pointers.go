package typed

import (
	"strings"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

func (v value) isPointer() bool { return v.nameOnly() && strings.HasSuffix(v.name, ir.Pointer) }

// pointee returns what a value leads to in one of the ways that an [ir.Pointee] has.
func (e *evaluator) pointee(v value, way string) value {
	for range maxUnwraps {
		if v.isPointer() {
			if name := strings.TrimSuffix(v.name, ir.Pointer); name != "" {
				return value{kind: instance, name: name}
			}
			return v.arg(0).guessedIf(v.likely)
		}
		inner, ok := e.unwrap(v, way)
		inner.constant = inner.constant || v.constant && way != ir.Followed && way != ir.Dereferenced
		switch {
		case ok && way == ir.Ranged:
			element := e.pointee(inner, ir.Dereferenced)
			element.constant = element.constant || v.constant
			return element
		case ok && way == ir.Followed:
			v = inner
		case ok:
			return inner
		case way == ir.Followed && !v.external(), way == ir.Dereferenced && v.kind == function:
			return v // a typedef may have hidden the pointer
		default:
			return value{}
		}
	}
	return value{}
}
