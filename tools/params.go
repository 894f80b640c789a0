package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// A Param is one argument of a tool. It is read from a field of the tool's
// argument struct, whose tags are:
//
//	json   the name
//	doc    the description
//	arg    "required", or "positional" for an optional one that needs no flag
//	several  for a positional one, the list that takes the words in the shell if there are several
//	enum   the allowed values, separated by commas
//	path   "true" for a path that, in the shell, starts from the working directory
//	long   "true" for prose, to which [longestName] does not apply
//
// A field that is a pointer tells an argument that was left out from an empty one.
type Param struct {
	Name, Doc string
	// Type is the JSON Schema type: "string", "integer", "boolean" or "array". An array
	// holds strings, and Enum is then of those.
	Type       string
	Enum       []string
	Required   bool
	Positional bool
	Path       bool
	Several    string

	index []int // of its field
	long  bool
}

// longestName bounds each string that is not prose. It has room for the longest path of
// any system and a symbol in that file.
const longestName = 8 << 10

// Params returns the tool's arguments in order.
func (t Tool) Params() []Param { return slices.Clone(t.params()) }

func paramsOf(arguments reflect.Type) []Param {
	var params []Param
	for name, field := range jsonFields(arguments) {
		arg := field.Tag.Get("arg")
		params = append(params, Param{
			index: field.Index, long: field.Tag.Get("long") == "true", Name: name, Doc: field.Tag.Get("doc"), Type: schemaType(field.Type), Enum: enum(field),
			Required: arg == "required", Positional: arg != "", Path: field.Tag.Get("path") == "true", Several: field.Tag.Get("several"),
		})
	}
	return params
}

func enum(field reflect.StructField) []string {
	return strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' })
}

func schemaType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaType(t.Elem())
	case reflect.Slice:
		return "array"
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	default:
		return "string"
	}
}

// jsonFields yields the fields of a struct, and of those that it embeds, by JSON name.
func jsonFields(t reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && !yield(name, field) {
				return
			}
		}
	}
}

// decode returns a pointer to the tool's argument struct, filled and checked.
func (t Tool) decode(arguments json.RawMessage) (any, error) {
	target := reflect.New(t.arguments)
	if len(arguments) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(target.Interface()); err != nil {
			return nil, t.misfit(err)
		}
	}
	for _, param := range t.params() {
		name, value, allowed := param.Name, target.Elem().FieldByIndex(param.index), param.Enum
		switch {
		case value.IsZero() && param.Required:
			return nil, protocol.Refuse(protocol.BadArgument, "%s needs %q: %s", t.Name, name, param.Doc)
		case value.CanInt() && value.Int() < 0:
			return nil, protocol.Refuse(protocol.BadArgument, "%q must not be negative", name)
		case !param.long && longest(value) > longestName:
			return nil, protocol.Refuse(protocol.TooLarge, "%q has %d bytes, and the limit is %d", name, longest(value), longestName)
		case len(allowed) > 0 && !value.IsZero():
			if err := checkEnum(name, reflect.Indirect(value), allowed); err != nil {
				return nil, err
			}
		}
	}
	return target.Interface(), nil
}

// longest returns the length of a string, or of the longest in a list.
func longest(value reflect.Value) (n int) {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.String:
		return value.Len()
	case reflect.Slice:
		for _, item := range value.Seq2() {
			n = max(n, longest(item))
		}
	}
	return n
}

func checkEnum(name string, value reflect.Value, allowed []string) error {
	if value.Kind() == reflect.Slice {
		for _, item := range value.Seq2() {
			if err := checkEnum(name, item, allowed); err != nil {
				return err
			}
		}
	} else if !slices.Contains(allowed, value.String()) {
		return protocol.Refuse(protocol.BadArgument, "%q is %.80q, but must be one of %s", name, value.String(), strings.Join(allowed, ", "))
	}
	return nil
}

// misfit explains why arguments could not be decoded.
func (t Tool) misfit(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return protocol.Refuse(protocol.BadArgument, "the arguments of %s must be an object, not %s", t.Name, wrong.Value)
		}
		name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		return protocol.Refuse(protocol.BadArgument, "%q must be of type %s, not %.80s", name, schemaType(wrong.Type), wrong.Value)
	}
	takes := "no arguments"
	var names []string
	for _, param := range t.Params() {
		names = append(names, param.Name)
		takes = strings.Join(names, ", ")
	}
	return protocol.Refuse(protocol.BadArgument, "%.120s; %s takes %s", strings.TrimPrefix(err.Error(), "json: "), t.Name, takes)
}

// names is a list argument. Models often give one name bare, so that is taken too,
// and an empty string for an argument that they mean to leave out.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	if string(data) == `""` {
		return nil
	}
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(n))
}
