package role

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
)

// Vars are an agent's choices, as the user wrote them. They are checked only when they
// are applied, so that bad ones spoil one agent and not the file.
type Vars = json.RawMessage

// Apply returns the role as the vars narrow it.
func (r Role) Apply(vars Vars) (Role, error) {
	var given map[string]json.RawMessage
	if len(vars) > 0 && json.Unmarshal(vars, &given) != nil {
		return Role{}, errors.New(`"vars" must be an object`)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		var err error
		switch key {
		case "model":
			r.Model = ""
			if json.Unmarshal(given[key], &r.Model) != nil || !slices.Contains(r.Definition.Models, r.Model) {
				err = fmt.Errorf("must be one of the models of %s (%s)", r.Name, list(r.Definition.Models))
			}
		case "limits.tools":
			r.Limits.Tools, err = narrow(r.Limits.Tools, given[key])
		case "limits.authority":
			r.Limits.Authority, err = narrow(r.Limits.Authority, given[key])
		default:
			err = errors.New("is unknown; there are model, limits.tools and limits.authority")
		}
		if err != nil {
			return Role{}, fmt.Errorf("the var %s %w", jsonfile.Quote(key), err)
		}
	}
	return r, nil
}

func narrow(allowed []string, value json.RawMessage) ([]string, error) {
	var chosen []string
	if json.Unmarshal(value, &chosen) != nil || chosen == nil {
		return nil, errors.New("must be a list of names")
	}
	if chosen = set(chosen); len(common(chosen, allowed)) < len(chosen) {
		return nil, fmt.Errorf("widens the limit, and may only choose from it (%s)", list(allowed))
	}
	return chosen, nil
}

// Within returns the role with no more than these limits.
func (r Role) Within(limits protocol.Limits) Role {
	r.Limits = protocol.Limits{Tools: common(r.Limits.Tools, limits.Tools), Authority: common(r.Limits.Authority, limits.Authority)}
	return r
}

// SameVars reports whether two sets of vars say the same, however they are laid out.
// A list is a set, so its order and its repeats say nothing.
func SameVars(a, b Vars) bool {
	meaning := func(vars Vars) (value any) {
		_ = json.Unmarshal(vars, &value) // absent ones stay nil
		object, ok := value.(map[string]any)
		if ok && len(object) == 0 {
			return nil
		}
		for key, chosen := range object {
			if items, ok := chosen.([]any); ok {
				members := map[string]bool{}
				for _, item := range items {
					members[fmt.Sprintf("%#v", item)] = true
				}
				object[key] = members
			}
		}
		return value
	}
	return reflect.DeepEqual(meaning(a), meaning(b))
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return !slices.Contains(b, name) })
}

func list(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
