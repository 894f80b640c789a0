package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/routes"
	"github.com/roost/roost/state/code/search"
)

const (
	// surroundings is how many lines are shown on each side of one outside any definition,
	// and foldReach on each side of one in a definition that is too long to show whole.
	surroundings, foldReach = 10, 20
	maxTargets              = 100
	// wholeFile is the size in bytes up to which a file comes whole. An outline is nearly always
	// followed by a second call, which costs more than these.
	wholeFile = 12_000
)

func viewTool() Tool {
	return Tool{
		Name:        "view",
		Description: "Show definitions, ranges, files or the lines around matches, also a dependency's, with their notes. Pass all that you need at once as targets. A long file gives its outline.",
		Example:     "roost view DB.Close db.go:1-20",
		Everyday:    true,
		CodeOnly:    true,
		handler:     handle(runView, viewedText),
	}
}

type viewArguments struct {
	Target  string `json:"target" arg:"positional" several:"targets" doc:"A symbol (Name, Type.Name, path#Name, path:line, GET /url), a file, path:1-20,50-60 or path:/regex/ (in a file, folder or glob)."`
	Targets names  `json:"targets" doc:"Several, in place of target."`
	page
	inWorkspace
}

func runView(ctx context.Context, req request, args viewArguments) (result protocol.Viewed, err error) {
	switch {
	case (args.Target == "") == (len(args.Targets) == 0):
		return result, protocol.Refuse(protocol.BadArgument, `view needs either "target" or "targets": a symbol, a file or path:from-to, or a list of them`)
	case len(args.Targets) > maxTargets:
		return result, protocol.Refuse(protocol.TooLarge, "there are %d targets, and the limit is %d", len(args.Targets), maxTargets)
	}
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	lookup := req.lookUpNotes(view)
	err = req.buffers().Compare(ctx, view, func(seen, saved *graph.Snapshot) (err error) {
		viewOne := func(given string) (v protocol.View, err error) {
			path, regex, target := splitRegex(strings.TrimSpace(given))
			if regex != "" {
				v.Target = given
				if v.Matches, err = showMatches(ctx, seen, path, regex, args.page); err != nil || target == "" {
					return v, err
				}
			}
			e, shown, err := show(ctx, seen, target, args.page)
			switch {
			case isNotFound(err) && routes.IsRequest(target):
				v.Excerpt, err = req.showServer(ctx, view, target, args.page, err)
			case isNotFound(err):
				v.Excerpt, err = showDependency(ctx, req.dependencies(seen, args.Workspace), target, args.page, err)
			case err == nil:
				v.Excerpt = &e
				e.Annotations, err = annotate(lookup, saved, saved.Counterparts(shown)...)
			}
			return v, err
		}
		if args.Target == "" {
			result.Views, err = viewEach(args.Targets, viewOne)
			return err
		}
		v, err := viewOne(args.Target)
		result.Excerpt, result.Matches = v.Excerpt, v.Matches
		return err
	})
	return result, err
}

// viewEach puts the refusal of one target in its own place, so that the others still come.
func viewEach(targets []string, view func(string) (protocol.View, error)) ([]protocol.View, error) {
	views, size := make([]protocol.View, len(targets)), 0
	for i, target := range targets {
		v, err := view(target)
		if err == nil && size > maxBytes {
			err = protocol.Refuse(protocol.TooLarge, "the reply has over %d bytes already; ask for this one in another call", maxBytes)
		}
		if err == nil {
			views[i], size = v, size+viewSize(v)
			continue
		}
		refusal := protocol.AsRefusal(err)
		if refusal.Code == protocol.Internal { // such as a file that is changing, for which the query is run again
			return nil, err
		}
		views[i] = protocol.View{Target: target, Code: refusal.Code, Message: refusal.Message, Candidates: refusal.Candidates}
	}
	return views, nil
}

func viewSize(v protocol.View) (bytes int) {
	if v.Excerpt != nil {
		bytes = excerpt.Size(v.Folded)
	}
	if size := hitSizes(); v.Matches != nil {
		for _, hit := range v.Matches.Hits {
			bytes += size(hit)
		}
	}
	return bytes
}

