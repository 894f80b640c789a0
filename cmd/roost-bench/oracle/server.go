package oracle

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/lsp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
)

// A Server is an oracle that speaks LSP. Its outlines give the definitions, and it is asked
// to go to the definition from every word that spells a sampled name. That is crisper than
// its references, in which each server mixes overrides in a way of its own.
type Server struct {
	Title string
	// Command installs the server, writes any build files that it needs, and gives its command.
	Command func(context.Context, Job) (process.Command, error)
	// Options are its initializationOptions.
	Options lsp.Object
	// Languages maps the extensions of the files to survey, such as ".c", to LSP's language ids.
	Languages map[string]string
	// Quiet is how long it must report no progress, with a file open, to be taken as ready.
	Quiet time.Duration

	// Reads, if set, says whether a file is in the build.
	Reads func(job Job, path string) bool
	// Role, if set, overrules the choice of functions, methods and constructors.
	Role func(Symbol) Role
	// Calls, if set, overrules [Parenthesised] as the test of a use of a definition.
	Calls func(of Symbol, before, after string) bool
	// References also asks for each definition's references, and takes as calls those that
	// spell another name, such as a macro's or super.
	References bool
	// Inactive says that outlines also list code that the build leaves out. The server leads
	// nowhere from the name of such a definition, and it is not sampled.
	Inactive bool
	// Variables are names that hold what is called, besides the variables in the outlines.
	Variables []string
	// Parents, for a server that cannot list implementations, matches the text after a class's
	// name. The names in its first group are asked about, to find the base classes.
	Parents *regexp.Regexp
}

// A Symbol is a row of an outline, with its source.
type Symbol struct {
	lsp.Symbol
	Path, Source string
	// Owner is the symbol around it, or nil.
	Owner *Symbol
	at    lsp.Location
}

// A Role is what a symbol is to a survey.
type Role int

// The roles.
const (
	Ignored   Role = iota
	Unsampled      // see [Definition.Unsampled]
	Sampled
)

// Callable reports whether the symbol is a function, a method or a constructor.
func (s Symbol) Callable() bool {
	return s.Kind == lsp.Function || s.Kind == lsp.Method || s.Kind == lsp.Constructor
}

// Parenthesised reports whether arguments follow a name, perhaps after type arguments.
func Parenthesised(after string) bool {
	after = strings.TrimLeft(after, " \t\r\n")
	if rest := strings.TrimPrefix(after, "::"); strings.HasPrefix(rest, "<") {
		head, _, found := strings.Cut(rest, "(")
		return found && strings.HasSuffix(head, ">") && !strings.ContainsAny(head, ";{")
	}
	return strings.HasPrefix(after, "(")
}

// Name implements Oracle.
func (s Server) Name() string { return s.Title }

// A session is one survey by a server.
type session struct {
	Server
	client    *lsp.Client
	documents []*document
	word      *regexp.Regexp
	survey    Survey
	// symbols are by key, which is the location of the name.
	symbols map[string]*Symbol
	// variables has the names through which a call might run anything.
	variables map[string]bool
	// implementations has the keys of the overrides of each target that has been asked about.
	implementations map[string][]string
	// parents has the keys of each class's bases.
	parents map[string][]string
}

// Survey implements Oracle.
func (s Server) Survey(ctx context.Context, job Job) (*Survey, error) {
	v := &session{
		Server: s, word: regexp.MustCompile(`[\pL_$][\pL\pN_$]*`), survey: Survey{Partial: true},
		symbols: map[string]*Symbol{}, variables: map[string]bool{},
		implementations: map[string][]string{}, parents: map[string][]string{},
	}
	if err := v.start(ctx, job); err != nil {
		return nil, err
	}
	job.Folder.Log.Info("outlining", "files", len(v.documents))
	if err := v.visit(ctx, v.documents, v.outline); err != nil {
		return nil, err
	}
	drawn := job.Draw(v.survey.Definitions)
	names := v.spellings(drawn)
	job.Folder.Log.Info("resolving", "names", len(names))
	spelling := slices.DeleteFunc(slices.Clone(v.documents), func(d *document) bool {
		return !slices.ContainsFunc(v.word.FindAllString(d.text, -1), func(word string) bool { return names[word] })
	})
	err := v.visit(ctx, spelling, func(ctx context.Context, d *document) error {
		return errors.Join(v.resolve(ctx, d, names), v.references(ctx, d, drawn))
	})
	v.addBases()
	v.addIndirectCalls()
	return &v.survey, err
}

