package jsonfile

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// checkShape checks that a value has the shape of a type, and drops its remarks. encoding/json
// would refuse less, and say where only in bytes.
func (s source) checkShape(v *hujson.Value, t reflect.Type, name string) error {
	if has, needs := kindOf(v), kindFor(t); has != needs && needs != "" && has != "null" {
		return s.fault(v, "%s is %s, but must be %s", name, has, needs)
	}
	switch composite := v.Value.(type) {
	case hujson.Literal:
		if kindFor(t) == "a number" && json.Unmarshal(composite, reflect.New(t).Interface()) != nil {
			return s.fault(v, "%s is out of range", name)
		}
	case *hujson.Object:
		return s.checkMembers(composite, t)
	case *hujson.Array:
		for i := range composite.Elements {
			if err := s.checkShape(&composite.Elements[i], element(t), "an item of "+name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s source) checkMembers(object *hujson.Object, t reflect.Type) error {
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return strings.IndexAny(keyOf(m), "$_/") == 0 })
	seen, known := map[string]bool{}, fields(t)
	for i := range object.Members {
		member, key := &object.Members[i], keyOf(object.Members[i])
		inner := known[key]
		switch {
		case seen[key]:
			return s.fault(&member.Name, "%s is there twice", Quote(key))
		case known == nil:
			inner = element(t)
		case inner == nil:
			return s.fault(&member.Name, "unknown field %s, where there may be %s", Quote(key), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		seen[key] = true
		if err := s.checkShape(&member.Value, inner, Quote(key)); err != nil {
			return err
		}
	}
	return nil
}

// fields returns the types of a struct's fields by key, and nil for any other type.
func fields(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	known := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			known[key] = field.Type
		}
	}
	return known
}

// element returns the type of what a map or a slice holds. Anything may hold anything.
func element(t reflect.Type) reflect.Type {
	if kindFor(t) == "" {
		return t
	}
	return t.Elem()
}

func kindOf(v *hujson.Value) string {
	switch v.Value.Kind() {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "a string"
	case '0':
		return "a number"
	case 'n':
		return "null"
	default:
		return "true or false"
	}
}

// kindFor is "" for a type that takes anything.
func kindFor(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Interface || t == reflect.TypeFor[json.RawMessage]():
		return ""
	case kind == reflect.Struct || kind == reflect.Map:
		return "an object"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Bool:
		return "true or false"
	default:
		return "a number"
	}
}