// showMatches returns the lines around the matches in a file, a folder or a glob. With it one call
// both reads and searches, as one command line can.
func showMatches(ctx context.Context, s *graph.Snapshot, path, regex string, p page) (*protocol.Hits, error) {
	const around = 3
	if whole, err := withFolders(s, path); err == nil { // a name that several files have is a glob for all
		path = whole
	}
	q := search.Query{Text: regex, Mode: search.Regex, Paths: []string{path}, Context: around, Offset: min(p.Offset, 1<<40), Limit: p.size(0)}
	hits, err := search.Run(ctx, s, q)
	if err != nil {
		return nil, err
	}
	if hits.Total == 0 {
		hits.Suggestions = search.Suggest(ctx, s, q)
	}
	fitHits(&hits, p.bytes(budget))
	return &hits, nil
}

// show returns the excerpt that a target names, and the symbols that it is of.
func show(ctx context.Context, s *graph.Snapshot, target string, p page) (result protocol.Excerpt, shown []graph.Symbol, err error) {
	v := viewer{page: p}
	path, spans := splitLines(target)
	from, to := 0, 0
	if spans != nil && s.File(target) == nil {
		from, to = spans[0].First, spans[0].Last
	}
	route, err := s.Serving(ctx, target)
	switch {
	case err != nil:
	case route != nil:
		v.Symbol, from, to = route.Handler, 0, 0
	case to > 0:
		if path, err = withFolders(s, path); err == nil {
			v.File, err = s.Open(path)
		}
	default:
		v.Symbol, err = findLoosely(s, target)
	}
	if err == nil {
		v.text, err = s.Text(v.File)
	}
	switch {
	case err != nil:
		return result, nil, err
	case route != nil && route.Inline() && route.End > 0:
		result, err = v.lines(v.Line(v.text, route.Start), v.Line(v.text, route.End-1))
		result.ID = v.ID()
	case to > 0 && len(spans) > 1:
		return v.ranges(spans)
	case to > 0:
		result, err = v.lines(from, to)
	case v.Def != nil:
		return v.definition(from), []graph.Symbol{v.Symbol}, nil
	case from > 0:
		result, err = v.lines(max(1, from-surroundings), from+surroundings)
	default:
		return v.file(), []graph.Symbol{v.Symbol}, nil
	}
	return result, v.asDefinition(result.Line, result.EndLine), err
}

// A viewer makes the excerpt of one symbol, or of some lines of its file.
type viewer struct {
	graph.Symbol
	text graph.Text
	page page
}

func (v viewer) lastLine() int { return 1 + v.text.Lines(0, max(0, len(v.text)-1)) }

// definition folds one that is long: around the line that was asked for, if there is one, and
// a type to the headers of its members. A caller that pages gets no folds.
func (v viewer) definition(asked int) protocol.Excerpt {
	block := excerpt.Of(v.Symbol, v.text)
	block.Width = excerpt.Width
	result := protocol.Excerpt{ID: v.ID(), Kind: v.Def.Kind.String(), Path: v.File.Path, Line: int(v.Def.Line), EndLine: block.Last}
	if v.page != (page{}) {
		v.addPage(&result, block, budget)
		return result
	}
	wanted := block.Outline(v.Symbol)
	if asked > 0 && asked != result.Line {
		wanted = []excerpt.Span{excerpt.Near(asked, 0), block.Header(v.Symbol)}
		for reach := range foldReach {
			wanted = append(wanted, excerpt.Near(asked, reach+1))
		}
	}
	result.Folded = block.Fold(budget, wanted...)
	result.Total, result.Offset = block.Last-block.First+1, result.SourceLine-block.First
	return result
}

// lines gives the whole of a range, since the caller has said how much it wants.
func (v viewer) lines(from, to int) (protocol.Excerpt, error) {
	if err := v.checkRange(from, to); err != nil {
		return protocol.Excerpt{}, err
	}
	result := protocol.Excerpt{ID: v.File.Path, Path: v.File.Path, Line: from, EndLine: min(to, v.lastLine())}
	v.addPage(&result, excerpt.Lines(v.text, excerpt.Span{First: from, Last: to}), maxBytes)
	return result, nil
}

