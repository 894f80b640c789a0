package provider

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
)

// Find returns a provider from the file, which need not exist, or else a built-in
// one. A leading ~ in its paths is home. An error is a [protocol.Refusal].
func Find(name, file, home string) (Provider, error) {
	entries, err := read(file)
	if err != nil {
		return Provider{}, protocol.Refuse(protocol.BadArgument, "%s cannot be used: %v; mend it and launch again", file, err)
	}
	p, known := builtIn()[name]
	if entry, ok := entries[name]; ok {
		p, err = jsonfile.DecodePart[Provider](entry)
	} else if !known {
		names := slices.AppendSeq(slices.Collect(maps.Keys(builtIn())), maps.Keys(entries))
		slices.Sort(names)
		refusal := protocol.Refuse(protocol.NotFound, "there is no provider %.80q; choose another, or add it to %s", name, file)
		refusal.Candidates = slices.Compact(names)
		return Provider{}, refusal
	}
	if p.Name = name; err == nil {
		err = p.complete(home)
	}
	if err != nil {
		return Provider{}, protocol.Refuse(protocol.BadArgument, "the provider %q in %s is faulty: %v", name, file, err)
	}
	return p, nil
}

// read leaves each entry as it is, so that a faulty one spoils no other.
func read(file string) (map[string]json.RawMessage, error) {
	text, err := jsonfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return jsonfile.Decode[map[string]json.RawMessage](text)
}
