package rename

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// resourceActions are those that "resources" routes to without naming them.
const resourceActions = "index show new create edit update destroy"

var recordHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w+\s*<\s*(::)?(ApplicationRecord|ActiveRecord::Base)\b`)
})

// followRails moves the file that Rails loads a constant from. It refuses a name from which Rails
// derives more than that, since nothing would show the break before the application runs.
func followRails(p *planner, member graph.Symbol) error {
	root, below, ok := strings.Cut("/"+member.File.Path, "/app/")
	if !ok {
		return nil
	}
	layer, name, _ := strings.Cut(strings.TrimSuffix(below, ".rb"), "/")
	views := (root + "/app/views/" + strings.TrimSuffix(name, "_controller"))[1:]
	renders := layer == "controllers" || layer == "mailers"
	code := p.byPath[member.File.Path].text[member.Def.At:member.Def.End]
	var derived string
	switch {
	case member.Def.Kind == lang.Method:
		if layer == "controllers" && lists(resourceActions, p.old) {
			derived = "its route"
		} else if renders && p.hasFileStarting(views+"/"+p.old+".") {
			derived = "its template"
		}
	case isData(member.Def) || member.Def.Kind.Callable():
	case slices.ContainsFunc(strings.Split(path.Dir(name), "/"), p.loadsFrom):
		derived = "a folder"
	case !p.loadsFrom(path.Base(name)):
	case p.hasFileStarting(strings.TrimSuffix(member.File.Path, ".rb") + "/"):
		derived = "a folder"
	case renders && (p.hasFileStarting(views+"/") || strings.HasSuffix(name, "_controller")):
		derived = "its routes or templates"
	case layer == "helpers" && strings.HasSuffix(p.old, "Helper") && !strings.HasSuffix(p.new, "Helper"):
		return p.refuse(protocol.BadArgument, spotOf(member), "Rails gives templates only the modules whose names end in Helper")
	case recordHeader().Match(code) && !bytes.Contains(code, []byte("table_name")) && !bytes.Contains(code, []byte("abstract_class")):
		derived = "its table"
	default:
		return p.moveImported(member, inflect.Snake(p.new))
	}
	if derived == "" {
		return nil
	}
	return p.refuse(protocol.Conflict, spotOf(member), "Rails finds %s by this name; rename them together by hand", derived)
}

// loadsFrom reports whether Rails expects the old name in a file or a folder of some name.
func (p *planner) loadsFrom(name string) bool {
	return strings.EqualFold(inflect.Pascal(name), p.old)
}

func (p *planner) hasFileStarting(prefix string) bool {
	return slices.ContainsFunc(p.Files(), func(f *graph.File) bool { return strings.HasPrefix(f.Path, prefix) })
}
