package lsp

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"
	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/protocol"
)

// A client is what roost needs of all that an editor says in initialize.
type client struct {
	ClientInfo        struct{ Name string }
	RootURI, RootPath string
	WorkspaceFolders  []struct{ URI string }
	Capabilities      struct {
		Window    struct{ WorkDoneProgress bool }
		Workspace struct {
			CodeLens      struct{ RefreshSupport bool }
			Symbol        struct{ SymbolKind kinds }
			WorkspaceEdit struct{ ResourceOperations []string }
		}
		TextDocument struct {
			Rename         struct{ PrepareSupport bool }
			Hover          struct{ ContentFormat []wire.MarkupKind }
			DocumentSymbol struct {
				HierarchicalDocumentSymbolSupport bool
				SymbolKind                        kinds
			}
		}
	}
}

func (c *client) name() string { return cmp.Or(c.ClientInfo.Name, "editor") }

// readsMarkdown goes by the editor's order of preference.
func (c *client) readsMarkdown() bool {
	formats := c.Capabilities.TextDocument.Hover.ContentFormat
	return len(formats) > 0 && formats[0] == wire.MarkupKindMarkdown
}

// encodeURI returns a URI as the editor can read it. Eglot, as of Emacs 30, takes an escaped
// byte beyond ASCII for a character, and then knows the file for none of its buffers.
func (c *client) encodeURI(uri string) string {
	if c.ClientInfo.Name != "Eglot" {
		return uri
	}
	path := pathOf(uri)
	if !utf8.ValidString(path) {
		return uri
	}
	var spelt strings.Builder
	for _, r := range path {
		if r == '/' || r > unicode.MaxASCII {
			spelt.WriteRune(r)
		} else {
			spelt.WriteString(url.PathEscape(string(r)))
		}
	}
	return "file://" + spelt.String()
}

// roots returns the folders that the editor names, in the newest of the three ways.
func (c *client) roots() (paths []string) {
	for _, f := range c.WorkspaceFolders {
		paths = append(paths, pathOf(f.URI))
	}
	if paths == nil {
		paths = []string{cmp.Or(pathOf(c.RootURI), c.RootPath)}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (s *session) initialize(params []byte) (*wire.InitializeResult, error) {
	// A capability of the wrong type counts as absent: Lua cannot tell {} from [].
	err := json.Unmarshal(params, &s.client)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || misfit.Field == "") {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the params of initialize must be an object"}
	}
	s.phase.Store(serving)
	if s.cfg.Handler.Trust != protocol.AsUser {
		s.show(wire.MessageTypeWarning, "roost: this editor has an agent's identity, so it has only that agent's commands; start it outside the agent's session")
	}
	roots := s.client.roots()
	if s.cfg.Fixed || len(roots) == 0 {
		roots = []string{s.cfg.Dir}
	}
	for _, root := range roots {
		s.addFolder(root)
	}
	go s.publisher.run(s.life)

	yes := wire.Boolean(true)
	return &wire.InitializeResult{
		ServerInfo: wire.ServerInfo{Name: "roost", Version: wire.NewOptional(s.cfg.Handler.Version)},
		Capabilities: wire.ServerCapabilities{
			PositionEncoding: wire.PositionEncodingKindUTF16,
			TextDocumentSync: &wire.TextDocumentSyncOptions{OpenClose: new(true), Change: new(wire.TextDocumentSyncKindIncremental), Save: yes},
			HoverProvider:    yes, DefinitionProvider: yes, ReferencesProvider: yes, ImplementationProvider: yes,
			DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes, CallHierarchyProvider: yes,
			RenameProvider:         s.client.renameProvider(),
			CodeLensProvider:       &wire.CodeLensOptions{ResolveProvider: new(false)},
			ExecuteCommandProvider: wire.ExecuteCommandOptions{Commands: s.commands()},
			Workspace:              &wire.WorkspaceOptions{WorkspaceFolders: &wire.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes}},
		},
	}, nil
}
