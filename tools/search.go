package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/search"
)

func searchTool() Tool {
	return Tool{
		Name: "search",
		Description: "Find a name's definitions and other lines, or lines by text or regex, or rank definitions for words or an error. " +
			"Rows are `path:line Name: code`; one without a path is in the file above.",
		Example:  "roost search 'func .*Close' --mode regex --path '!*_test.go' --context 2",
		Everyday: true,
		CodeOnly: true,
		handler:  handle(runSearch, hitsText),
	}
}

type searchArguments struct {
	Query string      `json:"query" long:"true" arg:"required" doc:"A name, prose, literal text or an RE2 regex, which may cross lines."`
	Also  names       `json:"also" doc:"More queries, each with its own rows."`
	Mode  search.Mode `json:"mode" enum:"auto,symbol,text,regex" doc:"text and regex are case-sensitive, unless a regex starts with (?i)."`
	Path  names       `json:"path" doc:"Only these files, folders or globs; !glob excludes."`
	sites
	page
	inWorkspace
}

// mostAlso bounds the further queries of one call.
const mostAlso = 20

func runSearch(ctx context.Context, req request, args searchArguments) (protocol.Hits, error) {
	view, err := req.view(args.Workspace)
	if err = cmp.Or(err, args.check()); err != nil {
		return protocol.Hits{}, err
	}
	if len(args.Also) > mostAlso {
		return protocol.Hits{}, protocol.Refuse(protocol.TooLarge, "also has %d queries, and the limit is %d", len(args.Also), mostAlso)
	}
	// Several queries share the budget, but each keeps enough for a useful page.
	bytes := args.budget(args.page) / min(1+len(args.Also), 4)
	hits, err := searchFor(ctx, req, view, args, bytes)
	for _, query := range args.Also {
		if err != nil {
			break
		}
		args.Query = query
		var more protocol.Hits
		more, err = searchFor(ctx, req, view, args, bytes)
		more.Query = query
		hits.Also = append(hits.Also, more)
	}
	return hits, err
}

// searchFor answers one query, with about some bytes of rows.
func searchFor(ctx context.Context, req request, view *graph.View, args searchArguments, bytes int) (protocol.Hits, error) {
	q := search.Query{
		Text: args.Query, Mode: cmp.Or(args.Mode, search.Auto), Paths: args.Path, Tests: args.Tests, Context: args.Context,
		Offset: min(args.Offset, 1<<40), Limit: args.size(0), History: req.history(view),
	}
	hits, early, err := search.Early(ctx, view, q)
	if err == nil && !early {
		err = req.buffers().Query(ctx, view, func(s *graph.Snapshot) (err error) {
			if hits, err = search.Run(ctx, s, q); err == nil && hits.Total == 0 {
				hits.Suggestions = search.Suggest(ctx, s, q)
			} else if err == nil && hits.Inexact && !strings.ContainsAny(q.Text, " /") {
				hits.Near = search.Near(s, q.Text)
			}
			return err
		})
	}
	fitHits(&hits, bytes)
	if hits.Lines != nil {
		fitHits(hits.Lines, bytes/2)
	}
	return hits, err
}

// history returns the way to a view's commits, which are read only once a search wants them.
func (r request) history(view *graph.View) func(context.Context, *rank.Tokenizer) *history.Log {
	return func(ctx context.Context, t *rank.Tokenizer) *history.Log { return r.Code.History.Log(ctx, view, t) }
}

func fitHits(hits *protocol.Hits, bytes int) {
	kept := within(bytes, hits.Hits, hitSizes())
	hits.Hits, hits.LeftOut = kept, leftOut(hits.Hits[len(kept):], hits.LeftOut)
}

func hitsText(hits protocol.Hits) string {
	var b strings.Builder
	if hits.Inexact {
		b.WriteString("nothing has that name or text; these have some of its words:\n")
	}
	writeRows(&b, hitRows(hits.Hits), "")
	if hits.Total == 0 {
		b.WriteString("no matches\n")
	}
	writeSuggestions(&b, hits.Suggestions)
	if len(hits.Hits) == 0 {
		writeRest(&b, hits.Offset, 0, hits.Total)
	} else {
		writeLater(&b, hits, fmt.Sprintf("pass offset=%d, or a higher limit", hits.Offset+len(hits.Hits)))
	}
	if hits.Lines != nil {
		fmt.Fprintf(&b, "other lines with the name: %d\n", hits.Lines.Total)
		writeRows(&b, hitRows(hits.Lines.Hits), "")
		writeLater(&b, *hits.Lines, "mode=text lists all")
		hits.Skipped = hits.Lines.Skipped
	}
	if hits.LinesUnsearched {
		b.WriteString("these are definitions only; mode=text finds every line with the name\n")
	}
	if hits.Skipped > 0 {
		fmt.Fprintf(&b, "not searched: %s, too large or unreadable; status lists them\n", count(hits.Skipped, "file"))
	}
	if hits.Unread > 0 {
		fmt.Fprintf(&b, "still indexing, with %s to read: ask again for all matches\n", count(hits.Unread, "file"))
	}
	for _, more := range hits.Also {
		writeHitsFor(&b, more.Query, more)
	}
	return b.String()
}

// writeHitsFor writes the hits of one of a call's several queries.
func writeHitsFor(b *strings.Builder, query string, hits protocol.Hits) {
	b.WriteString("for " + oneLine(graph.Clip([]byte(query), excerpt.Width)) + ":\n" + hitsText(hits))
}

// writeLater counts the rows after a page, names their files, and says how to get them.
func writeLater(b *strings.Builder, hits protocol.Hits, how string) {
	rest := hits.Total - hits.Offset - len(hits.Hits)
	generated := min(hits.Generated, rest)
	split := slices.IndexFunc(hits.LeftOut, func(f protocol.FileCount) bool { return f.Generated })
	if generated == rest {
		split = 0
	} else if split < 0 {
		split = len(hits.LeftOut)
	}
	if rest > generated {
		fmt.Fprintf(b, "%d more; %s\n", rest-generated, how)
		writeLeftOut(b, hits.LeftOut[:split], rest-generated)
	}
	if generated > 0 {
		const named = 3
		fmt.Fprintf(b, "%d more in lock, minified or generated files; a higher limit, or their path, shows them\n", generated)
		writeLeftOut(b, first(hits.LeftOut[split:], named), generated)
	}
}

func writeSuggestions(b *strings.Builder, tips protocol.Suggestions) {
	if tips.Elsewhere > 0 {
		fmt.Fprintf(b, "%d in the files that path or tests left out\n", tips.Elsewhere)
	}
	if tips.OtherCase > 0 {
		fmt.Fprintf(b, "%s in another case; use mode=regex, and start with (?i)\n", count(tips.OtherCase, "line"))
	}
	if tips.Near != nil {
		b.WriteString("near names: " + oneLine(strings.Join(tips.Near, ", ")) + "\n")
	}
	if len(tips.Words) > 0 {
		b.WriteString("the project's words: " + strings.Join(tips.Words, ", ") + "\n")
	}
}
