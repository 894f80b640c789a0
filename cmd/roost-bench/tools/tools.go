// Package tools times every tool through each of roost's four interfaces, and the hook.
//
// Each timed call succeeds and does real work, so what it needs is made before it, and
// what it leaves is cleared after it, through a client of its own and off the clock. One
// call runs at a time, and the interfaces take turns so that drift falls on all alike.
package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A call is made rounds times through each interface, or as often as fits in its budget.
const (
	rounds = 7
	budget = 2 * time.Second
)

// Options choose what is measured.
type Options struct {
	Roost string
	// Corpora are as [work.Subject] takes them.
	Corpora []string
	// Checkout stands in for the last corpus, and Home has an index of it. Either may be empty.
	Checkout, Home string
	Rows           int
}

// Run writes a table for each corpus. It fails if a call does, or if a tool has none.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	if options.Home != "" && options.Checkout == "" {
		return errors.New("--home needs the --checkout that it has indexed")
	}
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	var smallest *table
	for i, given := range options.Corpora {
		corpus, function, err := work.Subject(given)
		if err != nil {
			return err
		}
		t := &table{corpus: filepath.Base(corpus), beside: smallest}
		f := &fixture{roost: contestant.Roost{Binary: binary}}
		measure := func(ctx context.Context, sandbox work.Sandbox) (err error) {
			f.Sandbox = sandbox
			t.rows, err = f.measure(ctx, function)
			return err
		}
		folder.Log.Info("measuring", "corpus", corpus)
		if options.Checkout != "" && i == len(options.Corpora)-1 {
			err = folder.WithSandboxAt(ctx, options.Checkout, func(ctx context.Context, sandbox work.Sandbox) error {
				if sandbox.Git(ctx, "rev-parse", "--verify", "HEAD") != nil {
					return fmt.Errorf("%s has no commit, so every file would count as changed; commit them first", sandbox.Checkout)
				}
				if err := copyIndex(ctx, options.Home, f.roost.IndexPath(sandbox)); err != nil {
					return err
				}
				return measure(ctx, sandbox)
			})
		} else if corpus, err = folder.Corpus(ctx, corpus); err == nil {
			err = folder.WithSandbox(ctx, corpus, measure)
		}
		if err == nil {
			_, err = fmt.Fprintln(out, t.text(options.Rows))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", given, err)
		}
		if i == 0 {
			smallest = t
		}
	}
	return nil
}

// copyIndex spares the other home the benchmark's notes, agents and organization.
func copyIndex(ctx context.Context, home, to string) error {
	if home == "" {
		return nil
	}
	from := contestant.Roost{}.IndexPath(work.Sandbox{Home: home})
	if _, err := os.Stat(from); err != nil {
		from = filepath.Join(home, "channels", "default", filepath.Base(from))
	}
	parts, err := filepath.Glob(filepath.Join(filepath.Dir(from), "index.*"))
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return err
	}
	defer syscall.Sync() // or else the first timed write would
	return process.Run(ctx, "", slices.Concat([]string{"cp"}, parts, []string{filepath.Dir(to)})...)
}

func (f *fixture) measure(ctx context.Context, function string) (rows []row, err error) {
	defer func() { err = errors.Join(err, f.close()) }()
	if err := f.setUp(ctx, function); err != nil {
		return nil, err
	}
	probes := slices.Concat(f.codeProbes(ctx), f.hookProbes(), f.mergeProbes(ctx), f.noteProbes(), f.ownerProbes(), f.agentProbes(), f.orgProbes())
	listed, err := f.helper.Tools()
	if err := errors.Join(err, covered(listed, probes)); err != nil {
		return nil, err
	}
	for _, p := range probes {
		timed, err := f.time(ctx, p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.label(), err)
		}
		rows = append(rows, timed)
	}
	return rows, nil
}

func covered(listed []string, probes []probe) error {
	missing := slices.DeleteFunc(listed, func(tool string) bool {
		return slices.ContainsFunc(probes, func(p probe) bool { return p.tool == tool })
	})
	if len(missing) > 0 {
		return fmt.Errorf("the benchmark has no call of %v", missing)
	}
	return nil
}

func (f *fixture) time(ctx context.Context, p probe) (timed row, err error) {
	transports, first := f.user, stdio
	if p.asAgent {
		transports = f.agent
	} else if p.hook != "" {
		transports, first = f.hookTransports(ctx, p.hook), shell
	}
	timed.label = p.label()
	if timed.first, err = f.once(p, transports[first]); err != nil {
		return timed, err
	}
	for round, start := 0, time.Now(); round < rounds && time.Since(start) < budget; round++ {
		for i, through := range transports {
			if through == nil {
				continue
			}
			took, err := f.once(p, through)
			if err != nil {
				return timed, fmt.Errorf("through %s: %w", transportNames()[i], err)
			}
			timed.times[i] = append(timed.times[i], took)
		}
	}
	return timed, nil
}

func (f *fixture) once(p probe, through transport) (time.Duration, error) {
	arguments := p.arguments()
	if f.failure != nil {
		return 0, f.failure
	}
	start := time.Now()
	answer, err := through(p.tool, arguments)
	took := time.Since(start)
	if err != nil {
		return 0, err
	}
	if p.after != nil {
		p.after()
	}
	return took, errors.Join(f.failure, p.check(answer))
}
