package main

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func TestAMissFailsTheRunOnceEveryBenchmarkHasHadItsTurn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmarks run on Linux")
	}
	s := &settings{work: t.TempDir()}
	root := &cobra.Command{SilenceUsage: true}
	root.AddCommand(allCommand(s))
	var ran []string
	for name, met := range map[string]bool{"slow": false, "fast": true} {
		root.AddCommand(&cobra.Command{Use: name, RunE: s.runner(func(_ context.Context, folder *work.Folder, _ io.Writer) error {
			ran = append(ran, name)
			folder.Targets.Judge(met, "the time of %s", name)
			return nil
		})})
	}
	var out strings.Builder
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs([]string{"all", "--benchmarks", "slow,fast"})
	if err := root.ExecuteContext(t.Context()); err == nil || err.Error() != "slow failed" {
		t.Errorf("got %v, want slow alone to fail", err)
	}
	if !slices.Equal(ran, []string{"slow", "fast"}) || !strings.Contains(out.String(), "the time of slow") {
		t.Errorf("%v ran, and printed %s", ran, &out)
	}
}
