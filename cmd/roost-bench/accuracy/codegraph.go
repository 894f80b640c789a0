package accuracy

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

//go:embed codegraph.js
var codegraphScript string

// A peerIndex has, for each file, the definitions to which codegraph gives callers.
type peerIndex map[string][]struct {
	Name     string
	From, To int
	Callers  []sample.Site
}

func (r run) codegraph(ctx context.Context, repository string) (peerIndex, error) {
	return cached(r.folder, r.answers("codegraph "+work.CodegraphVersion), func() (peerIndex, error) {
		return indexWithCodegraph(ctx, r.folder, repository)
	})
}

func indexWithCodegraph(ctx context.Context, folder *work.Folder, repository string) (index peerIndex, err error) {
	binary, err := folder.Codegraph(ctx)
	if err != nil {
		return nil, err
	}
	err = folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		out, err := contestant.Codegraph{Binary: binary}.Query(ctx, sandbox, codegraphScript)
		if err != nil {
			return err
		}
		return json.Unmarshal(out, &index)
	})
	return index, err
}

// callers leaves out the edge from a base method to its override, which is how codegraph
// shows dispatch.
func (index peerIndex) callers(t *truth, d oracle.Definition) (sites []sample.Site) {
	for _, node := range index[d.Path] {
		if lastName(node.Name) == d.Name && node.From <= d.To && d.From <= node.To {
			sites = append(sites, node.Callers...)
		}
	}
	return slices.DeleteFunc(sites, func(site sample.Site) bool {
		caller := t.around(site)
		return caller != nil && caller.Key != d.Key && caller.Name == d.Name && site.Line <= caller.Line
	})
}

// lastName returns the end of a qualified name or an id.
func lastName(name string) string { return name[strings.LastIndexAny(name, ".:#")+1:] }
