package lsp

import (
	"context"

	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
)

func (s *session) locate(ctx context.Context, at wire.TextDocumentPositionParams, explain bool) (protocol.Meaning, error) {
	f := s.file(at.TextDocument.URI)
	args := f.at(at.Position)
	args.Explain = explain
	return askAbout[protocol.Meaning](ctx, s, f, "editor_locate", args)
}

// trace starts from a position, or from a symbol's id unless that is empty.
func (s *session) trace(ctx context.Context, at wire.TextDocumentPositionParams, symbol string, relation protocol.Relation) (protocol.Usage, error) {
	f := s.file(at.TextDocument.URI)
	args := f.at(at.Position)
	args.Symbol, args.Relation = symbol, relation
	return askAbout[protocol.Usage](ctx, s, f, "editor_trace", args)
}

func (s *session) definition(ctx context.Context, params wire.DefinitionParams) (locations []wire.Location, err error) {
	meaning, err := s.locate(ctx, params.TextDocumentPositionParams, false)
	namer := s.fileNamer(meaning.Workspace)
	for _, d := range meaning.Definitions {
		locations = append(locations, namer.file(d.Path).location(d.Span))
	}
	return locations, err
}

func (s *session) references(ctx context.Context, params wire.ReferenceParams) ([]wire.Location, error) {
	usage, err := s.trace(ctx, params.TextDocumentPositionParams, "", protocol.References)
	return s.locations(usage, params.Context.IncludeDeclaration), err
}

func (s *session) implementation(ctx context.Context, params wire.ImplementationParams) ([]wire.Location, error) {
	usage, err := s.trace(ctx, params.TextDocumentPositionParams, "", protocol.Implementations)
	return s.locations(usage, false), err
}

func (s *session) locations(usage protocol.Usage, withDeclaration bool) (locations []wire.Location) {
	namer, declared := s.fileNamer(usage.Workspace), usage.Symbol
	if withDeclaration && declared.Path != "" {
		locations = append(locations, namer.file(declared.Path).location(declared.Span))
	}
	for _, sites := range usage.Sites {
		f := namer.file(sites.Path)
		for _, span := range sites.Spans {
			if span != declared.Span || sites.Path != declared.Path {
				locations = append(locations, f.location(span))
			}
		}
	}
	return locations
}
