package golang

import (
	"go/ast"
	"slices"
)

// maxWrappings limits the embedded generic types, one within another, that wrap their holder's
// type parameter. Each is a new instance for a search of members to visit, and in
// `type G[T any] struct{ *G[*T] }` there is no last one.
const maxWrappings = 4

// An embedding is a generic type from which another generic type gets members.
type embedding struct {
	holder, embedded string
	typ              *ast.Expr
	// wraps is 1 if an argument is more than a name, and else 0.
	wraps int
}

func embeddingsOf(spec *ast.TypeSpec) (found []embedding) {
	if spec.TypeParams == nil {
		return nil
	}
	add := func(typ *ast.Expr) {
		generic, arguments := instanceOf(*typ)
		if name, ok := generic.(*ast.Ident); ok && arguments != nil {
			e := embedding{holder: spec.Name.Name, embedded: name.Name, typ: typ}
			if slices.ContainsFunc(arguments, func(a *ast.Expr) bool { _, plain := (*a).(*ast.Ident); return !plain }) {
				e.wraps = 1
			}
			found = append(found, e)
		}
	}
	add(&spec.Type)
	if fields, ok := ast.Unparen(spec.Type).(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			if field.Names == nil {
				add(&field.Type)
			}
		}
	}
	return found
}

// limitEmbeddings makes the embedded types invalid below which there are too many wrappings.
func limitEmbeddings(all []embedding) {
	holders := map[string][]embedding{}
	for _, e := range all {
		holders[e.embedded] = append(holders[e.embedded], e)
	}
	below := map[string]int{} // by type, and at most maxWrappings
	for queue := slices.Clone(all); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if n := min(below[e.embedded]+e.wraps, maxWrappings); n > below[e.holder] {
			below[e.holder], queue = n, append(queue, holders[e.holder]...)
		}
	}
	for _, e := range all {
		if below[e.embedded]+e.wraps > maxWrappings {
			*e.typ = invalidType(*e.typ)
		}
	}
}
