package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/unused"
)

func unusedTool() Tool {
	return Tool{
		Name:        "unused",
		Description: "List the definitions that nothing reaches from programs, routes, tests or a library's public API. A name with any unresolved mention is used.",
		Example:     "roost unused",
		CodeOnly:    true,
		handler:     handle(runUnused, unusedText),
	}
}

type unusedArguments struct {
	Path   string        `json:"path" arg:"positional" doc:"A folder or a file to list, of the whole checkout's answer."`
	Public unused.Public `json:"public" enum:"keep,list" doc:"Public names that the checkout does not use. By default a library's are kept, and an application's listed."`
	page
	inWorkspace
}

func runUnused(ctx context.Context, req request, args unusedArguments) (result protocol.Unused, err error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	err = view.Query(ctx, func(s *graph.Snapshot) error {
		scope, err := s.Relative(cmp.Or(args.Path, "."))
		if err != nil {
			return err
		}
		if scope != "." && s.File(scope) == nil && !s.HasFolder(scope) {
			return protocol.Refuse(protocol.NotFound, "the checkout has no file or folder %.200q", args.Path)
		}
		public := args.Public
		if users, err := req.Code.Users(ctx, s, req.Code.Others(view)); err != nil {
			return err
		} else if users != nil {
			public = cmp.Or(public, unused.KeepPublic)
		}
		report, err := unused.Find(ctx, s, public)
		if err == nil {
			result, err = describeUnused(s, report, scope, args.page)
		}
		return err
	})
	return result, err
}

func describeUnused(s *graph.Snapshot, report unused.Report, scope string, p page) (protocol.Unused, error) {
	inScope := func(f *graph.File) bool { return scope == "." || strings.HasPrefix(f.Path+"/", scope+"/") }
	outside := func(d unused.Definition) bool { return !inScope(d.File) }
	all := len(report.Unused)
	found := slices.DeleteFunc(report.Unused, outside)
	result := protocol.Unused{
		Symbols: []protocol.UnusedSymbol{}, Total: len(found), Offset: p.Offset, Elsewhere: all - len(found),
		Kept: len(slices.DeleteFunc(report.Kept, outside)), Unjudged: map[string]int{},
	}
	for _, f := range report.Unjudged {
		if inScope(f) {
			result.Unjudged[cmp.Or(path.Ext(f.Path), "script")]++
		}
	}
	for _, d := range window(p, found, maxLimit) {
		text, err := s.Text(d.File)
		if err != nil {
			return result, err
		}
		result.Symbols = append(result.Symbols, protocol.UnusedSymbol{
			ID: d.ID(), Kind: d.Def.Kind.String(), Line: int(d.Def.Line), StartLine: d.Line(text, int(d.Def.Start)), EndLine: d.EndLine(text), Public: d.Public,
		})
	}
	return result, nil
}

func unusedText(u protocol.Unused) string {
	var b strings.Builder
	fmt.Fprintf(&b, "unused: %d\n", u.Total)
	last, public := "", false
	for _, symbol := range u.Symbols {
		file, name, _ := strings.Cut(symbol.ID, "#")
		if file != last {
			b.WriteString(oneLine(file))
		}
		fmt.Fprintf(&b, ":%d-%d %s %s", symbol.StartLine, symbol.EndLine, symbol.Kind, oneLine(name))
		if last, public = file, public || symbol.Public; symbol.Public {
			b.WriteString("  [public]")
		}
		b.WriteByte('\n')
	}
	writeRest(&b, u.Offset, len(u.Symbols), u.Total)
	if u.Total > 0 {
		b.WriteString("they may use each other, so delete them together, with the imports that only they needed\n")
	}
	if u.Total > 0 && u.Elsewhere > 0 {
		fmt.Fprintf(&b, "%d more are outside that path, and may use these\n", u.Elsewhere)
	}
	if public {
		b.WriteString("if other projects use what is public here, pass public=keep\n")
	}
	if u.Kept > 0 {
		fmt.Fprintf(&b, "%d more are kept as a library's public API; public=list lists them\n", u.Kept)
	}
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(u.Unjudged)) {
		kinds = append(kinds, count(u.Unjudged[kind], kind+" file"))
	}
	if kinds != nil {
		fmt.Fprintf(&b, "not judged: %s\n", oneLine(strings.Join(kinds, ", ")))
	}
	return b.String()
}
