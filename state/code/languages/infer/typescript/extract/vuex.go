package extract

import (
	"strings"

	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// Vuex names the parts of an application's one store by strings, such as "cart/checkOut". The
// store's options are registered as a component is, under a name that no tag can have.
const vuexStore = "$store"

// registerStore reads createStore({…}) and new Vuex.Store({…}), given their arguments' values.
func (w *walker) registerStore(callee, arguments node, values []id) {
	if text := w.lastName(callee); text != "createStore" && text != "Store" || first(arguments).Kind() != object {
		return
	}
	for item := range first(arguments).Children() {
		key := item
		if item.Kind() != identifier {
			key = item.Child(nameField)
		}
		if text := w.nameOf(key).text; text == "modules" || text == "actions" || text == "mutations" {
			w.globals.add(ir.RegisteredName(vuexStore), values[0])
		}
	}
}

// vuexSection returns the section of a module's options that one of Vuex's functions looks in.
func vuexSection(function string) string {
	switch function {
	case "mapActions", "dispatch":
		return "actions"
	case "mapMutations", "commit":
		return "mutations"
	case "mapGetters":
		return "getters"
	case "mapState":
		return "state"
	}
	return ""
}

// storeMember returns the name that a string ends with, and a node for the section that has it.
func (w *walker) storeMember(section, namespace string, path name) (name, id) {
	last := strings.LastIndexByte(path.text, '/') + 1
	own, owner := name{path.text[last:], path.at + uint32(last)}, w.share(ir.Registered, vuexStore, 0)
	for module := range strings.FieldsFuncSeq(namespace+"/"+path.text[:last], func(r rune) bool { return r == '/' }) {
		owner = w.share(ir.Attribute, module, w.share(ir.Attribute, "modules", owner))
	}
	if owner = w.share(ir.Attribute, section, owner); section == "state" { // which may be a function
		owner = w.Union(owner, w.Add(ir.Call, owner, 0, 0))
	}
	return own, owner
}

// storeCall reads a call of one of Vuex's functions. For a helper such as
// mapActions("cart", ["checkOut"]) it returns the object of members that the helper makes.
func (w *walker) storeCall(callee, arguments node) id {
	function := w.lastName(callee)
	section := vuexSection(function)
	if section == "" {
		return 0
	}
	var path name
	if first(arguments).Kind() == stringLiteral {
		path = w.nameOf(first(arguments))
	} else if arguments.Nth(1) != nil { // Pinia's helpers take a store
		return 0
	}
	if strings.HasPrefix(function, "map") {
		return w.mappedMembers(section, path.text, last(arguments))
	}
	switch receiver := w.lastName(callee.Child(objectField)); {
	case path.text == "":
	case receiver == "store" || receiver == "$store" || strings.Contains(path.text, "/") && arguments.Nth(2) != nil: // { root: true }
		own, owner := w.storeMember(section, "", path)
		w.attribute(owner, own, ir.Invoke)
	case callee.Kind() == identifier || receiver == "context": // within an action, whose module is likely its file
		module := w.Union(w.share(ir.From, ir.Default, w.share(ir.Module, "", 0)), w.ownModule())
		w.attribute(w.Add(ir.Guess, w.share(ir.Attribute, section, module)), path, ir.Invoke)
	}
	return 0
}

// mappedMembers returns an object with the members in ["name"] or in { local: "name" }.
func (w *walker) mappedMembers(section, namespace string, names node) id {
	s := w.newShape(ir.Object, 0)
	for item := range names.Children() {
		local, path := w.nameOf(item), item
		if item.Kind() == pair {
			local, path = w.nameOf(item.Child(nameField)), item.Child(valueField)
		}
		if path.Kind() == stringLiteral {
			own, owner := w.storeMember(section, namespace, w.nameOf(path))
			s.members.add(local.text, w.attribute(owner, own, ir.Name))
		}
	}
	return s.node
}
