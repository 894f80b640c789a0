package lower

import (
	"strconv"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// data lowers a struct, a union or an enum.
func (l *lowerer) data(n node, a attributes) {
	kind := lang.Struct
	if n.Kind() == kEnum {
		kind = lang.Type
	}
	l.BeginType(l.decl(n, a, kind))
	l.generics(n)
	for _, trait := range a.derives {
		if trait == "Clone" || trait == "Default" {
			l.Base(l.Path("std." + strings.ToLower(trait) + "." + trait))
		}
	}
	l.Body()
	if n.Kind() == kStruct {
		fields := l.fields(n.Child(fBody), "")
		l.constructor(ir.Decl{Key: ir.Constructor}, fields, l.required(n, a, fields))
	} else {
		l.each(n.Child(fBody), l.variant)
	}
	l.End()
}

func (l *lowerer) variant(n node, a attributes) {
	if n.Kind() != kVariant {
		return
	}
	d, body := l.decl(n, a, lang.Const), n.Child(fBody)
	fields := l.fields(body, d.Name.Text)
	l.expr(n.Child(fValue))
	if d.Flags |= ir.IsStatic; body.Kind() == kTupleFields {
		l.constructor(d, fields, "")
	} else {
		l.Variable(d, l.This())
	}
}

type field struct {
	name string
	typ  id
	// conditional says that some builds lack it.
	conditional bool
}

// required returns what a literal of a struct must set, or "" if its fields have no names.
// A field that the struct lacks is reported where it is named.
func (l *lowerer) required(n node, a attributes, fields []field) arity.Parameters {
	if n.Child(fBody).Kind() != kFields {
		return ""
	}
	items := []string{arity.Rest}
	isUnion := strings.Contains(l.Source[n.Start():max(n.Start(), n.Child(fName).Start())], "union")
	for _, f := range fields {
		if !f.conditional && !a.conditional && !isUnion && !l.inMacro {
			items = append(items, f.name)
		}
	}
	return arity.Takes(append(items, arity.AnyKeyword)...)
}

// fields declares those of a struct, or of one of an enum's variants.
func (l *lowerer) fields(list node, variant string) (fields []field) {
	l.each(list, func(n node, a attributes) {
		d, f := ir.Decl{}, field{name: strconv.Itoa(len(fields)), conditional: a.conditional}
		if list.Kind() == kFields {
			f.name = l.word(n.Child(fName)).Text
			if variant == "" {
				d = l.decl(n, a, lang.Field)
			}
			n = n.Child(fType)
		}
		d.Key, f.typ = variant+"."+f.name, l.typ(n)
		l.Variable(d, f.typ)
		fields = append(fields, f)
	})
	return fields
}

func (l *lowerer) constructor(d ir.Decl, fields []field, takes arity.Parameters) {
	l.BeginFunction(d)
	if takes != "" {
		l.Takes(takes)
	}
	if d.Key != ir.Constructor {
		l.InheritGenerics()
	}
	for _, f := range fields {
		l.Parameter(f.name, f.typ, 0)
	}
	l.Result(l.This())
	l.End()
}
