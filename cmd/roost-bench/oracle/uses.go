package oracle

import (
	"context"
	"regexp"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/lsp"
)

// spellings gives the names of the definitions, and those that they are imported "as".
func (v *session) spellings(drawn []Definition) map[string]bool {
	names := map[string]bool{}
	for _, d := range drawn {
		names[d.Name] = true
	}
	alias := regexp.MustCompile(`(\w+) as (\w+)`)
	for _, d := range v.documents {
		for _, m := range alias.FindAllStringSubmatch(d.text, -1) {
			if names[m[1]] {
				names[m[2]] = true
			}
		}
	}
	return names
}

// keys asks a question about a location, and gives the answer as keys.
func (v *session) keys(ctx context.Context, what string, at lsp.Location) (keys []string, err error) {
	locations, err := v.client.Locate(ctx, what, at)
	for _, location := range locations {
		keys = append(keys, location.String())
	}
	return keys, err
}

// resolve adds a use for each word in a document that is one of the names.
func (v *session) resolve(ctx context.Context, d *document, names map[string]bool) error {
	for _, span := range v.word.FindAllStringIndex(d.text, -1) {
		name := d.text[span[0]:span[1]]
		if !names[name] {
			continue
		}
		at := d.location(span[0])
		if s := v.symbols[at.String()]; s != nil && (s.Callable() || s.Kind == lsp.Class) {
			continue
		}
		targets, err := v.keys(ctx, "definition", at)
		if err != nil {
			return err
		}
		use := Use{Site: site(at), Name: name, Call: Parenthesised(d.text[span[1]:]), Targets: targets}
		for _, target := range targets {
			if s := v.symbols[target]; s != nil && v.Calls != nil {
				use.Call = v.Calls(*s, d.text[:span[0]], d.text[span[1]:])
			}
		}
		v.survey.Uses = append(v.survey.Uses, use)
		if err := v.findImplementations(ctx, use, at); err != nil {
			return err
		}
	}
	return nil
}

// addIndirectCalls marks the calls of variables. A server leads from them to the variable,
// and does not say what it holds.
func (v *session) addIndirectCalls() {
	for _, d := range v.documents {
		for _, span := range v.word.FindAllStringIndex(d.text, -1) {
			name := d.text[span[0]:span[1]]
			if (v.variables[name] || slices.Contains(v.Variables, name)) && Parenthesised(d.text[span[1]:]) {
				v.survey.Uses = append(v.survey.Uses, Use{Site: site(d.location(span[0])), Call: true})
			}
		}
	}
}

// references adds the uses, under other names, of the sampled definitions in a document.
func (v *session) references(ctx context.Context, in *document, drawn []Definition) error {
	for _, d := range drawn {
		if !v.References || d.Path != in.path {
			continue
		}
		locations, err := v.client.Locate(ctx, "references", v.symbols[d.Key].at)
		if err != nil {
			return err
		}
		for _, at := range locations {
			i := slices.IndexFunc(v.documents, func(d *document) bool { return d.path == at.Path })
			if i < 0 {
				continue
			}
			rest := v.documents[i].text[v.documents[i].offset(at.Position):]
			// A reference may span a whole call, and so begin with its receiver.
			if span := v.word.FindStringIndex(rest); span != nil && rest[span[0]:span[1]] != d.Name && Parenthesised(rest[span[1]:]) {
				v.survey.Uses = append(v.survey.Uses, Use{Site: site(at), Name: rest[span[0]:span[1]], Call: true, Targets: []string{d.Key}})
			}
		}
	}
	return nil
}
