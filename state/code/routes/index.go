package routes

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// An Index has the routes and the requests of one snapshot.
type Index struct {
	checkout Checkout
	// byStem has the files by [stem].
	byStem func() map[string][]*view.File
	// procedures has, for each file, the methods of protobuf services whose names it has.
	procedures func() map[*view.File][]view.Symbol

	providers atomic.Pointer[[]*view.File]
	table     atomic.Pointer[Table]
	requests  atomic.Pointer[[]Request]
}

// NewIndex returns the index of a snapshot, and reads nothing.
func NewIndex(c Checkout) *Index {
	return &Index{checkout: c, procedures: sync.OnceValue(func() map[*view.File][]view.Symbol { return proceduresOf(c) }), byStem: sync.OnceValue(func() map[string][]*view.File {
		files := map[string][]*view.File{}
		for _, f := range c.Files() {
			files[stem(f.Path)] = append(files[stem(f.Path)], f)
		}
		return files
	})}
}

// once returns what a slot has, or else fills it. Queries that race each compute it, since none may wait for another.
func once[T any](slot *atomic.Pointer[T], compute func() (*T, error)) (*T, error) {
	if slot.Load() == nil {
		value, err := compute()
		if err != nil {
			return new(T), err
		}
		slot.CompareAndSwap(nil, value)
	}
	return slot.Load(), nil
}

// A memo is what stays with a file from one snapshot to the next.
type memo struct {
	frameworks []*framework
	provided   atomic.Pointer[kept[provision]]
	consumed   atomic.Pointer[kept[[]*request]]
}

// unread is the memo of every file that no rule reads.
var unread = new(memo)

func (x *Index) memoOf(f *view.File) (*memo, error) {
	if known := f.Routes.Load(); known != nil {
		return known.(*memo), nil
	}
	m, extension := new(memo), path.Ext(f.Path)
	isOwn := f.Unread() == nil && !filetype.IsBuilt(f.Path, nil) && !isVendored(f.Path)
	for _, rule := range frameworks() {
		if !isOwn || !listed(rule.extensions, extension) || f.IsTest() && (rule.claims == nil || !isRouteFile(f.Path)) {
			continue
		}
		if found, err := rule.clues.in(x.checkout, f); err != nil {
			return unread, err
		} else if found || rule.claims != nil && rule.claims(f.Path) {
			m.frameworks = append(m.frameworks, rule)
		}
	}
	if m.frameworks == nil && (!isOwn || !maySend(f.Path)) {
		m = unread
	}
	f.Routes.CompareAndSwap(nil, m)
	return f.Routes.Load().(*memo), nil
}

func isVendored(file string) bool {
	return slices.ContainsFunc([]string{"/node_modules/", "/third_party/", "/site-packages/", "/vendor/bundle/", "/vendor/assets/"}, func(folder string) bool {
		return strings.Contains("/"+file, folder)
	}) || strings.HasPrefix(file, "vendor/")
}

// Declares reports whether a rule looks for routes in a file.
func (x *Index) Declares(f *view.File) (bool, error) {
	m, err := x.memoOf(f)
	return m.frameworks != nil, err
}

// Providers returns the files that a rule looks for routes in.
func (x *Index) Providers() ([]*view.File, error) {
	files, err := once(&x.providers, func() (*[]*view.File, error) {
		var files []*view.File
		for _, f := range x.checkout.Files() {
			if declares, err := x.Declares(f); err != nil {
				return nil, err
			} else if declares {
				files = append(files, f)
			}
		}
		return &files, nil
	})
	return *files, err
}

// Table returns all routes.
func (x *Index) Table(ctx context.Context) (*Table, error) {
	return once(&x.table, func() (*Table, error) {
		files, err := x.Providers()
		if err != nil {
			return nil, err
		}
		p, provisions := &pass{Index: x, ctx: ctx}, make([]provision, len(files))
		err = schedule.Each(ctx, len(files), func(i int) (err error) {
			m := files[i].Routes.Load().(*memo)
			provisions[i], err = reuse(p, files[i], &m.provided, func(r *reading, f *view.File) provision {
				s := r.parse(f)
				for _, rule := range m.frameworks {
					rule.read(s)
				}
				return s.provision
			})
			return err
		})
		if err != nil {
			return nil, err
		}
		return join(x.checkout, files, provisions), nil
	})
}

// Served returns the routes that a symbol is the handler or the contract of. It costs next to nothing
// for one that no file of routes can name.
func (x *Index) Served(ctx context.Context, symbol view.Symbol) ([]*Route, error) {
	if x.table.Load() == nil {
		files, err := x.Providers()
		if err != nil || !slices.ContainsFunc(files, func(f *view.File) bool { return mayName(f, symbol) }) {
			return nil, err
		}
	}
	table, err := x.Table(ctx)
	return table.served[symbol], err
}

// Around returns the routes whose declarations hold a position.
func (x *Index) Around(ctx context.Context, p view.Position) (found []*Route, _ error) {
	if declares, err := x.Declares(p.File); err != nil || !declares {
		return nil, err
	}
	table, err := x.Table(ctx)
	for _, r := range table.inFile[p.File] {
		if r.Holds(p.At) {
			found = append(found, r)
		}
	}
	return found, err
}

// mayName reports whether a file of routes may make a symbol a handler: by its name, by that of its
// class or module, or by a convention.
func mayName(provider *view.File, symbol view.Symbol) bool {
	if provider == symbol.File {
		return true
	}
	for _, rule := range provider.Routes.Load().(*memo).frameworks {
		if rule.mayServe != nil && rule.mayServe(symbol.File.Path) {
			return true
		}
	}
	if symbol.Def == nil || provider.Facts == nil {
		return false
	}
	_, found := slices.BinarySearch(provider.Facts.Names, lang.KeyOf(symbol.Def.Name))
	return found || path.Ext(provider.Path) != ".go" && path.Ext(provider.Path) == path.Ext(symbol.File.Path)
}

// Requests returns those of all files, in order.
func (x *Index) Requests(ctx context.Context) ([]Request, error) {
	all, err := once(&x.requests, func() (*[]Request, error) {
		var files []*view.File
		for _, f := range x.checkout.Files() {
			if m, err := x.memoOf(f); err != nil {
				return nil, err
			} else if m != unread {
				files = append(files, f)
			}
		}
		p, found := &pass{Index: x, ctx: ctx}, make([][]Request, len(files))
		err := schedule.Each(ctx, len(files), func(i int) (err error) {
			found[i], err = p.requestsIn(files[i])
			return err
		})
		return new(slices.Concat(found...)), err
	})
	return *all, err
}

// RequestsIn returns those of one file, or none if no file may have routes.
func (x *Index) RequestsIn(ctx context.Context, f *view.File) ([]Request, error) {
	if files, err := x.Providers(); err != nil || len(files) == 0 {
		return nil, err
	}
	return (&pass{Index: x, ctx: ctx}).requestsIn(f)
}

func (p *pass) requestsIn(f *view.File) (found []Request, _ error) {
	m, err := p.memoOf(f)
	if err != nil || m == unread || !maySend(f.Path) {
		return nil, err
	}
	requests, err := reuse(p, f, &m.consumed, (*reading).readRequests)
	for _, r := range requests {
		found = append(found, Request{view.Position{File: f, At: r.at}, r})
	}
	return found, err
}
