package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/routes"
)

// mayChangeRoutes reports whether the change is to a file of routes, or to a value that one may use.
func (c *comparison) mayChangeRoutes() (bool, error) {
	for _, e := range c.edits {
		if e.was == nil {
			continue
		}
		if declares, err := c.Before.Routes().Declares(e.was); declares || err != nil {
			return declares, err
		}
	}
	for _, change := range c.Changes {
		if symbol, ok := change.Symbol(c.After); ok && symbol.Def != nil && change.Kind != protocol.Added && (symbol.Def.Kind == lang.Const || symbol.Def.Kind == lang.Var || symbol.Def.Kind == lang.Field) {
			return true, nil
		}
	}
	return false, nil
}

// strandedRequests returns those of any side, but for the ones that another side had with no route already.
func (all sides) strandedRequests(ctx context.Context) (problems []Problem, _ error) {
	found := make([][]Problem, len(all))
	for i, c := range all {
		var err error
		if found[i], err = c.strandedRequests(ctx); err != nil {
			return nil, err
		}
	}
	for _, p := range slices.Concat(found...) {
		same := func(other Problem) bool { return other.Path == p.Path && other.At == p.At }
		isNew := !slices.ContainsFunc(problems, same)
		for i, c := range all {
			if f := c.Before.File(p.Path); isNew && f != nil && f.Unread() == nil && !slices.ContainsFunc(found[i], same) {
				text, err := c.Before.Text(f)
				if err != nil {
					return nil, err
				}
				isNew = !strings.Contains(string(text), strings.Trim(p.Text, "…"))
			}
		}
		if isNew {
			problems = append(problems, p)
		}
	}
	return problems, nil
}

// strandedRequests returns a problem for each request that a route served before the change, and that none can serve now.
func (c *comparison) strandedRequests(ctx context.Context) (problems []Problem, _ error) {
	if may, err := c.mayChangeRoutes(); !may || err != nil {
		return nil, err
	}
	before, err := c.Before.Routes().Table(ctx)
	if err != nil {
		return nil, err
	}
	after, err := c.After.Routes().Table(ctx)
	if err != nil {
		return nil, err
	}
	lost := before.Lost(after)
	if len(lost) == 0 || slices.ContainsFunc(c.edits, func(e edit) bool { return e.is != nil && e.is.IsCode() && e.is.Facts.Problem != "" }) {
		return nil, nil // a syntax error may hide routes
	}
	requests, err := c.After.Routes().Requests(ctx)
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		route, likely := before.Reaching(request, lost)
		if !likely || after.Match(request).Likely != nil {
			continue
		}
		if problem, ok, err := c.stranded(request, route); err != nil {
			return nil, err
		} else if ok {
			problems = append(problems, problem)
		}
	}
	return problems, nil
}

// stranded describes a request to a route that is gone, unless it is a test's that expects that.
func (c *comparison) stranded(request routes.Request, route *routes.Route) (_ Problem, ok bool, _ error) {
	hit, err := c.After.Hit(request.File, request.At)
	if err != nil {
		return Problem{}, false, err
	}
	holder := request.File.Holder(request.At)
	if c.edited[hit.Path] && holder.Def != nil {
		code, err := c.After.Code(holder)
		if err != nil || request.InTest() && (strings.Contains(code, "404") || strings.Contains(strings.ReplaceAll(strings.ToLower(code), "_", ""), "notfound")) {
			return Problem{}, false, err
		}
	}
	p := protocol.Problem{
		Path: hit.Path, Line: hit.Line, Kind: protocol.MissingProblem, Text: hit.Text, Cause: route.Handler.ID(),
		Message: fmt.Sprintf("no route serves %s any more; it went to %s", request, route),
	}
	if holder.Def != nil {
		p.ID = holder.ID()
	}
	return Problem{p, request.At}, true, nil
}
