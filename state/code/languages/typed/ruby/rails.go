package ruby

import (
	"cmp"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The methods of an Active Record model that give a relation, and those that give one record.
const (
	relationMethods = "all and annotate create_with distinct eager_load except excluding extending from group having in_order_of includes " +
		"joins left_joins left_outer_joins limit lock merge none not offset only or order preload readonly references reorder " +
		"reselect reverse_order rewhere select strict_loading unscope unscoped where with without"
	recordMethods = "build create create! create_or_find_by create_or_find_by! find find_by find_by! find_or_create_by find_or_create_by! " +
		"find_or_initialize_by find_signed find_signed! find_sole_by first first! first_or_create first_or_initialize last last! second sole take take!"
)

// prelude describes what Rails' own classes give their subclasses. A relation is taken for its
// model's class, to whose methods and scopes it delegates.
func prelude() string {
	returning := func(names, value string) string {
		return "def self." + strings.ReplaceAll(names, " ", "; "+value+"; end\ndef self.") + "; " + value + "; end\n"
	}
	return "class ActiveRecord::Base\n" + returning(relationMethods, "self") + returning(recordMethods, "new") + `def reload; self; end
end
class ActionMailer::Base; def self.with; self; end; end
class ActiveJob::Base; def self.set; self; end; end
class ActiveSupport::TestCase; end
class ActionController::TestCase < ActiveSupport::TestCase; end
class ActionDispatch::IntegrationTest < ActiveSupport::TestCase; end
class ActionDispatch::SystemTestCase < ActiveSupport::TestCase; end
class ActionMailer::TestCase < ActiveSupport::TestCase; end
class ActionView::TestCase < ActiveSupport::TestCase; end
class ActiveJob::TestCase < ActiveSupport::TestCase; end
module ActionController; end
module ActionDispatch; end
module ActionMailer; end
module ActionView; end
module ActiveJob; end
module ActiveRecord; end
module ActiveSupport; end
`
}

// viewClass is self in a template. Every helper module and every helper_method adds a part to it.
const viewClass = "<view>"

// A use is what a macro does with a method that it is given by name.
type use uint8

const (
	runs     use = iota + 1 // calls it, so that a method must have the name
	reads                   // calls it if there is one: the name may be a column's
	mentions                // only names it
)

// useOfArguments returns what a macro does with the methods that its positional symbols name.
func useOfArguments(macro string) use {
	hook := strings.TrimPrefix(strings.TrimPrefix(macro, "prepend_"), "append_")
	switch {
	case strings.HasPrefix(hook, "before_"), strings.HasPrefix(hook, "after_"), strings.HasPrefix(hook, "around_"),
		compact.Listed(" validate layout setup teardown ", macro):
		return runs
	case strings.HasPrefix(macro, "validates"):
		return reads
	case strings.HasPrefix(macro, "skip_"), compact.Listed(" helper_method public private protected memoize ", macro):
		return mentions
	}
	return 0
}

// useOfOption is useOfArguments for the value of an option.
func useOfOption(macro, option string) use {
	switch option {
	case "if", "unless", "before_add", "after_add", "before_remove", "after_remove", "reject_if":
		return runs
	case "with", "to":
		if macro == "rescue_from" || macro == "delegate_missing_to" {
			return runs
		}
	case "only", "except":
		if strings.HasSuffix(macro, "_action") || strings.HasSuffix(macro, "_filter") || macro == "layout" {
			return mentions
		}
	}
	return 0
}

// namedMethods links the symbols in a call in the body of a class to the methods of its instances.
func (l *lowerer) namedMethods(macro string, args node) {
	for arg := range args.Children() {
		if arg.Kind() == pair {
			l.useSymbols(arg.Child(valueField), useOfOption(macro, l.optionName(arg)))
		} else {
			l.useSymbols(arg, useOfArguments(macro))
		}
	}
}

func (l *lowerer) useSymbols(n node, how use) {
	switch word := l.symbolWord(n); {
	case how == 0, n.Kind() == text:
	case n.Kind() == collection:
		for child := range n.Children() {
			l.useSymbols(child, how)
		}
	case how == runs:
		l.Invoke(l.receiver(), word, nil, nil)
	case how == reads:
		l.Site(word, l.Call(l.Select(l.receiver(), word.Text), nil, nil), ir.Implies)
	default:
		l.Site(word, l.Select(l.receiver(), word.Text), ir.Names)
	}
}

func (l *lowerer) optionName(option node) string {
	return cmp.Or(l.symbolWord(option.Child(keyField)).Text, l.Text(option.Child(keyField)))
}

// option returns the value that a call's arguments have under a key, or nil.
func (l *lowerer) option(args node, name string) node {
	for arg := range args.Children() {
		if arg.Kind() == pair && l.optionName(arg) == name {
			return arg.Child(valueField)
		}
	}
	return nil
}

// railsMacro is [lowerer.macro] for those of Rails and Active Support.
func (l *lowerer) railsMacro(n node, name string) bool {
	args := n.Child(argumentsField)
	l.namedMethods(name, args)
	switch first := l.symbolWord(args.Nth(0)); {
	case name == "class_methods" && l.class.isModule && n.Child(blockField) != nil:
		l.onClass(n, func() { l.lower(n.Child(blockField).Child(bodyField)) })
		return true
	case first.Text == "":
	case name == "scope" && args.Nth(1) != nil && args.Nth(1).Kind() != pair:
		l.onClass(n, func() { l.scope(n, first, args.Nth(1)) })
		return true
	case compact.Listed(" belongs_to has_one has_many has_and_belongs_to_many ", name):
		l.association(n, first, strings.HasSuffix(name, "many"))
		return true
	case name == "delegate":
		l.delegate(args)
	case name == "helper_method":
		l.helperMethods(n, args)
	case name == "private_class_method", name == "public_class_method":
		for arg := range args.Children() {
			word := l.symbolWord(arg)
			l.Site(word, l.Select(l.Static(l.Self()), word.Text), ir.Names)
		}
	}
	return false
}

// onClass lowers definitions as those of the class itself. A concern has them in its ClassMethods.
func (l *lowerer) onClass(n node, define func()) {
	outer, depth := l.context, l.Depth()
	if l.class.isModule {
		l.BeginIn(l.class.full, "")
		l.BeginType(ir.Decl{Key: "ClassMethods", Node: n, Flags: ir.Partial | ir.Abstract})
		l.Body()
	}
	l.definesStatic = !l.class.isModule
	define()
	l.EndTo(depth)
	l.context = outer
}

func (l *lowerer) scope(n node, name ir.Word, body node) {
	l.beginMethod(n, name)
	l.self, l.method = l.receiver(), name.Text
	l.Result(l.Guess(l.Static(l.Self())))
	l.lower(body)
	l.End()
}

// association defines the reader of one, which gives a record of another model or a relation of them.
func (l *lowerer) association(n node, name ir.Word, many bool) {
	args, class := n.Child(argumentsField), l.symbolWord(l.option(n.Child(argumentsField), "class_name"))
	if class.Text == "" && l.option(args, "polymorphic") == nil {
		class = name
		if source := l.symbolWord(l.option(args, "source")); source.Text != "" {
			class = source
		}
		if many {
			class.Text = inflect.Singular(class.Text)
		}
		class.Text = inflect.Pascal(class.Text)
	}
	l.beginMethod(n, name)
	var model id
	if class.Text != "" {
		model = ir.Outer
		for part := range strings.SplitSeq(class.Text, "::") {
			if class.Text = part; part == "" {
				model = l.Path("")
			} else {
				model = l.Select(model, part)
			}
		}
		if written := l.symbolWord(l.option(args, "class_name")); written.Text != "" {
			class.At += uint32(len(written.Text) - len(class.Text))
		}
		if l.Site(class, model, ir.Implies); many {
			l.Result(l.Guess(model))
		} else {
			l.Result(l.Guess(l.New(model, nil)))
		}
	}
	for arg := range args.Children() {
		outer := l.self
		if arg.Kind() == lambda { // a scope of the other model
			l.self = l.Guess(model)
		}
		l.lower(arg)
		l.self = outer
	}
	l.useSymbols(l.option(args, "through"), runs)
	l.End()
}

// delegate defines methods that call their namesakes on what another gives.
func (l *lowerer) delegate(args node) {
	to, prefix := l.option(args, "to"), l.option(args, "prefix")
	through := l.symbolWord(to)
	var target id
	switch {
	case through.Text == "":
		target = l.lower(to)
	case through.Text[0] == '@':
		target = l.Select(l.receiver(), through.Text)
	case through.Text[0]-'A' < 26:
		target = l.Select(ir.Outer, through.Text)
	default:
		target = l.send(l.receiver(), through)
	}
	start := l.symbolWord(prefix).Text
	if l.Text(prefix) == "true" {
		start = through.Text
	}
	if start != "" {
		start += "_"
	}
	for arg := range args.Children() {
		if word := l.symbolWord(arg); word.Text != "" {
			// The definition starts at the colon, since the name is a use.
			l.beginMethod(arg, ir.Word{Text: start + word.Text, At: arg.Start()})
			l.Result(l.send(target, word))
			l.End()
		}
	}
}

// helperMethods gives templates some methods of a controller.
func (l *lowerer) helperMethods(n, args node) {
	controller := l.This()
	l.inViewClass(n, func() {
		for arg := range args.Children() {
			if name := l.symbolWord(arg).Text; name != "" {
				l.Import(name, l.Select(controller, name), ir.Word{})
			}
		}
	})
}

func (l *lowerer) inViewClass(n node, add func()) {
	defer l.EndTo(l.Depth())
	l.BeginIn("", "")
	l.BeginType(ir.Decl{Key: viewClass, Node: n, Flags: ir.Partial})
	l.Body()
	add()
}

// view returns self as a template has it. Which helpers that includes is a guess.
func (l *lowerer) view() id { return l.Guess(l.Path(viewClass)) }

// enqueue links a call that queues a job to the method that does the job.
func (l *lowerer) enqueue(job id, word ir.Word) {
	if compact.Listed(" perform_later perform_now perform_async perform_in perform_at perform_inline perform_bulk ", word.Text) {
		l.Site(ir.Word{Text: "perform", At: word.At}, l.Call(l.Select(l.New(job, nil), "perform"), nil, nil), ir.Implies)
	}
}

// element returns what a method of a relation gives its block.
func (l *lowerer) element(relation id, method string) id {
	const iterators = " each find_each map flat_map filter_map select filter reject find detect any? all? none? count sum sort_by " +
		"group_by index_by min_by max_by partition each_with_index each_with_object "
	if relation == 0 || relation == ir.Outer || !compact.Listed(iterators, method) {
		return 0
	}
	return l.Guess(l.Through(relation, "first"))
}
