package ruby

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func checks(grammar func() *treesitter.Grammar) typed.Checks {
	return typed.Checks{
		Malformed: func(_ string, src []byte, _ uint32) string {
			plain, _ := withoutHeredocs(src)
			if tree, err := grammar().Parse(slices.Concat([]byte("begin\n"), plain)); err == nil && !tree.Broken {
				return "end closes nothing"
			}
			return malformed.Unclosed(grammar(), plain, "end", "}", ")", "]")
		},
		Familiar: " Object Struct Comparable StandardError RuntimeError ",
		Inheritable: ` == <=> [] between? clamp class clone display dup each eql? format freeze hash inspect members message method name
			open p print puts select send system test then to_a to_h to_s `,
		CatchAll: []string{"method_missing", ir.Singleton + "method_missing", ir.Extended},
	}
}

// takes returns a method's parameters.
func (l *lowerer) takes(list node) arity.Parameters {
	var positional, keywords []string
	end := arity.KeywordsOnly
	for p := range list.Children() {
		switch text, name := l.Text(p), l.Word(p.Child(nameField)).Text; {
		case p.Kind() == comment || strings.HasPrefix(text, "&"):
		case text == "...":
			end, keywords = arity.Rest, append(keywords, arity.AnyKeyword)
		case strings.HasPrefix(text, "**"):
			keywords = append(keywords, arity.AnyKeyword)
		case strings.HasPrefix(text, "*"):
			end = arity.Rest
		case p.Kind() != defaulted: // these are filled first, wherever they stand
			positional = slices.Insert(positional, 0, "_")
		case !strings.HasPrefix(text, name+":"):
			positional = append(positional, "_"+arity.Optional)
		case p.Child(valueField) == nil:
			keywords = append(keywords, name)
		default:
			keywords = append(keywords, name+arity.Optional)
		}
	}
	if keywords == nil {
		keywords = []string{arity.Bundled}
	}
	return arity.Takes(slices.Concat(positional, []string{arity.Unnamed, end}, keywords)...)
}

// passes records the arguments of the call that has just been given a site.
func (l *lowerer) passes(word ir.Word, list node) {
	if len(l.Sites) == 0 || l.Sites[len(l.Sites)-1].At != word.At {
		return
	}
	var passed arity.Arguments
	for given := range list.Children() {
		switch text := l.Text(given); {
		case given.Kind() == comment || given.Kind() == blockArgument:
		case strings.HasPrefix(text, "*") || text == "...":
			passed.Spread = true
		case given.Kind() != pair:
			passed.Positional++
		default:
			key := strings.TrimPrefix(l.Word(given.Child(keyField)).Text, ":")
			if key == "" || strings.ContainsAny(key, `,"'.(`) || given.Child(keyField).Kind() == identifier || given.Child(keyField).Kind() == constant {
				return
			}
			passed.Keywords = append(passed.Keywords, key)
		}
	}
	l.Passes(word.At, l.Sites[len(l.Sites)-1].Node, passed)
}
