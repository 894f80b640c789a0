package folders

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 32, "the number of random histories") //nolint:gochecknoglobals // the testing package parses flags before any test runs

// Two agents come and go in three folders through two channels. Each text is unique, and
// names its writer.
func TestNoTextIsLostAndNoneReachesTheWrongAgent(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newMachine(t)
			w := &world{
				machine: m, channels: []machine{m, m.otherChannel()}, random: rand.New(rand.NewPCG(seed, 0)),
				names: map[string]string{m.ada: "ada", m.bob: "bob"}, live: map[string]bool{}, pattern: regexp.MustCompile(`<(ada|bob) \d+>`),
			}
			for w.step = 0; w.step < 120 && !t.Failed(); w.step++ {
				w.act()
				w.verify()
			}
			for _, r := range w.runs {
				r.leave()
			}
		})
	}
}

type world struct {
	machine
	channels []machine
	random   *rand.Rand
	names    map[string]string
	pattern  *regexp.Regexp
	runs     []run
	// live has the texts that no agent has overwritten or deleted.
	live          map[string]bool
	step, written int
}

type run struct {
	channel  machine
	uid, dir string
	leave    func()
}

func pick[T any](w *world, among ...T) T { return among[w.random.IntN(len(among))] }

func (w *world) act() {
	uid := pick(w, w.ada, w.bob)
	switch dice := w.random.IntN(100); {
	case len(w.runs) == 0 || dice < 18 && len(w.runs) < 3:
		// Each also has folders of its own, or hardly anything would be synced.
		w.launchRun(run{channel: pick(w, w.channels...), uid: uid, dir: pick(w, "both", "both", w.names[uid], w.names[uid]+"2")})
	case dice < 42:
		w.change(pick(w, w.runs...))
	case dice < 58:
		w.changeRecord(uid)
	case dice < 70:
		w.releaseBoth(uid)
	case dice < 88:
		w.syncRun(pick(w, w.runs...))
	default:
		i := w.random.IntN(len(w.runs))
		w.syncRun(w.runs[i])
		w.runs[i].leave()
		w.runs = slices.Delete(w.runs, i, i+1)
	}
}

func (w *world) launchRun(r run) {
	r.channel.down.Store(w.random.IntN(4) == 0)
	r.channel.launch(r.uid, r.dir)
	r.channel.down.Store(false)
	r.leave = must(r.channel.lockDir(keyOf(w.at(r.dir))).markRun(r.uid))
	w.runs = append(w.runs, r)
}

// syncRun may crash, and the run's program may write in the middle of it.
func (w *world) syncRun(r run) {
	disturbed := w.random.IntN(3) == 0
	if disturbed {
		r.channel.once(pick(w, "before moving aside", "before moving aside", "after moving aside", "after placing", "before committing"), func() {
			for _, name := range memoryFiles() {
				w.write(r.dir, texts{name: w.newText(r.uid, w.read(r.dir)[name])})
			}
		})
	}
	var err error
	crashed := r.channel.crashing(pick(w, 0, 1+w.random.IntN(8)), func() { _, err = r.channel.sync(w.Context(), r.uid, w.at(r.dir)) })
	r.channel.testHook = func(string) {}
	if !crashed && !disturbed && err == nil {
		w.expect(fmt.Sprint("after step ", w.step, " the folder"), w.read(r.dir), w.record(r.uid))
	}
}

func (w *world) newText(uid, replaced string) string {
	w.retract(replaced)
	w.written++
	text := fmt.Sprintf("<%s %d>", w.names[uid], w.written)
	w.live[text] = true
	return text
}

func (w *world) retract(content string) {
	for _, text := range w.pattern.FindAllString(content, -1) {
		delete(w.live, text)
	}
}

func memoryFiles() []string { return []string{indexFile, "x.md", "y.md", "sub/z.md"} }

// change is what a program does to its folder.
func (w *world) change(r run) {
	names := memoryFiles()
	files, name := w.read(r.dir), pick(w, names...)
	switch dice, to := w.random.IntN(20), pick(w, names...); {
	case dice < 12:
		w.write(r.dir, texts{name: w.newText(r.uid, files[name])})
	case dice < 15:
		w.retract(files[name])
		w.delete(filepath.Join(r.dir, name))
	case dice == 15:
		w.retract(fmt.Sprint(files))
		for name := range files {
			if !strings.HasPrefix(name, workDir) {
				w.delete(filepath.Join(r.dir, name))
			}
		}
	case files[name] != "" && to != name:
		w.retract(files[to])
		check(os.MkdirAll(w.at(r.dir+"/sub"), privateDir))
		check(os.Rename(w.at(r.dir+"/"+name), w.at(r.dir+"/"+to)))
	}
}

func (w *world) changeRecord(uid string) {
	record := w.record(uid)
	if len(record) == 0 {
		return
	}
	if name := pick(w, slices.Sorted(maps.Keys(record))...); w.random.IntN(3) > 0 {
		w.revise(uid, name, w.newText(uid, record[name]))
	} else {
		w.retract(record[name])
		w.forget(uid, name)
	}
}

func (w *world) releaseBoth(uid string) {
	for _, claim := range w.list(uid).Folders {
		if *claim.Dir == w.at("both") {
			w.confirmed(w.Release, uid, claim.Index)
		}
	}
}

// verify asks more than that a text be somewhere in a history: one that stands must be
// the newest version of a note, or in a file.
func (w *world) verify() {
	var present strings.Builder
	for uid, name := range w.names {
		held := fmt.Sprint(w.record(uid), w.read(name), w.read(name+"2"))
		for _, match := range w.pattern.FindAllStringSubmatch(held, -1) {
			if match[1] != name {
				w.Errorf("after step %d, %s has %s", w.step, name, match[0])
			}
		}
		present.WriteString(held)
	}
	fmt.Fprint(&present, w.read("both"), w.read("roost/memory/aside"))
	for text := range w.live {
		if !strings.Contains(present.String(), text) {
			w.Errorf("after step %d, %s is lost", w.step, text)
		}
	}
}
