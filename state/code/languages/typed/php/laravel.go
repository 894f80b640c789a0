package php

import (
	"cmp"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The methods of Eloquent that define a relation to one record, and to many.
const (
	toOne  = " belongsTo hasOne hasOneThrough morphOne morphTo "
	toMany = " belongsToMany hasMany hasManyThrough morphMany morphToMany morphedByMany "
)

// The prefixes of the keys under which a model has a scope, a relation, and the model that a relation queries.
const (
	scopeKey    = "scope:"
	relationKey = "relation:"
	relatedKey  = "related:"
)

// scopeName returns the name by which a query calls a method, or "" if that is no scope.
func (l *lowerer) scopeName(method node) string {
	name := l.Text(method.Child(nameField))
	if rest, ok := strings.CutPrefix(name, "scope"); ok && rest != "" && rest[0]-'A' < 26 {
		return inflect.Camel(rest)
	}
	if strings.HasPrefix(l.Text(method.Nth(0)), "#[Scope]") {
		return name
	}
	return ""
}

// scopeQuery records that the first parameter of a scope is a query of its own model.
func (l *lowerer) scopeQuery(n node) {
	if name := l.Text(n.Child(parametersField).Nth(0).Child(nameField)); n.Kind() == method && name != "" && l.scopeName(n) != "" {
		l.variables[name] = l.Add(ir.First, l.variables[name])
		l.models[l.variables[name]] = l.Self()
	}
}

// magicMembers declares what Eloquent makes of a model's method: a scope, or a property that calls it.
func (l *lowerer) magicMembers(n node, function id) {
	if n.Kind() != method || l.class.parent == 0 && !l.class.isTrait {
		return
	}
	property := func(name string, value id) {
		l.GeneratedFrom(l.Variable(ir.Decl{Key: name, Flags: ir.Computed}, l.Guess(value)), function)
	}
	attribute := func(name string, value id) {
		if property(inflect.Snake(name), value); inflect.Snake(name) != inflect.Camel(name) {
			property(inflect.Camel(name), value)
		}
	}
	name := l.Text(n.Child(nameField))
	if scope := l.scopeName(n); scope != "" {
		l.Import(scopeKey+scope, function, ir.Word{})
		l.Alias(scope, name)
	} else if rest, ok := strings.CutSuffix(name, "Attribute"); ok && len(rest) > len("get") && strings.HasPrefix(rest, "get") {
		attribute(rest[len("get"):], l.Node(function).Kids[ir.DeclValue])
	} else if strings.HasSuffix(`\`+l.Text(n.Child(returnField)), `\Attribute`) {
		attribute(name, 0)
	} else if kind, model := l.relation(n.Child(bodyField)); kind != "" {
		l.Variable(ir.Decl{Key: relatedKey + name}, model)
		property(relationKey+name, 0)
		if compact.Listed(toMany, kind) {
			model = l.Apply(l.Primitive("array"), model)
		}
		property(name, model)
	}
}

// relation returns the method that starts the relation which a body returns, and the related model.
func (l *lowerer) relation(body node) (kind string, model id) {
	for call := body.Find(returnStatement).Nth(0); call.Kind() == memberCall; call = call.Child(objectField) {
		if name := l.Text(call.Child(nameField)); l.Text(call.Child(objectField)) == "$this" && (compact.Listed(toOne, name) || compact.Listed(toMany, name)) {
			return name, l.classIn(call.Find(arguments).Nth(0).Nth(0))
		}
	}
	return "", 0
}

// query follows a chain of calls that may query a model, and links those that are its scopes.
// It returns the result of the call n, which is a record if the call fetches one.
func (l *lowerer) query(n node, receiver id, word ir.Word, result id) id {
	model, chained := l.models[receiver]
	l.namedMethods(word.Text, cmp.Or(model, receiver), n.Find(arguments).Nth(0).Nth(0))
	switch {
	case receiver == 0 || result == 0:
		return result
	case !chained && n.Kind() != scopedCall:
		if word.Text == "newQuery" {
			l.models[result] = receiver
		} else if word.Text == "make" && strings.HasSuffix(strings.TrimSuffix(l.Text(n.Child(objectField)), "()"), "app") {
			return l.resolved("app", n.Find(arguments), result)
		} else if n.Find(arguments).Nth(0) == nil {
			l.models[result] = l.Select(receiver, relatedKey+word.Text)
		}
		return result
	case !chained:
		model = receiver
	}
	model = l.Guess(model)
	l.Site(word, l.Call(l.Select(model, scopeKey+word.Text), nil, nil), ir.Implies)
	switch {
	case compact.Listed(" create find findOrFail findOrNew first firstOrCreate firstOrFail firstOrNew firstWhere forceCreate sole updateOrCreate ", word.Text):
		return l.Add(ir.First, result, model)
	case chained && word.Text == "get" && n.Find(arguments).Nth(0) == nil:
		return l.Add(ir.First, result, l.Apply(l.Primitive("array"), model))
	}
	l.models[result] = l.Node(model).Kids[0]
	return result
}

// namedMethods links the strings by which a call names relations of a model, or a method of a mock.
func (l *lowerer) namedMethods(called string, receiver id, names node) {
	const relations = " doesntHave load loadCount loadMissing orWhereHas whereDoesntHave whereHas whereRelation withCount withExists withWhereHas "
	switch word := l.stringWord(names); {
	case !compact.Listed(relations, called) && !compact.Listed(" has with shouldReceive shouldNotReceive ", called):
	case names.Kind() == array:
		for element := range names.Children() {
			l.namedMethods(called, receiver, element.Nth(0))
		}
	case word.Text == "":
	case strings.HasPrefix(called, "should"):
		l.Reference(0, word, word.Text)
	default:
		word.Text = word.Text[:strings.IndexAny(word.Text+".", ".:")]
		if receiver == 0 && compact.Listed(relations, called) {
			l.Reference(0, word, word.Text)
		} else if receiver != 0 {
			// Many classes have a method "with" or "has", so the name must be a relation's.
			l.Site(word, l.Select(l.Guess(receiver), relationKey+word.Text), ir.Implies)
		}
	}
}

// resolved returns the result of a function's call, which is an instance of the class that Laravel's container is asked for.
func (l *lowerer) resolved(function string, args node, result id) id {
	if class := args.Nth(0).Nth(0); (function == "app" || function == "resolve") && class.Kind() == classConstant {
		return l.Add(ir.First, result, l.Guess(l.classIn(class)))
	}
	return result
}
