package routes

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// A pass reads several files of one snapshot, and parses each once.
type pass struct {
	*Index
	ctx context.Context
	// parsed has the *tree of each *view.File, and targets its map of offsets to *lang.Target.
	parsed, targets sync.Map
}

// An input is a question that a reading put to the checkout, with the answer that it had.
type input struct {
	question
	answer []answer
}

// A question holds on to no snapshot.
type question func(*pass) ([]view.Symbol, error)

// An answer is a symbol, with its file's content where that was read.
type answer struct {
	ref
	hash lang.Hash
}

// A reading is the work on one file. It learns of other files through [reading.ask] alone.
type reading struct {
	pass   *pass
	inputs []input
	opened map[*view.File]*source
	err    error
	// steps counts the names that were followed for one value, since each may lead to several more.
	steps int

	provision
	requests []*request
}

// A kept is the outcome of a reading, with its inputs.
type kept[T any] struct {
	value  T
	inputs []input
}

// reuse returns what a slot has if its inputs still hold, and otherwise reads the file again.
func reuse[T any](p *pass, f *view.File, slot *atomic.Pointer[kept[T]], read func(*reading, *view.File) T) (value T, _ error) {
	if last := slot.Load(); last != nil {
		if holds, err := p.holds(last.inputs); holds || err != nil {
			return last.value, err
		}
	}
	r := &reading{pass: p, opened: map[*view.File]*source{}}
	_ = bug.Guard(func() error { // a rule's fault is logged, and costs this file alone
		value = read(r, f)
		return nil
	})
	if r.err == nil {
		slot.Store(&kept[T]{value, r.inputs})
	}
	return value, r.err
}

func (p *pass) holds(inputs []input) (bool, error) {
	for _, in := range inputs {
		now, err := in.question(p)
		if err != nil || !slices.EqualFunc(now, in.answer, func(s view.Symbol, a answer) bool {
			return s.File.Path == a.path && (a.hash == lang.Hash{} || a.hash == s.File.Hash) && (s.Def == nil && a.qualified == "" || s.Def != nil && s.Def.Qualified == a.qualified)
		}) {
			return false, err
		}
	}
	return true, nil
}

// ask returns some symbols, of which only the ids may be relied on until their files are opened.
func (r *reading) ask(q question) []view.Symbol {
	found, err := q(r.pass)
	r.err = cmp.Or(r.err, err)
	in := input{question: q}
	for _, s := range found {
		in.answer = append(in.answer, answer{ref: refOf(s)})
	}
	r.inputs = append(r.inputs, in)
	return found
}

func first(symbols []view.Symbol) view.Symbol {
	if len(symbols) == 0 {
		return view.Symbol{}
	}
	return symbols[0]
}

// open returns the source of another file, and makes its content an input.
func (r *reading) open(f *view.File) *source {
	if r.opened[f] == nil {
		name := f.Path
		r.ask(func(p *pass) ([]view.Symbol, error) {
			if now := p.checkout.File(name); now != nil {
				return []view.Symbol{{File: now}}, nil
			}
			return nil, nil
		})
		r.inputs[len(r.inputs)-1].answer[0].hash = f.Hash
		r.parse(f)
	}
	return r.opened[f]
}

func (r *reading) parse(f *view.File) *source {
	parsed, ok := r.pass.parsed.Load(f)
	if !ok {
		var text view.Text
		var err error
		if f.Unread() == nil {
			if text, err = r.pass.checkout.Text(f); err == nil && f.Facts == nil && xxh3.Hash128(text) != f.Hash {
				err = fmt.Errorf("%s %w", f.Path, content.ErrStale)
			}
		}
		if r.err = cmp.Or(r.err, err); err != nil {
			text = nil
		}
		if parsed = newTree(f, string(text)); err == nil && len(r.opened) > 0 { // other readings may open it too
			r.pass.parsed.Store(f, parsed)
		}
	}
	r.opened[f] = &source{reading: r, tree: parsed.(*tree)}
	return r.opened[f]
}

