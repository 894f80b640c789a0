// Package role says what an organization's agent may be: the definitions that ship with
// roost or lie in the user's roles folder, and the vars that narrow one.
//
// Vars only ever take away, and no error repeats the value of one. A [Definition] and a
// [Role] are immutable, and the package keeps no state.
package role

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
)

// Assistant is the definition whose agents are never copied or launched.
const Assistant = "assistant"

//go:embed shipped
var shipped embed.FS

// A Definition is the most that its instances may have.
type Definition struct {
	Version      float64 `json:"roleVersion"`
	Provider     string  `json:"provider"`
	Instructions string  `json:"instructions"`
	// Models are those to choose from. The first is the default.
	Models []string `json:"models"`
	// ModelIDs has the provider's own name for a model, where that differs.
	ModelIDs  map[string]string `json:"modelIds"`
	Tools     []string          `json:"tools"`
	Authority []string          `json:"authority"`
	// Services has the scopes that it needs at each.
	Services map[string][]string `json:"services"`
}

// A Role is a definition with vars applied. Its limits are sorted, and never nil.
type Role struct {
	Name       string
	Definition Definition
	Model      string
	Limits     protocol.Limits
}

// Load returns the role of a definition in the folder, or else of a shipped one.
func Load(dir, name string) (Role, error) {
	if name == "" {
		return Role{}, errors.New(`it needs a "definition"`)
	} else if err := CheckName(name); err != nil {
		return Role{}, fmt.Errorf("its definition %w", err)
	}
	text, err := jsonfile.Read(filepath.Join(dir, name+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		if text, err = shipped.ReadFile("shipped/" + name + ".json"); err != nil {
			return Role{}, fmt.Errorf("there is no definition %s; add roles/%[1]s.json", name)
		}
	}
	var d Definition
	if err == nil {
		d, err = jsonfile.Decode[Definition](text)
	}
	if err = cmp.Or(err, d.check()); err != nil {
		return Role{}, fmt.Errorf("roles/%s.json cannot be used: %w", name, err)
	}
	r := Role{Name: name, Definition: d, Limits: protocol.Limits{Tools: set(d.Tools), Authority: set(d.Authority)}}
	if len(d.Models) > 0 {
		r.Model = d.Models[0]
	}
	return r, nil
}

func (d Definition) check() error {
	switch {
	case d.Version != 1:
		return errors.New(`it needs "roleVersion": 1`)
	case d.Provider == "":
		return errors.New(`it needs a "provider"`)
	}
	// A model goes on a command line, where a leading dash would make it a flag.
	for _, model := range slices.AppendSeq(slices.Clone(d.Models), maps.Values(d.ModelIDs)) {
		if strings.HasPrefix(model, "-") || strings.ContainsFunc(model, unicode.IsControl) {
			return errors.New("a model must be one line, and not start with a dash")
		}
	}
	for _, name := range slices.Concat(d.Tools, d.Authority, slices.Sorted(maps.Keys(d.Services))) {
		if err := CheckName(name); err != nil {
			return fmt.Errorf("the tool, authority or service %w", err)
		}
	}
	return nil
}

// Services returns the services that the role needs, sorted.
func (r Role) Services() []string { return slices.Sorted(maps.Keys(r.Definition.Services)) }

// ModelID returns the role's model as its provider knows it.
func (r Role) ModelID() string { return cmp.Or(r.Definition.ModelIDs[r.Model], r.Model) }

// CheckName keeps a name fit for a file's name, a key and a row of text. The error
// starts with the name, or with its end if it might be a path.
func CheckName(name string) error {
	const longest = 128
	alphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	foreign := func(r rune) bool { return !alphanumeric(r) && !unicode.IsMark(r) && !strings.ContainsRune("._-", r) }
	if strings.IndexFunc(name, alphanumeric) == 0 && !strings.ContainsFunc(name, foreign) && len(name) <= longest {
		return nil
	}
	return fmt.Errorf("%s must be up to %d letters, digits, dots, dashes and underscores, and start with a letter or a digit", jsonfile.Quote(name), longest)
}

func set(names []string) []string {
	sorted := append([]string{}, names...)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}
