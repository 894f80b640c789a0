package locate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A Trial is a folder in which models prepare real changes. Each change has a numbered folder
// with a checkout of its commit's parent. A model reaches that only through [Trial.Call] or
// [Trial.Shell], which log what it asked and read, and ends with [Trial.Answer].
type Trial struct {
	Dir   string
	Roost contestant.Roost
}

// A step is one line of a model's log: a call with the text that it gave, or an answer.
type step struct {
	Asked string   `json:"asked,omitempty"`
	Read  string   `json:"read,omitempty"`
	Files []string `json:"files,omitempty"`
}

// Prepare draws some changes from each repository, and writes their numbers and messages.
func (t Trial) Prepare(ctx context.Context, repositories []string, count int, seed uint64, out io.Writer) error {
	if err := os.Mkdir(t.Dir, 0o750); err != nil {
		return err
	}
	var all []question
	for _, repository := range repositories {
		drawn, err := drawCommits(ctx, repository, count, seed)
		if err != nil {
			return err
		}
		for _, q := range drawn {
			q.Project = filepath.Base(repository)
			all = append(all, q)
			checkout := t.sandbox(strconv.Itoa(len(all))).Checkout
			if err := work.CloneAt(ctx, repository, checkout, q.commit+"^"); err != nil {
				return err
			}
			fmt.Fprintf(out, "## Change %d, in %s\n\n%s\n\n", len(all), q.Project, q.Query)
		}
	}
	encoded, err := json.Marshal(all)
	return errors.Join(err, os.WriteFile(filepath.Join(t.Dir, "changes.json"), encoded, 0o600))
}

func (t Trial) sandbox(change string) work.Sandbox {
	return work.Sandbox{Checkout: filepath.Join(t.Dir, change, "src"), Home: filepath.Join(t.Dir, "home"), Stderr: os.Stderr}
}

func (t Trial) connect(ctx context.Context, change string) (*mcp.Client, error) {
	sandbox := t.sandbox(change)
	return contestant.Connect(ctx, sandbox, t.Roost.Serve(sandbox))
}

// Tools returns all that an MCP client tells a model of roost: its instructions and its tools.
func (t Trial) Tools(ctx context.Context) (string, error) {
	client, err := t.connect(ctx, "1")
	if err != nil {
		return "", err
	}
	return client.Describe()
}

// Call calls one of roost's tools for a model, once the change's checkout is indexed.
func (t Trial) Call(ctx context.Context, model, change, tool, arguments string) (string, error) {
	call := mcp.Call{Tool: tool}
	if err := json.Unmarshal([]byte(arguments), &call.Arguments); err != nil {
		return "", fmt.Errorf("the arguments are no JSON object: %w", err)
	}
	client, err := t.connect(ctx, change)
	if err == nil {
		err = process.Poll(ctx, func() (bool, error) { return t.Roost.Settled(client) })
	}
	if err != nil {
		return "", err
	}
	result, err := client.Call(call)
	return result.Text, errors.Join(err, t.log(model, change, step{Asked: tool + " " + arguments, Read: result.Text}))
}

// Shell runs a command line in a change's checkout for a model.
func (t Trial) Shell(ctx context.Context, model, change, line string) (string, error) {
	out, err := t.sandbox(change).Command([]string{"bash", "-c", "exec 2>&1\n" + line + "\ntrue"}).Output(ctx)
	return string(out), errors.Join(err, t.log(model, change, step{Asked: line, Read: string(out)}))
}

// Answer records the files that a model would edit.
func (t Trial) Answer(model, change string, files []string) error {
	return t.log(model, change, step{Files: files})
}

func (t Trial) log(model, change string, s step) error {
	file, err := os.OpenFile(filepath.Join(t.Dir, change, model+".jsonl"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(s), file.Close())
}

// An effort is what one model spent and found, over all the changes that it answered.
type effort struct{ changes, calls, bytes, wanted, named, right int }

// Score stops roost's owner, and writes a row for each model.
func (t Trial) Score(ctx context.Context, out io.Writer) error {
	stop := t.Roost.Serve(t.sandbox("1"))
	stop.Args = append(stop.Args, "stop")
	if _, err := stop.Output(ctx); err != nil {
		return err
	}
	var changes []question
	encoded, err := os.ReadFile(filepath.Join(t.Dir, "changes.json"))
	if err = errors.Join(err, json.Unmarshal(encoded, &changes)); err != nil {
		return err
	}
	efforts := map[string]effort{}
	for i, q := range changes {
		logs, _ := filepath.Glob(filepath.Join(t.Dir, strconv.Itoa(i+1), "*.jsonl")) // the pattern is sound
		for _, log := range logs {
			model := strings.TrimSuffix(filepath.Base(log), ".jsonl")
			if efforts[model], err = efforts[model].with(q, log); err != nil {
				return err
			}
		}
	}
	rows := [][]string{{"Model", "Changes", "Calls", "Bytes", "Right files", "Of", "Other source files named"}}
	for _, model := range slices.Sorted(maps.Keys(efforts)) {
		e, row := efforts[model], []string{model}
		for _, n := range []int{e.changes, e.calls, e.bytes, e.right, e.wanted, e.named - e.right} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, row)
	}
	_, err = io.WriteString(out, markdown.Table(rows))
	return err
}

// with adds the log of one change. The last answer in it counts.
func (e effort) with(q question, log string) (effort, error) {
	encoded, err := os.ReadFile(log)
	if err != nil {
		return e, err
	}
	var files []string
	for line := range strings.Lines(string(encoded)) {
		var s step
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			return e, fmt.Errorf("%s: %w", log, err)
		}
		if s.Asked == "" {
			files = s.Files
		} else {
			e.calls, e.bytes = e.calls+1, e.bytes+len(s.Read)
		}
	}
	e.changes, e.wanted = e.changes+1, e.wanted+len(q.Files)
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		if isEditedSource(file) {
			e.named++
		}
		if slices.Contains(q.Files, file) {
			e.right++
		}
	}
	return e, nil
}