func (v *session) start(ctx context.Context, job Job) (err error) {
	// The files are listed first, as a build adds others.
	if v.documents, err = readDocuments(job.Checkout, v.Languages); err != nil {
		return err
	}
	command, err := v.Command(ctx, job)
	if err != nil {
		return err
	}
	v.documents = slices.DeleteFunc(v.documents, func(d *document) bool { return v.Reads != nil && !v.Reads(job, d.path) })
	if len(v.documents) == 0 {
		return errors.New("there is no file for " + v.Title + " to read")
	}
	if v.client, err = lsp.Start(ctx, job.Sandbox, command, v.Options); err != nil {
		return err
	}
	// Some servers start to index only when a file is opened.
	return v.visit(ctx, v.documents[:1], func(ctx context.Context, d *document) error {
		_, _ = v.client.Outline(ctx, d.path) // it may refuse until it is ready
		return v.client.Settle(ctx, v.Quiet)
	})
}

// visit has each document open in turn.
func (v *session) visit(ctx context.Context, documents []*document, ask func(context.Context, *document) error) error {
	for _, d := range documents {
		shut, err := v.client.Open(ctx, d.path, d.language, d.text)
		if err != nil {
			return err
		}
		if err := errors.Join(ask(ctx, d), shut()); err != nil {
			return err
		}
	}
	return nil
}

func (v *session) outline(ctx context.Context, d *document) error {
	symbols, err := v.client.Outline(ctx, d.path)
	if err != nil {
		return err
	}
	v.survey.Files = append(v.survey.Files, d.path)
	return v.define(ctx, d, symbols, nil)
}

func (v *session) define(ctx context.Context, d *document, symbols []lsp.Symbol, owner *Symbol) error {
	for _, row := range symbols {
		s := &Symbol{row, d.path, d.slice(row.Range), owner, lsp.Location{Path: d.path, Position: row.SelectionRange.Start}}
		// An outline adorns names, as in "f(int)", and may select "A::f" where uses lead to "f".
		if words := v.word.FindAllStringIndex(d.slice(row.SelectionRange), -1); len(words) > 0 {
			start, last := d.offset(row.SelectionRange.Start), words[len(words)-1]
			s.Name, s.at = d.text[start+last[0]:start+last[1]], d.location(start+last[0])
		}
		v.symbols[s.at.String()] = s
		if s.Kind == lsp.Variable || s.Kind == lsp.Field {
			v.variables[s.Name] = true
		}
		role := v.role(*s)
		if role == Sampled && v.Inactive {
			if keys, err := v.keys(ctx, "definition", s.at); err != nil {
				return err
			} else if len(keys) == 0 {
				role = Unsampled
			}
		}
		if role != Ignored {
			v.survey.Definitions = append(v.survey.Definitions, Definition{
				Site: site(s.at), Name: s.Name, Key: s.at.String(),
				From: row.Range.Start.Line + 1, To: row.Range.End.Line + 1, Unsampled: role == Unsampled,
			})
		}
		if err := errors.Join(v.findParents(ctx, d, s), v.define(ctx, d, row.Children, s)); err != nil {
			return err
		}
	}
	return nil
}

func (v *session) role(s Symbol) Role {
	switch {
	case v.Role != nil:
		return v.Role(s)
	case s.Callable():
		return Sampled
	}
	return Ignored
}

func site(at lsp.Location) sample.Site { return sample.Site{Path: at.Path, Line: at.Line + 1} }
