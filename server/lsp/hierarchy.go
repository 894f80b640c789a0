package lsp

import (
	"context"
	"encoding/json"

	wire "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/roost/roost/protocol"
)

// item keeps the definition's id as its data, which outlasts the edits that move it.
func (s *session) item(namer fileNamer, d protocol.Definition) wire.CallHierarchyItem {
	f := namer.file(d.Path)
	return wire.CallHierarchyItem{
		Name: d.Name, Kind: s.client.Capabilities.TextDocument.DocumentSymbol.SymbolKind.of(d), Detail: &d.ID,
		URI: uri.URI(f.uri), Range: f.rangeOf(d.Extent), SelectionRange: f.rangeOf(d.Span), Data: wire.LSPAny(encode(d.ID)),
	}
}

func (s *session) prepareCalls(ctx context.Context, params wire.CallHierarchyPrepareParams) (items []wire.CallHierarchyItem, err error) {
	meaning, err := s.locate(ctx, params.TextDocumentPositionParams, false)
	namer := s.fileNamer(meaning.Workspace)
	for _, d := range meaning.Definitions {
		items = append(items, s.item(namer, d))
	}
	return items, err
}

// eachCall visits the far ends of an item's calls, each with the ranges of its sites.
func (s *session) eachCall(ctx context.Context, of wire.CallHierarchyItem, relation protocol.Relation, visit func(wire.CallHierarchyItem, []wire.Range)) error {
	var id string
	_ = json.Unmarshal(of.Data, &id) // an item that has lost its data is found by its position
	usage, err := s.trace(ctx, wire.TextDocumentPositionParams{TextDocument: wire.TextDocumentIdentifier{URI: of.URI}, Position: of.SelectionRange.Start}, id, relation)
	namer := s.fileNamer(usage.Workspace)
	for _, sites := range usage.Sites {
		visit(s.item(namer, *sites.Other), namer.file(sites.Path).ranges(sites.Spans))
	}
	return err
}

func (s *session) incomingCalls(ctx context.Context, params wire.CallHierarchyIncomingCallsParams) (calls []wire.CallHierarchyIncomingCall, err error) {
	err = s.eachCall(ctx, params.Item, protocol.Callers, func(caller wire.CallHierarchyItem, ranges []wire.Range) {
		calls = append(calls, wire.CallHierarchyIncomingCall{From: caller, FromRanges: ranges})
	})
	return calls, err
}

func (s *session) outgoingCalls(ctx context.Context, params wire.CallHierarchyOutgoingCallsParams) (calls []wire.CallHierarchyOutgoingCall, err error) {
	err = s.eachCall(ctx, params.Item, protocol.Callees, func(callee wire.CallHierarchyItem, ranges []wire.Range) {
		calls = append(calls, wire.CallHierarchyOutgoingCall{To: callee, FromRanges: ranges})
	})
	return calls, err
}
