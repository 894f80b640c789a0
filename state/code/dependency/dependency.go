// Package dependency finds the source of what a checkout uses from its dependencies, at the
// versions that it has installed.
//
// An [ecosystem] says where a package is. Its files are then read into a snapshot of their own,
// under paths that start with the package's name, and its language resolves a one-line use of
// the name there. So a name that the package only passes on leads to its definition.
//
// Nothing is read until it is asked for, and nothing is downloaded. Only regular source files
// within a package's folder are opened, and no link is followed from there. A [Reader] is safe
// for concurrent use.
package dependency

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// maxHops bounds how many packages may pass a name on.
const maxHops = 5

// An ecosystem is how the packages of one language are installed.
type ecosystem interface {
	// locate returns the packages that a dotted name, or a path that starts with a package's name,
	// may be in. via is the package that uses it, or nil if the file does.
	locate(s *graph.Snapshot, from *graph.File, via *installed, name string) []*installed
	// uses returns a path for a new file beside the package, and some texts for it that each end in a use of name.
	uses(p *installed, name string) (path string, texts []string)
}

// A Source is one package, and a symbol or a path within it.
type Source struct {
	*graph.Snapshot
	Package protocol.Package
	// Target is for [graph.Snapshot.Find], and may have a range of lines.
	Target string

	from *graph.File
}

// A Question is about one name, in one snapshot of a checkout.
type Question struct {
	*Reader
	Snapshot *graph.Snapshot
	// Near is the folder of the checkout whose versions are preferred.
	Near string
}

// Find returns the source of a name as trace prints it, or of a path that starts with a package's
// name. It returns nil if the checkout neither uses nor has installed any such thing.
func (q Question) Find(ctx context.Context, name string) (*Source, error) {
	name, used, _, err := q.spell(ctx, name)
	if err != nil {
		return nil, err
	}
	source, err := q.find(ctx, name, used)
	if source == nil && err == nil && used != nil {
		err = protocol.Refuse(protocol.NotFound, "%s is outside the checkout or made by a macro, and its definition was not found in GOROOT, the module cache, node_modules, "+
			"a virtual environment or Cargo's registry; install the project's dependencies, or trace it for its uses", name)
	}
	return source, err
}

// Trace returns the full name of a dependency's definition and its uses, or nil as [Question.Find] does.
func (q Question) Trace(ctx context.Context, name string, relation protocol.Relation, depth int) (string, *graph.Trace, error) {
	name, used, namesakes, err := q.spell(ctx, name)
	if err != nil {
		return "", nil, err
	}
	var source *Source
	if used == nil || len(namesakes) > 1 {
		if source, err = q.find(ctx, name, used); err != nil && used == nil || ctx.Err() != nil {
			return "", nil, err
		}
	}
	var in *graph.File
	switch {
	case used != nil:
		in = used[0]
	case source == nil || !strings.Contains(source.Target, "#"):
		return "", nil, nil
	default:
		in = source.from
		if file, qualified, _ := strings.Cut(source.Target, "#"); strings.Contains(name, "#") && path.Ext(file) == ".go" {
			name = path.Dir(file) + "." + qualified
		}
	}
	if relation != protocol.Callers && relation != protocol.References {
		return "", nil, protocol.Refuse(protocol.BadArgument, "%s is a dependency's, so trace has only its callers and references; view shows its source", name)
	}
	same, doubtful := q.sort(ctx, name, in, source, namesakes)
	trace, err := q.Snapshot.TraceExternal(ctx, name, in, same, doubtful, relation, depth)
	return name, trace, err
}

// sort returns the namesakes that are other spellings of name, and those that may be.
func (q Question) sort(ctx context.Context, name string, in *graph.File, source *Source, namesakes []graph.External) (same, doubtful []graph.External) {
	t := q.Snapshot.TreeOf(in)
	_, oneSpelling := t.Resolver().(lang.Conclusive)
	for _, e := range namesakes {
		if e.Name == name {
			same = append(same, e)
		}
		if e.Name == name || oneSpelling || q.Snapshot.TreeOf(e.Files[0]) != t {
			continue
		}
		var other *Source
		if source != nil {
			other, _ = q.find(ctx, e.Name, e.Files) // one that cannot be read is judged by its name
		}
		if other != nil && other.Target == source.Target {
			same = append(same, e)
		} else if other == nil && firstPart(e.Name) == firstPart(name) {
			doubtful = append(doubtful, e)
		}
	}
	return same, doubtful
}

func firstPart(name string) string { return name[:strings.IndexAny(name+".", "./")] }

// spell returns the whole of a name whose end is given, the files that use it, and all the
// external names with the same last word.
func (q Question) spell(ctx context.Context, given string) (name string, used []*graph.File, namesakes []graph.External, err error) {
	name = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(given), "node:"), "::", ".")
	name = strings.NewReplacer("(*", "", ").", ".").Replace(name)
	if namesakes, err = q.Snapshot.Externals(ctx, name); err != nil {
		return "", nil, nil, err
	}
	// Go code calls a package by its last folder, without "go-" and a major version.
	major := regexp.MustCompile(`[./]v\d+\.`)
	var matches []string
	for _, e := range namesakes {
		if short := major.ReplaceAllString(e.Name, "."); e.Name == name {
			matches, used = []string{name}, e.Files
			break
		} else if strings.HasSuffix(short, "."+name) || strings.HasSuffix(short, "/"+name) || strings.HasSuffix(short, "/go-"+name) {
			matches, used = append(matches, e.Name), e.Files
		}
	}
	switch matches = slices.Compact(matches); len(matches) {
	case 0:
		return name, nil, namesakes, nil
	case 1:
		return matches[0], used, namesakes, nil
	}
	return "", nil, nil, ambiguous(given, matches)
}