// linked returns the definition that the name at an offset means, if the checkout has it.
func (s *source) linked(at int) view.Symbol {
	file := s.file.Path
	return first(s.ask(func(p *pass) ([]view.Symbol, error) {
		targets, err := p.targetsOf(p.checkout.File(file))
		if target := targets[at]; target != nil {
			if symbol := (ref{target.Path, target.Qualified}).in(p.checkout); symbol.Def != nil {
				return []view.Symbol{symbol}, err
			}
		}
		return nil, err
	}))
}

func (p *pass) targetsOf(f *view.File) (map[int]*lang.Target, error) {
	if known, ok := p.targets.Load(f); ok {
		return known.(map[int]*lang.Target), nil
	}
	if f == nil || !f.IsCode() {
		return nil, nil
	}
	links, err := p.checkout.Links(p.ctx, f)
	if err != nil {
		return nil, err
	}
	targets := map[int]*lang.Target{}
	for i := range links.Uses {
		for _, site := range links.Uses[i].Sites {
			// A class and its constructor share a site.
			if target, other := &links.Uses[i].Target, targets[int(site.At)]; target.Path != "" && (other == nil || len(target.Qualified) < len(other.Qualified)) {
				targets[int(site.At)] = target
			}
		}
	}
	p.targets.Store(f, targets)
	return targets, nil
}

// defining returns the definitions of a name outside tests, nearest first.
func (s *source) defining(name string) []view.Symbol {
	name, from := strings.Clone(name), s.file.Path
	return s.ask(func(p *pass) ([]view.Symbol, error) {
		found := slices.DeleteFunc(slices.Collect(p.checkout.Defining(name)), func(d view.Symbol) bool { return !d.File.IsCode() || d.File.IsTest() })
		slices.SortFunc(found, func(a, b view.Symbol) int {
			return cmp.Or(infer.Shared(from, b.File.Path)-infer.Shared(from, a.File.Path), a.Compare(b))
		})
		return found, nil
	})
}

// fileEnding returns the nearest file whose path, without its extensions, ends with some whole names.
func (s *source) fileEnding(names, extensions string) *view.File {
	names, from := "/"+names, s.file.Path
	return first(s.ask(func(p *pass) (found []view.Symbol, _ error) {
		for _, f := range p.byStem()[path.Base(names)] {
			fits := strings.HasSuffix("/"+path.Join(path.Dir(f.Path), stem(f.Path)), names) && (extensions == "" || listed(extensions, path.Ext(f.Path)))
			if fits && (found == nil || infer.Shared(from, f.Path) > infer.Shared(from, found[0].File.Path)) {
				found = []view.Symbol{{File: f}}
			}
		}
		return found, nil
	})).File
}

// stem returns the last name of a path up to its first dot.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// imported returns the file that the import between two offsets loads, in a language whose modules are files.
func (s *source) imported(start, end int) *view.File {
	file := s.file.Path
	return first(s.ask(func(p *pass) ([]view.Symbol, error) {
		f := p.checkout.File(file)
		if f == nil || !f.IsCode() {
			return nil, nil
		}
		for _, i := range view.Ask(p.checkout.TreeOf(f), f, func(r lang.Resolver) []lang.Import { return r.Imports(&f.File) }) {
			if module := p.checkout.File(i.Module); start <= int(i.At) && int(i.At) < end && module != nil {
				return []view.Symbol{{File: module}}, nil
			}
		}
		return nil, nil
	})).File
}

// implementing returns what implements or overrides a method, outside tests.
func (s *source) implementing(method view.Symbol) []view.Symbol {
	of := refOf(method)
	return s.ask(func(p *pass) (found []view.Symbol, _ error) {
		method := of.in(p.checkout)
		if method.Def == nil {
			return nil, nil
		}
		tree := p.checkout.TreeOf(method.File)
		all, err := tree.Implementations(p.ctx, method)
		for _, symbol := range all {
			if !filetype.IsTest(symbol.File.Path) {
				found = append(found, tree.Symbol(symbol))
			}
		}
		slices.SortFunc(found, view.Symbol.Compare)
		return found, err
	})
}
