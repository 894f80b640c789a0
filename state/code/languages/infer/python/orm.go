package python

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// Django and SQLAlchemy hand out instances of the checkout's models through queries. The rules
// here follow their documentation and go by names, so all that they give is a guess.

// queryType names an object that is a query. Its type argument is the rows.
const queryType = "QuerySet"

// The methods of a query, by what they return.
const (
	returnsQuery = `
all filter exclude annotate alias order_by reverse distinct none union intersection difference select_related
prefetch_related extra defer only using select_for_update iterator aiterator get_queryset
filter_by where join outerjoin options limit offset with_for_update
`
	returnsRow = `
get first last create earliest latest aget afirst alast acreate aearliest alatest
one one_or_none get_or_404 first_or_404
`
	returnsRowAndFlag = " get_or_create update_or_create aget_or_create aupdate_or_create "
)

func isDjango(name string) bool { return strings.HasPrefix(name, "django.") }

// isManager reports whether a foreign class is one of Django's managers or querysets.
func isManager(name string) bool {
	return isDjango(name) && (strings.HasSuffix(name, "Manager") || strings.HasSuffix(name, "QuerySet"))
}

func queryOf(rows set) set { return objectOf(queryType, rows.guessedIf(true)) }

// rows returns what v yields if it is a query: a plain one, or a model's own manager.
func (e *evaluator) rows(v value) (set, bool) {
	isQuery := v.kind == object && v.name == queryType || v.kind == instance && v.arguments != nil && e.extends(v.at, isManager)
	return v.argument(0), isQuery
}

// ormMember returns what a library supplies under a name, on a model, a manager or a query.
func (e *evaluator) ormMember(v value, name string) (set, bool) {
	method := func(result set) (set, bool) { return objectOf("Callable", anything(), result), true }
	if rows, ok := e.rows(v); ok {
		if compact.Listed(returnsRowAndFlag, name) {
			rows = tupleOf(rows, objectOf("bool"))
		} else if !compact.Listed(returnsRow, name) {
			if compact.Listed(returnsQuery, name) {
				return method(set{v})
			}
			return anything(), true
		}
		if name[0] == 'a' {
			rows = objectOf("Awaitable", rows)
		}
		return method(rows)
	}
	switch {
	case v.kind != class:
	case name == "as_manager" && e.extends(v.at, isManager):
		return method(set{v.as(instance)})
	case (name == "objects" || name == "_default_manager") && e.extends(v.at, isDjango):
		return queryOf(e.instances(set{v})), true
	}
	return nil, false
}

// managing returns a manager as it is seen through the model that has it.
func (e *evaluator) managing(held, model value) (set, bool) {
	switch {
	case model.kind != class:
	case held.kind == object && isManager(held.name):
		return queryOf(e.instances(set{model})), true
	case held.kind == instance && e.extends(held.at, isManager):
		return set{held.withArguments(e.instances(set{model}).guessedIf(true))}, true
	}
	return nil, false
}

// ormCall returns what the Call at n gives if it takes a model: as a relation, a shortcut, or a session's query.
func (e *evaluator) ormCall(callee value, n ref) (set, bool) {
	if n.unit == nil || n.op() != ir.Call || n.len() < 2 {
		return nil, false
	}
	models := func() set {
		return e.eval(n.kid(1)).flatMap(func(v value) set {
			if rows, ok := e.rows(v); ok {
				return rows
			}
			if v.kind != class {
				return anything()
			}
			return e.instances(set{v}).guessedIf(true)
		})
	}
	if f := n.kid(0); f.op() == ir.Attribute && f.text() == "query" && n.len() == 2 {
		rows := models()
		return queryOf(rows), len(rows) == 1 && rows[0].kind == instance
	}
	if isDjango(callee.name) {
		switch callee.name[strings.LastIndexByte(callee.name, '.')+1:] {
		case "ForeignKey", "OneToOneField", "get_object_or_404":
			return models(), true
		case "ManyToManyField", "get_list_or_404":
			return queryOf(models()), true
		}
	}
	return nil, false
}
