package breaks

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
)

// A timed tool says what is wrong after an edit to a file.
type timed struct {
	name string
	// slower is the target: how many times as long as check it takes.
	slower float64
	ask    func(path string) error
}

// rest lets the servers finish their background work on one edit before the next.
const rest = 700 * time.Millisecond

// time adds the project's rows of speed. The tools take turns at each signature, so that they
// share the machine's load. Each gets a parameter of another name, so that no cache has the answer.
func (t *trial) time(ctx context.Context, edits []edit) error {
	edits = slices.DeleteFunc(edits, func(e edit) bool { return e.way != parameterAdded })
	if edits = edits[:min(len(edits), t.Timed)]; len(edits) == 0 || t.language.peers == nil {
		return nil
	}
	peers, err := t.language.peers(t, ctx)
	if err != nil {
		return err
	}
	tools := append([]timed{{"check", 0, func(string) error {
		_, err := check(t.owner, "")
		return err
	}}}, peers...)
	times := make([][]time.Duration, len(tools))
	for _, e := range edits {
		for i, tool := range tools {
			// It has seen the code unbroken, as it would have before an agent's edit.
			if err := errors.Join(tool.ask(e.Path), process.Pause(ctx, rest)); err != nil {
				return err
			}
			err := t.while([]edit{e}, fmt.Sprint("extra", time.Now().UnixNano()), func() error {
				start := time.Now()
				err := tool.ask(e.Path)
				times[i] = append(times[i], time.Since(start))
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	for i, tool := range tools {
		median := stats.Median(times[i])
		ratio, target, met := median/stats.Median(times[0]), "", ""
		if tool.slower > 0 {
			target, met = fmt.Sprintf("%gx", tool.slower), t.folder.Targets.Judge(ratio >= tool.slower, "%s: check beside %s", path.Base(t.project), tool.name)
		}
		t.speed = append(t.speed, []string{path.Base(t.project), tool.name, fmt.Sprintf("%.1f", median), fmt.Sprintf("%.1f", ratio), target, met})
	}
	return nil
}

// ownChecker returns the language's checker, which keeps its cache between runs.
func (t *trial) ownChecker(ctx context.Context) ([]timed, error) {
	return []timed{{t.checker.Name, 10, func(string) error {
		_, err := t.checker.Run(ctx, t.sandbox)
		return err
	}}}, nil
}

// goTools returns go vet and gopls.
func (t *trial) goTools(ctx context.Context) (_ []timed, err error) {
	vet := timed{"go vet ./...", 10, func(string) error {
		_, err := t.sandbox.Command([]string{"go", "vet", "./..."}, checker.UserGoFlags()).Output(ctx)
		if _, foundErrors := errors.AsType[*exec.ExitError](err); foundErrors {
			return nil
		}
		return err
	}}
	if t.Gopls == "" {
		if t.Gopls, err = t.folder.Gopls(ctx); err != nil {
			return nil, err
		}
	}
	stream, err := contestant.Gopls{Binary: t.Gopls}.Serve(t.sandbox).Start(ctx, t.sandbox.Stderr)
	if err != nil {
		return nil, err
	}
	gopls, err := mcp.Connect(stream, t.sandbox.Checkout)
	return []timed{vet, {"gopls, go_diagnostics", 2, func(file string) error {
		_, err := gopls.Call(mcp.Call{Tool: "go_diagnostics", Arguments: mcp.Object{"files": []string{filepath.Join(t.sandbox.Checkout, file)}}})
		return err
	}}}, err
}
