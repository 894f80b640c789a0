package lsp

import (
	"context"
	"slices"
	"time"

	wire "go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/wake"
)

const (
	// typingPause is how long a document must rest before its marks are placed anew.
	typingPause = 300 * time.Millisecond
	// After a refresh the publisher rests for several times as long as it took, within
	// these bounds. A checkout that never stops changing then costs the owner little.
	restFactor, leastRest, mostRest = 9, 100 * time.Millisecond, time.Second
)

// A publisher keeps the diagnostics and lenses of the open documents up to date. It sleeps
// until an owner or the editor says that something has changed.
type publisher struct {
	session *session
	due     wake.Signal
	typing  *time.Timer
	// shown is what each document has, by its URI. Only run uses it.
	shown map[string]published
}

type published struct {
	version          int32
	lenses, warnings []protocol.Mark
}

func newPublisher(s *session) *publisher {
	p := &publisher{session: s, due: wake.New(), shown: map[string]published{}}
	p.typing = time.AfterFunc(typingPause, p.wake)
	p.typing.Stop()
	return p
}

func (p *publisher) wake() { p.due.Raise() }

func (p *publisher) wakeAfterTyping() { p.typing.Reset(typingPause) }

func (p *publisher) run(ctx context.Context) {
	for {
		select {
		case <-p.due:
			start := time.Now()
			p.refresh(ctx)
			time.Sleep(min(max(restFactor*time.Since(start), leastRest), mostRest))
		case <-ctx.Done():
			return
		}
	}
}

func (p *publisher) refresh(ctx context.Context) {
	s, before, lensesChanged := p.session, p.shown, false
	p.shown = map[string]published{}
	for _, d := range s.allDocuments() {
		last, known := before[d.uri]
		delete(before, d.uri)
		now, ok := p.compute(d)
		if !ok {
			if known {
				p.shown[d.uri] = last
			}
			continue
		}
		// An edit moves or removes a diagnostic in the editor, even if it is the same here.
		if !known || !slices.Equal(now.warnings, last.warnings) || now.version != last.version && now.warnings != nil {
			p.publish(d.file(), wire.NewOptional(d.version), now.warnings)
		}
		p.shown[d.uri], lensesChanged = now, lensesChanged || !slices.Equal(now.lenses, last.lenses)
	}
	for closed, last := range before {
		if last.warnings != nil {
			p.publish(file{uri: closed}, wire.Optional[int32]{}, nil)
		}
	}
	if lensesChanged && s.client.Capabilities.Workspace.CodeLens.RefreshSupport {
		go func() { _ = s.conn.Call(ctx, wire.MethodWorkspaceCodeLensRefresh, nil, nil) }() // a refusal changes nothing
	}
}

// compute returns what a document should show, if that can be known now.
func (p *publisher) compute(d *document) (now published, ok bool) {
	now.version = d.version
	f, err := p.session.folderOf(d.path)
	if err != nil {
		return now, true
	}
	ctx, ok := f.registered()
	if !ok {
		return now, false
	}
	found, err := p.session.marks(ctx, d.file())
	if err != nil && ctx.Err() == nil {
		p.session.notify(wire.MethodWindowLogMessage, wire.LogMessageParams{Type: wire.MessageTypeWarning, Message: "marks are not up to date: " + err.Error()})
	}
	now.lenses, now.warnings = split(found.Marks)
	return now, err == nil
}

func (p *publisher) publish(f file, version wire.Optional[int32], warnings []protocol.Mark) {
	diagnostics := make([]wire.Diagnostic, len(warnings))
	for i, m := range warnings {
		diagnostics[i] = wire.Diagnostic{
			Range: f.rangeOf(m.Span), Severity: wire.DiagnosticSeverityWarning, Source: wire.NewOptional("roost"), Code: wire.String(m.Kind), Message: wire.String(protocol.Printable(m.Text)),
		}
		switch m.Kind {
		case protocol.StaleMark:
			diagnostics[i].Severity = wire.DiagnosticSeverityInformation
		case protocol.ProblemMark:
			diagnostics[i].Severity = wire.DiagnosticSeverityError
		}
	}
	p.session.notify(wire.MethodTextDocumentPublishDiagnostics, wire.PublishDiagnosticsParams{URI: uri.URI(f.uri), Version: version, Diagnostics: diagnostics})
}
