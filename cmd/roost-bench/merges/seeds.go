package merges

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/protocol"
)

// texts are files by their paths.
type texts map[string]string

// A project is the source of the base commit, with its outline.
type project struct {
	language
	files       texts
	definitions []protocol.Definition
}

// A seed is two changes that may each build, and break when they are merged. They are made as
// text, so the checker has the last word on both.
type seed struct {
	about string
	// base is what both sides start with besides the project.
	base, ours, theirs texts
}

// A language is how to spell the seeds.
type language struct {
	// parameter is a required one, which takes a number. A method's comes after its receiver.
	parameter string
	// contract returns the files of an interface's seed, beside a file that has a text. It is nil if there are no interfaces.
	contract func(file, text, name string) seed
}

func languages() map[string]language {
	return map[string]language{
		"go":         {"extra int", goContract},
		"typescript": {"extra: number", typescriptContract},
		"python":     {"extra", nil},
	}
}

// seeds returns, in an order that a number decides, functions that each make a seed with a new name or decline. The kinds take turns.
func (p project) seeds(order uint64) (all []func(name string) (seed, bool)) {
	named := map[string]int{}
	for _, d := range p.definitions {
		named[d.Name]++
	}
	// Text can be replaced safely only for a name that means one thing.
	unique := slices.DeleteFunc(slices.Clone(p.definitions), func(d protocol.Definition) bool { return named[d.Name] > 1 || len(d.Name) < 6 })
	callable := slices.DeleteFunc(slices.Clone(unique), func(d protocol.Definition) bool { return !isCallable(d) })
	unique, callable = sample.Shuffled(unique, order), sample.Shuffled(callable, order+1)
	for i := range min(len(unique), len(callable)) {
		all = append(all,
			func(name string) (seed, bool) {
				return p.withNewUse("a new name for", unique[i], p.renamed(unique[i], name), name, order)
			},
			func(name string) (seed, bool) {
				return p.withNewUse("a parameter added to", callable[i], p.widened(callable[i], name), name, order)
			})
		if file := unique[i].Path; p.contract != nil && i%4 == 3 {
			all = append(all, func(name string) (seed, bool) { return p.contract(file, p.files[file], name), true })
		}
	}
	return all
}

func isCallable(d protocol.Definition) bool { return d.Kind == "function" || d.Kind == "method" }

func word(name string) *regexp.Regexp {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
}

// replaced returns the files that change when every match of a pattern is replaced.
func (p project) replaced(pattern *regexp.Regexp, with string) texts {
	changed := texts{}
	for file, text := range p.files {
		if pattern.MatchString(text) {
			changed[file] = pattern.ReplaceAllString(text, with)
		}
	}
	return changed
}

func (p project) renamed(d protocol.Definition, name string) texts {
	return p.replaced(word(d.Name), "${0}"+name)
}

// widened gives a function a new first parameter, and each call an argument.
func (p project) widened(d protocol.Definition, name string) texts {
	const mark = "\x00"
	text := p.files[d.Path]
	end := d.Span.End().Offset([]byte(text))
	head := regexp.MustCompile(`^\((\s*(self|cls)\b,?)?`).FindString(text[end:])
	if head == "" {
		return nil
	}
	parameters := strings.TrimSuffix(head, ",")
	if head != "(" {
		parameters += ", "
	}
	p.files = maps.Clone(p.files)
	p.files[d.Path] = text[:end] + mark + parameters + strings.Replace(p.parameter, "extra", "extra"+name, 1) + ", " + text[end+len(head):]
	changed := p.replaced(regexp.MustCompile(word(d.Name).String()+`\(`), "${0}0, ")
	if changed[d.Path] == "" {
		changed[d.Path] = p.files[d.Path]
	}
	changed[d.Path] = strings.Replace(changed[d.Path], mark, "", 1)
	return changed
}

// withNewUse returns the seed whose other side copies, under a new name, a function that mentions a definition.
func (p project) withNewUse(way string, d protocol.Definition, ours texts, name string, order uint64) (seed, bool) {
	mention := word(d.Name)
	for _, user := range sample.Shuffled(p.definitions, order) {
		if !isCallable(user) || user.ID == d.ID || ours[user.Path] == "" {
			continue
		}
		text := p.files[user.Path]
		offset := func(at protocol.Position) int { return at.Offset([]byte(text)) }
		start, named, end := offset(user.Extent.Start()), offset(user.Span.End()), offset(user.Extent.End())
		if !mention.MatchString(text[named:end]) {
			continue
		}
		start = strings.LastIndexByte(text[:start], '\n') + 1
		if rest := strings.IndexByte(text[end:], '\n'); rest >= 0 {
			end += rest
		}
		again := text[:end] + "\n\n" + text[start:named] + name + text[named:]
		return seed{about: way + " " + d.ID + ", and a copy of " + user.ID, ours: ours, theirs: texts{user.Path: again}}, true
	}
	return seed{}, false
}

// contractSeed adds a method to an interface, against a new implementation. before and after are
// the interface's file. In all three, NAME stands for a name, and LOWER for that in lower case.
func contractSeed(file, name, before, after, second string) seed {
	at := func(stem, text string) texts {
		return texts{path.Join(path.Dir(file), stem+strings.ToLower(name)+path.Ext(file)): strings.NewReplacer("NAME", name, "LOWER", strings.ToLower(name)).Replace(text)}
	}
	return seed{"a method added to an interface beside " + file + ", and a new implementation", at("sink", before), at("sink", after), at("drain", second)}
}

func goContract(file, text, name string) seed {
	clause := regexp.MustCompile(`(?m)^package \w+`).FindString(text) + "\n\n"
	clause = strings.Replace(clause, "_test\n", "\n", 1)
	const use = "\nfunc pourNAME(s sinkNAME) { s.Put(1) }\n"
	return contractSeed(file, name,
		clause+"type sinkNAME interface{ Put(int) }\n"+use,
		clause+"type sinkNAME interface {\n\tPut(int)\n\tFlush()\n}\n"+use,
		clause+"type drainNAME struct{}\n\nfunc (drainNAME) Put(int) {}\n\nfunc runNAME() { pourNAME(drainNAME{}) }\n")
}

func typescriptContract(file, _, name string) seed {
	return contractSeed(file, name,
		"export interface SinkNAME {\n  put(n: number): void\n}\n",
		"export interface SinkNAME {\n  put(n: number): void\n  flush(): void\n}\n",
		"import { SinkNAME } from './sinkLOWER'\n\nexport class DrainNAME implements SinkNAME {\n  put(n: number): void {}\n}\n")
}
