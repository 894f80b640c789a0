package php

import (
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// takesCallable lists the functions of PHP and WordPress for which a string may name a function.
const takesCallable = " array_all array_any array_filter array_find array_find_key array_map array_reduce array_udiff array_uintersect " +
	"array_walk array_walk_recursive call_user_func call_user_func_array forward_static_call function_exists is_callable iterator_apply " +
	"ob_start preg_replace_callback register_shutdown_function set_error_handler set_exception_handler spl_autoload_register " +
	"uasort uksort usort add_action add_filter add_shortcode register_activation_hook register_deactivation_hook remove_action remove_filter "

// stringWord returns the content of a string that has no variables or spaces in it.
func (l *lowerer) stringWord(n node) ir.Word {
	written := l.Word(n)
	if n.Kind() != text || len(written.Text) < len(`"x"`) || strings.ContainsAny(written.Text, "$ ") {
		return ir.Word{}
	}
	return ir.Word{Text: written.Text[1 : len(written.Text)-1], At: written.At + 1}
}

// classIn returns an instance of the class that a string or Name::class spells, or 0. It records no site.
func (l *lowerer) classIn(n node) id {
	switch {
	case n.Kind() == classConstant && l.Text(n.Nth(1)) == "class" && isName(n.Nth(0)):
		class, _ := l.classNamed(l.Word(n.Nth(0)).Text)
		return class
	case l.Text(n) == "__CLASS__":
		return l.This()
	}
	return l.classInString(l.stringWord(n).Text)
}

// classInString takes a name for a full one, since neither namespaces nor imports apply to strings.
func (l *lowerer) classInString(name string) id {
	if name == "" || name == "self" || name == "static" || name == "parent" {
		class, _ := l.classNamed(name)
		return class
	}
	return l.Path(dotted(strings.ReplaceAll(name, `\\`, `\`)))
}

// callable links a word in a string to a function, if the checkout has one there.
func (l *lowerer) callable(function id, word ir.Word) {
	l.Site(word, l.Add(ir.Reference, 0, function), ir.Implies)
}

// array lowers one, which is a callable if it has an object or a class and then a method's name.
func (l *lowerer) array(n node) {
	first, second := n.Nth(0), n.Nth(1)
	method := l.stringWord(second.Nth(0))
	if method.Text == "" || n.Nth(2) != nil || first.Nth(1) != nil || second.Nth(1) != nil {
		l.Children(n)
		return
	}
	receiver := l.lower(first.Nth(0))
	if class := l.classIn(first.Nth(0)); class != 0 {
		receiver = class
	}
	if receiver != 0 {
		l.callable(l.Select(receiver, method.Text), method)
	}
}

// methodInString lowers a string, which may be "Class::method" or Laravel's "Class@method".
func (l *lowerer) methodInString(n node) {
	l.Children(n)
	word := l.stringWord(n)
	for _, separator := range [...]string{"::", "@"} {
		if class, method, ok := strings.Cut(word.Text, separator); ok && class != "" && method != "" && !strings.ContainsAny(word.Text, "./") {
			at := word.At + uint32(len(class)+len(separator))
			l.callable(l.Select(l.classInString(class), method), ir.Word{Text: method, At: at})
		}
	}
}

// namedCallbacks links the strings that a function takes for the names of others.
func (l *lowerer) namedCallbacks(function string, args node) {
	if !compact.Listed(takesCallable, function) {
		return
	}
	for arg := range args.Children() {
		isHook := arg.Start() == args.Nth(0).Start() && (strings.HasPrefix(function, "add_") || strings.HasPrefix(function, "remove_"))
		if word := l.stringWord(arg.Nth(0)); word.Text != "" && !isHook && !strings.Contains(word.Text, "::") {
			name := word.Text[strings.LastIndexByte(word.Text, '\\')+1:]
			l.callable(l.classInString(word.Text), ir.Word{Text: name, At: word.At + uint32(len(word.Text)-len(name))})
		}
	}
}
