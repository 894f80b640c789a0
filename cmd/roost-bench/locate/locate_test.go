package locate

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/verdict"
)

func TestCommentsAreHiddenAndAsked(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.go": "package a\n\n// Open reads the whole\n// ledger from disk. It is slow.\nfunc (l *L) Open() {}\n\n// Shut is short.\nfunc Shut() {}\n",
		"b.ts": "/**\n * Sums every `number` that it gets\n * @param all slow\n */\nexport function sum<T>(all: T[]) {}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := hideComments(dir)
	want := []question{
		{Query: "reads the whole ledger from disk", Files: []string{"a.go"}, line: 5},
		{Query: "Sums every number that it gets", Files: []string{"b.ts"}, line: 5},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for _, q := range want {
		text, _ := os.ReadFile(filepath.Join(dir, q.Files[0]))
		if lines := strings.Split(string(text), "\n"); strings.Contains(string(text), "slow") || !strings.Contains(lines[q.line-1], "func") {
			t.Errorf("%s is now %q", q.Files[0], text)
		}
	}
}

func TestFilesAreCountedOnce(t *testing.T) {
	var cited []sample.Site
	for _, path := range strings.Fields("a a a b c d e f") {
		cited = append(cited, sample.Site{Path: path, Line: 1})
	}
	var s score
	for _, file := range strings.Fields("a b e f") {
		s.add(question{Files: []string{file}, line: 1}, mcp.Result{}, cited)
	}
	s.add(question{Files: []string{"a"}}, mcp.Result{Refused: true}, cited)
	if s.first != 1 || s.five != 3 || s.exact != 2 || s.refused != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestACommitIsAskedAtItsParent(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	dir := t.TempDir()
	commit := func(message, file, text string) {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", message}} {
			if _, err := git(t.Context(), dir, args...); err != nil {
				t.Fatal(err)
			}
		}
	}
	commit("start with some files", "a.py", "first_of_all = 1\nsecond_of_all = 2\nthird_of_all = 3\nfourth_of_all = 4\n")
	commit("only add a new file", "b.py", "x = 1\n")
	commit("change the first value\n\nSigned-off-by: a", "a.py", "first_of_all = 0\nsecond_of_all = 2\nthird_of_all = 3\nnew = 1\nfourth_of_all = 4\n")
	commit("too short", "a.py", "")
	questions, err := drawCommits(t.Context(), dir, 10, 1)
	if err != nil || len(questions) != 1 || questions[0].Query != "change the first value" {
		t.Fatalf("got %+v, %v", questions, err)
	}
	changed, err := checkOutParent(t.Context(), dir, questions[0])
	if want := map[string][]string{"a.py": {"first_of_all = 1", "third_of_all = 3", "fourth_of_all = 4"}}; err != nil || !reflect.DeepEqual(changed, want) {
		t.Fatalf("got %q, %v", changed, err)
	}
	var s score
	s.addShown(changed, "a.py\n1\tfirst_of_all = 1\n3\tthird_of_all = 3\n4\tfourth_of_all = 4")
	if s.addShown(changed, "b.py\n1\tfirst_of_all = 1"); s.shown != 100 || s.commits != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestATrialCountsCallsBytesAndTheLastAnswer(t *testing.T) {
	trial := Trial{Dir: t.TempDir()}
	if err := os.MkdirAll(trial.sandbox("1").Checkout, 0o750); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"echo four", "echo no >&2; false"} {
		if _, err := trial.Shell(t.Context(), "grep", "1", line); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(trial.Answer("grep", "1", []string{"b.go"}), trial.Answer("grep", "1", []string{"a.go", "a.go", "a_test.go", "c.go"})); err != nil {
		t.Fatal(err)
	}
	got, err := effort{}.with(question{Files: []string{"a.go", "b.go"}}, filepath.Join(trial.Dir, "1", "grep.jsonl"))
	if want := (effort{arm: shellArm, changes: 1, calls: 2, bytes: 8, wanted: 2, named: 2, right: 1}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestACallOfTheGrepArmIsOneSearchOrOneRead(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip("ripgrep is not installed")
	}
	trial := Trial{Dir: t.TempDir()}
	if err := os.CopyFS(trial.sandbox("1").Checkout, fstest.MapFS{"a.txt": {Data: []byte("one\ntwo; echo three\ntwo\n")}}); err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[string]string{"two; echo three": "a.txt\n2:two; echo three\n", "two": "a.txt\n2:two; echo three\n1 more lines\n", "four": ""} {
		if got, err := trial.Grep(t.Context(), "m", "1", []string{arguments}, 2); err != nil || got != want {
			t.Errorf("%s finds %q, %v", arguments, got, err)
		}
	}
	if got, err := trial.Read("m", "1", "./a.txt", 3, 9); err != nil || got != "3\ttwo\n" {
		t.Errorf("read %q, %v", got, err)
	}
	log := filepath.Join(trial.Dir, "1", "m.jsonl")
	if got, err := (effort{}).with(question{}, log); err != nil || got.arm != grepArm || got.calls != 4 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := (effort{arm: shellArm}).with(question{}, log); err == nil {
		t.Error("a model may use two arms")
	}
}

func TestATrialHoldsRoostToTheGrepArm(t *testing.T) {
	for roost, wantMet := range map[effort]bool{
		{calls: 10, bytes: 60, right: 5}:             true,
		{calls: 11, bytes: 60, right: 5}:             false,
		{calls: 10, bytes: 61, right: 5}:             false,
		{calls: 10, bytes: 60, right: 4}:             false,
		{calls: 10, bytes: 60, right: 5, changes: 1}: false,
	} {
		var targets verdict.Sheet
		roost.arm = roostArm
		table := compare(map[string]effort{"a": roost, "b": {arm: grepArm, calls: 30, bytes: 100, right: 5}, "c": {arm: shellArm, calls: 10, bytes: 50, right: 6}}, &targets)
		if met := targets.Err() == nil; met != wantMet || strings.Count(table, "| a ") != 2 {
			t.Errorf("%+v gives %v and\n%s", roost, targets.Err(), table)
		}
	}
	var targets verdict.Sheet
	if compare(map[string]effort{"a": {arm: roostArm}, "c": {arm: shellArm}}, &targets); targets.Err() == nil {
		t.Error("a trial without the grep arm passes")
	}
}

func TestRoostsRanksAreJudged(t *testing.T) {
	asked := make([]float64, 100)
	var targets verdict.Sheet
	scores{
		{set: allCommits, server: contestant.RoostName, first: 55, five: 84, times: asked},
		{set: allCommits, server: "another", times: asked},
		{set: heldOutReports, server: contestant.RoostName, first: 68, five: 88, times: asked},
	}.judge(&targets)
	if err := targets.Err(); err == nil || strings.Count(err.Error(), "\n") != 1 || !strings.Contains(err.Error(), "in five for 85%") {
		t.Errorf("got %v", err)
	}
}
