// Package orgs measures how resolving grows with the number of organizations and agents,
// and what services that never answer cost a code query.
//
// Each measurement has a home folder and an owner of its own, and they run one at a time.
package orgs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Run reports on the given roost binary, or on a new build.
func Run(ctx context.Context, folder *work.Folder, roost string, out io.Writer) error {
	roost, repository, err := folder.RoostAlone(ctx, roost)
	if err != nil {
		return err
	}
	measure := func(take func(context.Context, bench) error) error {
		return folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error { return take(ctx, bench{sandbox, roost}) })
	}
	growth := [][]string{{"organizations", "agents in each", "first answer, ms", "resolve all, ms", "each, µs", "view all, ms"}}
	for _, size := range [][2]int{{1, 1}, {25, 100}, {50, 100}, {100, 25}, {100, 50}, {100, 100}} {
		if err := measure(func(ctx context.Context, b bench) error {
			row, err := b.growth(ctx, size[0], size[1])
			growth = append(growth, row)
			return err
		}); err != nil {
			return err
		}
	}
	return measure(func(ctx context.Context, b bench) error {
		unresponsive, err := b.unresponsive(ctx)
		if err == nil {
			_, err = fmt.Fprint(out, markdown.Table(growth), "\n", markdown.Table(unresponsive))
		}
		return err
	})
}

// A bench is a sandbox, and the roost that works in it.
type bench struct {
	work.Sandbox
	roost string
}

// configure writes JSON files, named without their extension, into roost's home.
func (b bench) configure(files map[string]mcp.Object) (err error) {
	for name, content := range files {
		path := filepath.Join(b.Home, ".roost", name+".json")
		text, _ := json.Marshal(content) // it holds only plain values
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600))
	}
	return err
}

func (b bench) connect(ctx context.Context) (*mcp.Client, error) {
	stream, err := contestant.Roost{Binary: b.roost}.ServeJSON(b.Sandbox).Start(ctx, b.Stderr)
	if err != nil {
		return nil, err
	}
	return mcp.Connect(stream, b.Checkout)
}
