package files

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/programtest"
	"github.com/roost/roost/state/infra/registry"
)

var modes = []protocol.WatchMode{protocol.WatchEvents, protocol.WatchGit, protocol.WatchSweep}

// A reader keeps the texts of a checkout's files, and reads only those that a scan reports.
type reader struct {
	testing.TB
	*Checkout
	texts map[string]string
}

func readIn(t testing.TB, mode protocol.WatchMode, root string) *reader {
	if mode == protocol.WatchGit {
		programtest.UseMonitoringGit(t)
	}
	location, _ := registry.Checkout(root)
	r := &reader{t, Open(Config{Root: root, Location: location, Scratch: t.TempDir(), Watch: mode}), map[string]string{}}
	t.Cleanup(r.Close)
	return r
}

func (r *reader) update() (changes Changes) {
	pending, err := r.Barrier(r.Context())
	if pending && err == nil {
		changes, err = r.Scan(r.Context())
	}
	if err != nil {
		r.Fatal(err)
	}
	for _, rel := range changes.Removed {
		delete(r.texts, rel)
	}
	for _, rel := range changes.Touched {
		text, _ := Read(r.abs(rel))
		r.texts[rel] = string(text)
	}
	return changes
}

// rest waits until the checkout is in the mode that was asked for, and reports nothing.
func (r *reader) rest() {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		changes := r.update()
		mode, reason := r.Mode()
		if len(changes.Touched) == 0 && (mode == r.cfg.Watch || reason == eventsFault) {
			return
		} else if time.Now().After(deadline) {
			r.Fatalf("the mode is %s, because %s; touched: %q", mode, reason, changes.Touched)
		}
	}
}

// changeAtRandom makes one change, or fails to, with so few names that they meet in every way.
func changeAtRandom(random *rand.Rand, root, outside string) string {
	pick := func(among ...string) string { return among[random.IntN(len(among))] }
	place := func() string {
		return filepath.Join(root, pick("", "", "a", "b", "a/b", "b/a", "a/b/c"), pick("a", "b", "c", "x.log"))
	}
	put := func(file, text string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
	}
	at, to, text := place(), place(), fmt.Sprint(1000+random.IntN(9000))
	var err error
	kind := pick("write", "write", "write", "write", "remove", "move", "move", "move in", "move out", "link", "ignore", "ignore", "nest")
	switch kind {
	case "write":
		err = put(at, text)
	case "remove":
		err = os.RemoveAll(at)
	case "move":
		err = os.Rename(at, to)
	case "move in":
		err = errors.Join(os.RemoveAll(at), put(filepath.Join(outside, text, "b", "c"), text), os.Rename(filepath.Join(outside, text), at))
	case "move out":
		err = os.Rename(at, filepath.Join(outside, "out"+text))
	case "link":
		err = os.Symlink("nowhere", at)
	case "ignore":
		err = put(filepath.Join(filepath.Dir(at), pick(gitIgnore, roostIgnore)), pick("", "*.log", "c/", "b", ".*", ".*\nc"))
	case "nest":
		if head := filepath.Join(at, dotGit, "HEAD"); os.Remove(head) != nil {
			err = put(head, "ref: refs/heads/main\n")
		}
	}
	return fmt.Sprint(kind, " ", at, " ", to, ": ", err)
}

func TestEveryModeAgreesWithAFirstScan(t *testing.T) {
	root, outside := newRepository(t), t.TempDir()
	var readers []*reader
	for _, mode := range modes {
		readers = append(readers, readIn(t, mode, root))
	}
	random := rand.New(rand.NewPCG(1, 0))
	var history []string
	for range 60 {
		for _, r := range readers {
			r.rest()
		}
		for range 1 + random.IntN(5) {
			history = append(history, changeAtRandom(random, root, outside))
		}
		first := readIn(t, protocol.WatchSweep, root)
		first.settings.Store(readers[0].settings.Load()) // so that git need not run
		first.update()
		for _, r := range readers {
			if r.update(); !maps.Equal(r.texts, first.texts) {
				t.Fatalf("after\n%s\n%s has\n%q, want\n%q", strings.Join(history, "\n"), r.cfg.Watch, r.texts, first.texts)
			}
		}
	}
}

