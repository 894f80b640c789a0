package chart

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/org/role"
)

// Roots is agents.json: the root agents, which every organization copies. They have nothing to do with indexed folders.
type Roots struct {
	Version float64              `json:"agentsVersion"`
	Agents  map[string]rootAgent `json:"agents"`
}

type rootAgent struct {
	agent
	ExcludeOrgs []string `json:"excludeOrgs"`
}

// An agent is what every kind of entry says of one.
type agent struct {
	Definition string    `json:"definition"`
	Vars       role.Vars `json:"vars"`
}

// A File is an organization's file at one moment.
type File struct {
	Version  float64             `json:"orgVersion"`
	Services map[string]Service  `json:"services"`
	Roles    map[string]instance `json:"roles"`
	Projects map[string]project  `json:"projects"`

	// Revision is the digest of its text.
	Revision [sha256.Size]byte `json:"-"`
	// defined has the agents that its projects define, by instance name.
	defined map[string][]claim
}

// A Service says where an organization has one.
type Service struct {
	Origin string `json:"origin"`
	// AllowHTTP lets a secret leave the machine unencrypted.
	AllowHTTP bool `json:"allowHttp"`
}

type instance struct {
	agent
	Credentials map[string]Credential `json:"credentials"`
}

// A Credential says where an organization's own instance has its secret.
type Credential struct {
	File     string `json:"file"`
	RotateBy string `json:"rotateBy"`
}

type project struct {
	Root   string           `json:"root"`
	Agents map[string]entry `json:"agents"`
}

// An entry defines an agent, or else narrows or excludes an inherited one.
type entry struct {
	agent
	Exclude bool `json:"exclude"`
}

func (e entry) defines() bool { return e.Definition != "" && !e.Exclude }

// ParseRoots reads the text of agents.json.
func ParseRoots(text []byte) (Roots, error) {
	roots, err := jsonfile.Decode[Roots](text)
	if err == nil && roots.Version != 1 && (roots.Version != 0 || roots.Agents != nil) {
		err = jsonfile.Position(text, errors.New(`it needs "agentsVersion": 1`), "agentsVersion")
	}
	if err = cmp.Or(err, checkNames(text, "agent", roots.Agents, "agents")); err != nil {
		return Roots{}, err
	}
	return roots, nil
}

// ParseFile reads the text of an organization's file.
func ParseFile(text []byte) (*File, error) {
	f, err := jsonfile.Decode[File](text)
	if err == nil && f.Version != 1 {
		err = jsonfile.Position(text, errors.New(`it needs "orgVersion": 1`), "orgVersion")
	}
	err = cmp.Or(err, checkNames(text, "instance", f.Roles, "roles"), checkNames(text, "project", f.Projects, "projects"))
	f.Revision, f.defined = sha256.Sum256(text), map[string][]claim{}
	for id, p := range sorted(f.Projects) {
		if err == nil {
			err = cmp.Or(checkNames(text, "agent", p.Agents, "projects", id, "agents"), p.checkRoot(text, id))
		}
		for name, e := range p.Agents {
			if c := (claim{e.agent, name, id}); e.defines() {
				f.defined[c.instance()] = append(f.defined[c.instance()], c)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return &f, nil
}

// checkNames checks the keys of the object that the text has under these keys.
func checkNames[V any](text []byte, kind string, named map[string]V, under ...string) error {
	for name := range sorted(named) {
		if err := role.CheckName(name); err != nil {
			return jsonfile.Position(text, fmt.Errorf("the name of the %s %w", kind, err), append(under, name)...)
		}
	}
	return nil
}

// sorted yields a map in order, so that the same files always get the same refusal.
func sorted[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}
