package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
)

// kinds are the kinds of symbol that an editor can show.
type kinds struct{ ValueSet []wire.SymbolKind }

func (k kinds) of(d protocol.Definition) wire.SymbolKind {
	switch d.Kind {
	case "file":
		return wire.SymbolKindFile
	case "function":
		return wire.SymbolKindFunction
	case "method":
		return wire.SymbolKindMethod
	case "interface":
		return wire.SymbolKindInterface
	case "const":
		return wire.SymbolKindConstant
	case "var":
		return wire.SymbolKindVariable
	case "field":
		return wire.SymbolKindField
	case "module":
		return wire.SymbolKindModule
	case "section":
		return wire.SymbolKindString
	case "struct":
		if slices.Contains(k.ValueSet, wire.SymbolKindStruct) { // the first editors had no such kind
			return wire.SymbolKindStruct
		}
	}
	return wire.SymbolKindClass
}

// container returns what a definition's qualified name has before its own.
func container(d protocol.Definition) string {
	qualified := strings.TrimPrefix(d.ID, d.Path+"#")
	return qualified[:max(0, strings.LastIndex(qualified, "."+d.Name))]
}

func information(f file, d protocol.Definition, k kinds, span protocol.Span) wire.SymbolInformation {
	info := wire.SymbolInformation{BaseSymbolInformation: wire.BaseSymbolInformation{Name: d.Name, Kind: k.of(d)}, Location: f.location(span)}
	if outer := container(d); outer != "" {
		info.ContainerName = &outer
	}
	return info
}

// workspaceSymbols takes the best of each folder in turn. It fails only if they all do.
func (s *session) workspaceSymbols(ctx context.Context, params wire.WorkspaceSymbolParams) (symbols []wire.SymbolInformation, err error) {
	if params.Query == "" {
		return nil, nil
	}
	var lists [][]wire.SymbolInformation
	var roots []string
	longest := 0
	for _, f := range s.allFolders() {
		found, failure := ask[protocol.Definitions](ctx, f, "editor_symbols", arguments{Query: params.Query})
		if err = cmp.Or(err, failure); failure != nil || slices.Contains(roots, found.Workspace) {
			continue
		}
		namer, list := s.fileNamer(found.Workspace), make([]wire.SymbolInformation, len(found.Definitions))
		for i, d := range found.Definitions {
			list[i] = information(namer.file(d.Path), d, s.client.Capabilities.Workspace.Symbol.SymbolKind, d.Span)
		}
		lists, roots, longest = append(lists, list), append(roots, found.Workspace), max(longest, len(list))
	}
	if lists == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	for rank := range longest {
		for _, list := range lists {
			if rank < len(list) {
				symbols = append(symbols, list[rank])
			}
		}
	}
	return symbols, nil
}

// documentSymbols gives a tree to an editor that takes one, and a list to any other.
func (s *session) documentSymbols(ctx context.Context, params wire.DocumentSymbolParams) (any, error) {
	f, wanted := s.file(params.TextDocument.URI), s.client.Capabilities.TextDocument.DocumentSymbol
	outline, err := askAbout[protocol.Definitions](ctx, s, f, "editor_outline", arguments{})
	if wanted.HierarchicalDocumentSymbolSupport {
		tree, _ := nest(f, wanted.SymbolKind, nil, outline.Definitions)
		return tree, err
	}
	list := make([]wire.SymbolInformation, len(outline.Definitions))
	for i, d := range outline.Definitions {
		list[i] = information(f, d, wanted.SymbolKind, d.Extent)
	}
	return list, err
}

// nest makes a tree of the first definitions of an outline, as far as they lie within
// outer, and returns the rest.
func nest(f file, k kinds, outer *protocol.Definition, outline []protocol.Definition) (tree []wire.DocumentSymbol, rest []protocol.Definition) {
	for rest = outline; len(rest) > 0; {
		d := rest[0]
		// Two that share their extent, as in "var a, b int", are side by side.
		if outer != nil && (d.Extent == outer.Extent || outer.Extent.End().Before(d.Extent.End())) {
			break
		}
		symbol := wire.DocumentSymbol{Name: d.Name, Kind: k.of(d), Detail: &d.Signature, Range: f.rangeOf(d.Extent), SelectionRange: f.rangeOf(d.Span)}
		if owner := container(d); outer == nil && owner != "" { // a method that is written outside its type
			symbol.Name = owner + "." + d.Name
		}
		symbol.Children, rest = nest(f, k, &d, rest[1:])
		tree = append(tree, symbol)
	}
	return tree, rest
}
