package rename

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
)

// draft makes the first edits: the family's names, and the sites that spell one of them.
func (p *planner) draft(context.Context) error {
	for _, member := range p.members() {
		if err := p.editDefinition(member); err != nil {
			return err
		}
	}
	for _, s := range p.sources {
		for at, meanings := range s.sites {
			p.doubted = p.doubted || slices.ContainsFunc(meanings, func(m meaning) bool { return m.target.Name == p.old && m.symbol.Def == nil })
			if edit, ok := p.replace(s.text, at, p.old, p.new); ok && slices.ContainsFunc(meanings, p.inFamily) && !p.isGuess(meanings) {
				p.edits[spot{s.Path, at}] = edit
			}
		}
		for at, shorthand := range s.shorthands {
			if _, edited := p.edits[spot{s.Path, at}]; edited && !p.registers(s, at) {
				p.expand(s, shorthand)
			}
		}
		p.editOverloads(s)
		p.editUnlinked(s)
	}
	return cmp.Or(p.checkShapes(), p.checkKeys())
}

// editOverloads renames all the signatures of a function that is renamed.
func (p *planner) editOverloads(s *source) {
	for _, names := range s.forms.Overloads {
		if slices.ContainsFunc(names, func(at int) bool { return p.family[spot{s.Path, at}].Def != nil }) {
			for _, at := range names {
				p.edits[spot{s.Path, at}] = Edit{at, at + len(p.old), p.new, at}
			}
		}
	}
}

// isGuess reports whether a site may as well mean a namesake that keeps its name.
func (p *planner) isGuess(meanings []meaning) bool {
	return p.rules.guesses && slices.ContainsFunc(meanings, func(m meaning) bool {
		return m.Likely && m.symbol.Def != nil && m.target.Name == p.old && !p.inFamily(m)
	})
}

func (p *planner) editDefinition(member graph.Symbol) error {
	at := spotOf(member)
	if member.Def.Kind == lang.Component {
		return p.moveComponent(member)
	}
	edit, ok := p.replace(p.byPath[at.path].text, at.at, p.old, p.new)
	if !ok {
		return p.refuse(protocol.BadArgument, at, "the source does not spell the name of %s; rename what that is named after", member.ID())
	}
	p.edits[at] = edit
	if rulesOf(p.Snapshot, member.File).namesFile && member.Def.Kind.IsType() && ownerOf(member).Def == nil && stemOf(at.path) == p.old {
		return p.move(member, p.new)
	}
	if p.rules.conventions != nil {
		return p.rules.conventions(p, member)
	}
	return nil
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// move gives the file of a definition another name in its folder.
func (p *planner) move(member graph.Symbol, stem string) error {
	from := member.File.Path
	to := path.Join(path.Dir(from), stem+path.Ext(from))
	if p.File(to) != nil || p.Exists(to) && !strings.EqualFold(from, to) {
		return p.refuse(protocol.Conflict, spotOf(member), "its file would become %s, which exists; choose another name", to)
	}
	p.moves[from] = to
	return nil
}

// moveComponent renames a component's file, which is all that names it, and the imports of that.
func (p *planner) moveComponent(component graph.Symbol) error {
	from, to := stemOf(component.File.Path), p.new
	if from != p.old {
		to = kebab(p.new)
	}
	if from != p.old && from != kebab(p.old) {
		return p.refuse(protocol.BadArgument, spotOf(component), "it is not named after its file alone; move it by hand")
	}
	return p.moveImported(component, to)
}

// moveImported is [planner.move] for a file whose imports spell its name.
func (p *planner) moveImported(member graph.Symbol, to string) error {
	for _, site := range p.Importers(member.File) {
		text := p.byPath[site.File.Path].text
		// Ruby places an import at its keyword.
		if bytes.HasPrefix(text[site.At:], []byte("require")) {
			site.At += max(0, bytes.IndexAny(text[site.At:], `"'`))
		}
		specifier := text[site.At:]
		if end := bytes.IndexAny(specifier[1:], "\"'`\n"); end >= 0 {
			specifier = specifier[:1+end]
		}
		start := site.At + bytes.LastIndexByte(specifier, '/') + 1
		if edit, ok := p.replace(text, start, stemOf(member.File.Path), to); ok {
			p.edits[spot{site.File.Path, start}] = edit
		}
	}
	return p.move(member, to)
}

var componentsOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^components\s*:\s*\{[^{}]*$`) })

// registers reports whether a shorthand is in the components of a Vue file. Its key is
// the name of the tags there, which are renamed with it.
func (p *planner) registers(s *source, at int) bool {
	start := bytes.LastIndex(s.text[:at], []byte("components"))
	return path.Ext(s.Path) == ".vue" && start >= 0 && componentsOption().Match(s.text[start:at])
}

// expand writes a shorthand in full, unless both of its meanings are renamed.
func (p *planner) expand(s *source, shorthand lang.Shorthand) {
	at := spot{s.Path, shorthand.At}
	key, variable := p.old, p.old
	if defined := p.family[at]; defined.Def != nil && isMember(defined.Def) {
		key = p.new
	} else if defined.Def != nil {
		variable = p.new
	}
	for _, m := range s.sites[at.at] {
		switch {
		case !p.inFamily(m):
		case shorthand.Binds || isMember(m.symbol.Def) && m.Use == lang.Mention:
			key = p.new
		default:
			variable = p.new
		}
	}
	if key != variable {
		p.edits[at] = longhand(shorthand, key, variable)
	}
}

func longhand(s lang.Shorthand, key, variable string) Edit {
	return Edit{s.Start, s.End, fmt.Sprintf(s.Long, key, variable), s.At}
}

// editTemplates renames the uses in templates. No trial can vouch for those, so a plain word
// is left if the code has it for something unknown too.
func (p *planner) editTemplates(ctx context.Context) error {
	if p.doubted && !occurrence.Compound(p.old) {
		return nil
	}
	trace, err := p.Trace(ctx, p.symbol, protocol.References, 1)
	if err != nil {
		return err
	}
	for _, edge := range trace.Edges {
		if edge.File.IsCode() {
			continue
		}
		text, err := p.Text(edge.File)
		if err != nil {
			return err
		}
		if edit, ok := p.replace(text, edge.At, p.old, p.new); ok {
			p.edits[spot{edge.File.Path, edge.At}] = edit
		}
	}
	return nil
}

// files returns the edits and the moves by file.
func (p *planner) files() (files []File) {
	edits := map[string][]Edit{}
	for from := range p.moves {
		edits[from] = nil
	}
	for at, edit := range p.edits {
		edits[at.path] = append(edits[at.path], edit)
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		slices.SortFunc(edits[file], func(a, b Edit) int { return a.Start - b.Start })
		// A site at a quote and one at the word after it come to the same edit.
		distinct := slices.CompactFunc(edits[file], func(a, b Edit) bool { return a.Start == b.Start })
		files = append(files, File{p.File(file), distinct, p.newPath(file)})
	}
	return files
}

func (p *planner) newPath(file string) string {
	if moved, ok := p.moves[file]; ok {
		return moved
	}
	return file
}