// ranges gives several ranges of a file as one excerpt, with the symbols for the notes on them.
func (v viewer) ranges(spans []excerpt.Span) (protocol.Excerpt, []graph.Symbol, error) {
	var shown []graph.Symbol
	for _, span := range spans {
		if err := v.checkRange(span.First, span.Last); err != nil {
			return protocol.Excerpt{}, nil, err
		}
		shown = append(shown, v.asDefinition(span.First, min(span.Last, v.lastLine()))...)
	}
	spans = excerpt.Union(spans)
	block := excerpt.Lines(v.text, excerpt.Span{First: spans[0].First, Last: spans[len(spans)-1].Last})
	block.Width = excerpt.Width
	result := protocol.Excerpt{ID: v.File.Path, Path: v.File.Path, Line: block.First, EndLine: block.Last, Total: block.Last - block.First + 1}
	if result.Folded = block.Show(spans); excerpt.Size(result.Folded) > maxBytes {
		return protocol.Excerpt{}, nil, protocol.Refuse(protocol.TooLarge, "these ranges have over %d bytes; ask for one at a time", maxBytes)
	}
	return result, shown, nil
}

func (v viewer) checkRange(from, to int) error {
	if last := v.lastLine(); from < 1 || from > to || from > last {
		return protocol.Refuse(protocol.BadArgument, "%d-%d is not a range within %s, whose lines are 1-%d", from, to, v.File.Path, last)
	}
	return nil
}

// asDefinition returns some lines as if they were a definition, to find the notes on them.
func (v viewer) asDefinition(from, to int) []graph.Symbol {
	start, _ := v.text.LineStart(from)
	end, _ := v.text.LineStart(to + 1)
	return []graph.Symbol{{File: v.File, Def: &lang.Def{Start: uint32(start), End: uint32(end)}}}
}

// file returns the outline of a file, and its source if it is short or defines nothing.
func (v viewer) file() protocol.Excerpt {
	result := protocol.Excerpt{ID: v.File.Path, Path: v.File.Path, Line: 1, EndLine: v.lastLine()}
	if len(v.text) == 0 {
		return result
	}
	var symbols []graph.Symbol
	if v.File.Facts != nil {
		for i := range v.File.Facts.Defs {
			if def := &v.File.Facts.Defs[i]; def.Kind != lang.Field {
				symbols = append(symbols, graph.Symbol{File: v.File, Def: def})
			}
		}
	}
	if len(symbols) == 0 {
		v.addPage(&result, excerpt.Of(v.Symbol, v.text), wholeFile*3/2) // with the lines' numbers
		return result
	}
	if len(v.text) <= wholeFile && v.page.Offset == 0 && v.page.size(maxLimit) >= result.EndLine {
		v.addPage(&result, excerpt.Of(v.Symbol, v.text), maxBytes)
	}
	result.Total, result.Offset = len(symbols), v.page.Offset
	for _, s := range window(v.page, symbols, maxLimit) {
		result.Outline = append(result.Outline, protocol.Symbol{
			ID: s.ID(), Kind: s.Def.Kind.String(), Line: int(s.Def.Line), EndLine: s.EndLine(v.text), Text: v.text.Row(int(s.Def.At)),
		})
	}
	result.Outline = fit(v.page, result.Outline, func(s protocol.Symbol) int { return len(s.ID) - len(result.Path) + len(s.Text) + rowOverhead })
	return result
}

// addPage adds one page of a block, of at most some bytes unless the caller set a limit.
func (v viewer) addPage(result *protocol.Excerpt, block excerpt.Block, bytes int) {
	result.Total, result.Offset = block.Last-block.First+1, v.page.Offset
	if v.page.Offset >= result.Total {
		return
	}
	if block.Width = excerpt.Width; v.page.Limit > 0 {
		block.Width = maxBytes
	}
	from := block.First + v.page.Offset
	result.Passage = block.Passage(block.Head(excerpt.Span{First: from, Last: from - 1 + cmp.Or(v.page.size(0), result.Total)}, v.page.bytes(bytes)))
}