func ambiguous(name string, candidates []string) error {
	const most = 20
	shown := candidates[:min(len(candidates), most)]
	refusal := protocol.Refuse(protocol.Ambiguous, "%q has %d matches in dependencies; pass one of these:\n%s", name, len(candidates), strings.Join(shown, "\n"))
	refusal.Candidates = shown
	return refusal
}

// find looks for a name among the packages of the files that use it, or with none of every project in the checkout.
func (q Question) find(ctx context.Context, name string, used []*graph.File) (found *Source, _ error) {
	if used == nil && !strings.ContainsAny(name, "./") { // a lone word is more likely a slip than a package
		return nil, nil
	}
	var tried []string
	for _, from := range q.places(used) {
		e := q.ecosystemOf(from)
		for _, p := range e.locate(q.Snapshot, from, nil, name) {
			if slices.Contains(tried, p.key()) {
				continue
			}
			if tried = append(tried, p.key()); found != nil {
				if p.Name == found.Package.Name && p.Version != found.Package.Version && !slices.Contains(found.Package.Others, p.Version) {
					found.Package.Others = append(found.Package.Others, p.Version)
				}
				continue
			}
			var err error
			if found, err = q.follow(ctx, e, from, p, name, maxHops); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// places returns one file of each language in each project, nearest first.
func (q Question) places(files []*graph.File) (places []*graph.File) {
	if files == nil {
		files = q.Snapshot.Files()
	}
	has := lang.Checkout(func(path string) (string, bool) { return "", q.Snapshot.File(path) != nil })
	folders, projects := map[[2]string]bool{}, map[[2]string]bool{}
	for _, f := range files {
		if !f.IsCode() || q.ecosystemOf(f) == nil {
			continue
		}
		language := q.Snapshot.TreeOf(f).LanguageName()
		if folder := [2]string{language, path.Dir(f.Path)}; !folders[folder] {
			root, _ := has.Nearest(f.Path, "go.mod", "package.json", "pyproject.toml", "setup.py", "requirements.txt", "Cargo.toml")
			if folders[folder] = true; !projects[[2]string{language, root}] {
				projects[[2]string{language, root}], places = true, append(places, f)
			}
		}
	}
	distance := func(f *graph.File) int {
		if strings.HasPrefix(f.Path, q.Near+"/") {
			return -1
		}
		return strings.Count(f.Path, "/")
	}
	slices.SortStableFunc(places, func(a, b *graph.File) int { return distance(a) - distance(b) })
	return places
}

func (q Question) ecosystemOf(f *graph.File) ecosystem {
	switch q.Snapshot.TreeOf(f).LanguageName() {
	case "go":
		return goModules{}
	case "typescript":
		return npm{}
	case "python":
		return virtualEnvironment{}
	case "rust":
		return cargoRegistry{q.CargoHome}
	}
	return nil
}

// follow looks for a name in a package, and then in the one that this takes it from.
func (q Question) follow(ctx context.Context, e ecosystem, from *graph.File, p *installed, name string, hops int) (*Source, error) {
	s, err := q.read(ctx, q.Snapshot, p)
	if err != nil {
		return nil, err
	}
	source := &Source{Snapshot: s, Package: p.Package, Target: name, from: from}
	if s.File(name[:strings.IndexAny(name+"#", "#:")]) != nil {
		return source, nil
	}
	file, texts := e.uses(p, name)
	for _, text := range texts {
		probe := s.NewFile(file, []byte(text+"\n"))
		meant, err := s.With([]*graph.File{probe}, nil, nil).NameAt(ctx, probe, strings.LastIndex(text, name[strings.LastIndexByte(name, '.')+1:]))
		if err != nil {
			return nil, err
		}
		if len(meant.Used) > 0 && meant.Used[0].File != probe {
			source.Target = meant.Used[0].ID()
			return source, nil
		}
		for _, next := range meant.External {
			for _, other := range e.locate(q.Snapshot, from, p, next) {
				if hops > 0 && other.key() != p.key() {
					if source, err := q.follow(ctx, e, from, other, next, hops-1); source != nil || err != nil {
						return source, err
					}
				}
			}
		}
	}
	switch ids := declared(s, p, name); len(ids) {
	case 0:
		return nil, nil
	case 1:
		source.Target = ids[0]
		return source, nil
	default:
		return nil, ambiguous(name, ids)
	}
}

// declared returns the definitions whose name within their file is the end of name. Those with
// the longest such name win, and then those that this machine builds.
func declared(s *graph.Snapshot, p *installed, name string) (ids []string) {
	rest, best := name[min(len(p.spelt), len(name)):], 0
	if !strings.Contains(rest, ".") {
		return nil
	}
	for _, symbol := range slices.SortedFunc(s.Defining(rest[strings.LastIndexByte(rest, '.')+1:]), graph.Symbol.Compare) {
		qualified := infer.Unnumbered(symbol.Def.Qualified)
		before, ok := strings.CutSuffix(rest, "."+qualified)
		// What is left must be modules, and not the type of a member that is inherited.
		if !ok || qualified != symbol.Def.Qualified || strings.ToLower(before) != before || p.flat && before != "" {
			continue
		}
		score := 2 * len(qualified)
		if !s.Foreign(symbol.File) {
			score++
		}
		if score > best {
			ids, best = nil, score
		}
		if score == best {
			ids = append(ids, symbol.ID())
		}
	}
	return ids
}

// cuts returns the starts of a name that end at each of its dots after an offset, and the whole.
func cuts(name string, from int) (starts []string) {
	for i := from + 1; i < len(name); i++ {
		if name[i] == '.' {
			starts = append(starts, name[:i])
		}
	}
	return append(starts, name)
}
