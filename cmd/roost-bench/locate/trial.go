package locate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A Trial is a folder in which models prepare real changes. Each change has a numbered folder
// with a checkout of its commit's parent. A model reaches that only through the methods of one
// arm, which log what it asked and read, and ends with [Trial.Answer].
type Trial struct {
	Dir   string
	Roost contestant.Roost
}

// An arm is a set of tools.
type arm string

const (
	roostArm arm = "roost"
	// In grepArm a call is one search or one read, as for an agent with a tool for each.
	grepArm arm = "grep and read"
	// In shellArm a call is a command line, which may join any number of both.
	shellArm arm = "shell"
)

// A step is one line of a model's log: a call with the text that it gave, or an answer.
type step struct {
	Arm   arm      `json:"arm,omitempty"`
	Asked string   `json:"asked,omitempty"`
	Read  string   `json:"read,omitempty"`
	Files []string `json:"files,omitempty"`
}

// forgetRefs deletes a checkout's branches and tags, its own and its remote's.
const forgetRefs = `git for-each-ref --format='delete %(refname)' refs/heads refs/remotes refs/tags | git update-ref --no-deref --stdin`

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
			// roost would report overlaps with the branches, which are the change's future.
			if _, err := t.sandbox(strconv.Itoa(len(all))).Command([]string{"bash", "-c", forgetRefs}).Output(ctx); err != nil {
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
	return result.Text, errors.Join(err, t.log(model, change, step{Arm: roostArm, Asked: tool + " " + arguments, Read: result.Text}))
}

// Shell runs a command line in a change's checkout for a model.
func (t Trial) Shell(ctx context.Context, model, change, line string) (string, error) {
	out, err := t.sandbox(change).Command([]string{"bash", "-c", "exec 2>&1\n" + line + "\ntrue"}).Output(ctx)
	return string(out), errors.Join(err, t.log(model, change, step{Arm: shellArm, Asked: line, Read: string(out)}))
}

// Grep runs ripgrep once in a change's checkout for a model, and gives its first lines.
func (t Trial) Grep(ctx context.Context, model, change string, arguments []string, lines int) (string, error) {
	// The arguments never pass through the shell, which only keeps ripgrep's complaints and drops its status.
	command := []string{"bash", "-c", `rg --pretty --color=never --sort=path --max-columns=500 "$@" 2>&1 </dev/null; true`, "rg"}
	out, err := t.sandbox(change).Command(append(command, arguments...)).Output(ctx)
	found := slices.Collect(strings.Lines(string(out)))
	read := strings.Join(found[:min(len(found), max(lines, 0))], "")
	if len(found) > lines {
		read += fmt.Sprintf("%d more lines\n", len(found)-lines)
	}
	return read, errors.Join(err, t.log(model, change, step{Arm: grepArm, Asked: "grep " + strings.Join(arguments, " "), Read: read}))
}

// Read gives a model the numbered lines of one file in a change's checkout, from first to last.
// A file that cannot be read costs a call too.
func (t Trial) Read(model, change, file string, first, last int) (string, error) {
	var read strings.Builder
	text, err := fs.ReadFile(os.DirFS(t.sandbox(change).Checkout), path.Clean(file))
	if err != nil {
		fmt.Fprintln(&read, err)
	}
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		if first <= i+1 && i+1 <= last {
			fmt.Fprintf(&read, "%d\t%s", i+1, line)
		}
	}
	return read.String(), t.log(model, change, step{Arm: grepArm, Asked: fmt.Sprintf("read %s:%d-%d", file, first, last), Read: read.String()})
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