func TestFoldersThatHaveMovedAreStillFollowed(t *testing.T) {
	for _, mode := range modes {
		t.Run(string(mode), func(t *testing.T) {
			root, outside := newRepository(t), t.TempDir()
			write(t, root+"/old/below/a", "1")
			write(t, outside+"/in/b", "1")
			r := readIn(t, mode, root)
			r.rest()
			check(t, errors.Join(os.Rename(root+"/old", root+"/new"), os.Rename(outside+"/in", root+"/in")))
			r.rest()
			write(t, root+"/new/below/a", "2")
			write(t, root+"/in/b", "2")
			if r.update(); !maps.Equal(r.texts, map[string]string{"new/below/a": "2", "in/b": "2"}) {
				t.Errorf("the texts are %q", r.texts)
			}
		})
	}
}

func TestASweepSeesEachChangeInAFolderThatItNoLongerReads(t *testing.T) {
	root := newRepository(t)
	write(t, root+"/dir/a", "1")
	if !stampsFolders(root) {
		t.Skip("this file system's folders are always read")
	}
	r := readIn(t, protocol.WatchSweep, root)
	for _, step := range []struct {
		change func()
		want   map[string]string
	}{
		{func() { write(t, root+"/dir/a", "2") }, map[string]string{"dir/a": "2"}},
		{func() { write(t, root+"/dir/b", "1") }, map[string]string{"dir/a": "2", "dir/b": "1"}},
		{func() { check(t, os.Rename(root+"/dir/a", root+"/dir/c")) }, map[string]string{"dir/b": "1", "dir/c": "2"}},
		{func() { write(t, root+"/dir/sub/d", "1") }, map[string]string{"dir/b": "1", "dir/c": "2", "dir/sub/d": "1"}},
	} {
		for r.rest(); !r.top.find("dir").stamp.matches(stampAt(unix.AT_FDCWD, root+"/dir")); {
			r.rest()
		}
		step.change()
		if r.update(); !maps.Equal(r.texts, step.want) {
			t.Errorf("the texts are %q, want %q", r.texts, step.want)
		}
	}
}

func TestAMonitorThatDiesLosesNothingAndStartsAgain(t *testing.T) {
	root := newRepository(t)
	write(t, root+"/a", "1")
	r := readIn(t, protocol.WatchGit, root)
	r.rest()
	write(t, root+"/a", "2")
	r.source.(*monitor).daemon.Stop()
	write(t, root+"/b", "2")
	if r.update(); !maps.Equal(r.texts, map[string]string{"a": "2", "b": "2"}) {
		t.Errorf("the texts are %q", r.texts)
	}
	r.rest()
}

func TestAGitWithNoMonitorMeansSweeping(t *testing.T) {
	root, programs := t.TempDir(), t.TempDir()
	write(t, root+"/a", "1")
	r := readIn(t, protocol.WatchGit, root)
	write(t, programs+"/git", "#!/bin/sh\necho 'fatal: not supported on this platform' >&2\nexit 128\n")
	check(t, os.Chmod(programs+"/git", 0o700))
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	r.update()
	if mode, reason := r.Mode(); mode != protocol.WatchSweep || !strings.HasSuffix(reason, "used: not supported on this platform") || r.texts["a"] != "1" {
		t.Errorf("the mode is %s, because %s; the texts are %q", mode, reason, r.texts)
	}
}

// BenchmarkBarrier is what a call pays in a checkout of 20,000 files, of which none has changed.
// "list" is a scan that reads every folder and matches every rule.
func BenchmarkBarrier(b *testing.B) {
	root, err := registry.Canonical(b.TempDir())
	rules := "*.log\n*.py[cod]\nbuild/\n/dist\n**/node_modules\n.env*\n*.o\n*~\ncoverage/\n*.tmp\n"
	err = errors.Join(err, os.WriteFile(path.Join(root, gitIgnore), []byte(rules), 0o600))
	for i := range 20_000 {
		dir := fmt.Sprintf("%s/src/%d/%d", root, i/500, i/10)
		err = errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(fmt.Sprintf("%s/%d.go", dir, i), nil, 0o600))
	}
	if err != nil {
		b.Fatal(err)
	}
	for _, mode := range slices.Concat(modes, []protocol.WatchMode{"list"}) {
		b.Run(string(mode), func(b *testing.B) {
			if mode != "list" {
				r := readIn(b, mode, root)
				for r.rest(); b.Loop(); {
					r.update()
				}
				return
			}
			r := readIn(b, protocol.WatchSweep, root)
			for r.rest(); b.Loop(); {
				s := scan{Checkout: r.Checkout, settings: r.settings.Load(), listed: map[*folder]bool{}}
				s.list(r.top)
			}
		})
	}
}
