// Package tools declares every capability of roost, one file per tool.
//
// A tool is declared once: a struct of arguments, a handler and a text form. Its
// MCP schema, its subcommand and its row in the reference all come from that
// declaration. The package knows nothing of transports. Handlers keep no state
// and may run concurrently.
package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/roost/roost/protocol"
)

// All returns the declaration of every tool, in the order in which they are listed.
func All() []Tool {
	return []Tool{
		orientTool(), searchTool(), viewTool(), traceTool(), impactTool(), checkTool(), renameTool(),
		rememberTool(), recallTool(), forgetTool(), peersTool(), sendTool(), statusTool(), serviceCallTool(),
		inboxTool(), ingestTool(), rootsTool(), discoverTool(), instancesTool(), metricsTool(),
		routesTool(), unusedTool(), ignoredTool(),
		agentCreateTool(), agentListTool(), agentRenameTool(), agentDeleteTool(), bundleGetTool(), bundleSetTool(),
		agentLaunchTool(), agentRunsTool(), agentPromptTool(), agentOutputTool(), agentStopTool(),
		worktreesTool(), diffTool(), landTool(), discardTool(),
		memoryReviewTool(), memoryHistoryTool(), memoryRestoreTool(), memoryPurgeTool(), memoryFoldersTool(), memoryReleaseTool(), memoryAdoptTool(),
		exportTool(), importTool(),
		editorSymbolsTool(), editorOutlineTool(), editorLocateTool(), editorTraceTool(), editorRenameTool(), editorMarksTool(), sessionNewsTool(),
		orgListTool(), orgViewTool(), orgResolveTool(), credentialBindTool(), credentialRevokeTool(), auditTool(),
	}
}

// A Tool is one capability.
type Tool struct {
	Name        string
	Description string
	// Example is a shell command that calls the tool.
	Example string
	// Everyday tools are listed by default, and an agent may call them. The rest are listed
	// only with --tools all, and are the user's unless they are ForAgents or ForHooks.
	Everyday  bool
	ForAgents bool
	// ForHooks marks a tool that a client calls for its agent. It is not listed by default, and is
	// open to every agent whatever its role, so it must itself keep to the role's tools.
	ForHooks bool
	// CodeOnly marks a tool that only reads code. It works without the store, and is open
	// to an agent that has lost its token.
	CodeOnly bool
	// Writes marks a tool that may change something, so must never run twice.
	Writes bool
	// Additive marks a tool whose writes remove and overwrite nothing: they add a record, or
	// a version of one.
	Additive bool
	// Outward marks a tool whose effects reach past roost, to a service or an agent's program.
	Outward bool
	// Retries marks a tool that writes and may be sent again all the same, since it takes
	// effect once for each [protocol.WriteKey].
	Retries bool

	handler
}

// A Result is a tool's answer in both of its forms.
type Result struct {
	// Value is the JSON form, one of the result types of package protocol.
	Value any
	// Text says the same in few tokens.
	Text string
	// News is what happened elsewhere that the caller should hear of, a line each.
	News []string
}

// A request is what a handler has besides its arguments.
type request struct {
	*Env
	Caller protocol.Caller
}

type handler struct {
	arguments, result reflect.Type
	params            func() []Param
	run               func(ctx context.Context, req request, arguments any) (Result, error)
}

// handle joins a handler that takes arguments A with the text form of its result R.
func handle[A, R any](run func(context.Context, request, A) (R, error), text func(R) string) handler {
	return handler{
		arguments: reflect.TypeFor[A](),
		result:    reflect.TypeFor[R](),
		params:    sync.OnceValue(func() []Param { return paramsOf(reflect.TypeFor[A]()) }),
		run: func(ctx context.Context, req request, arguments any) (Result, error) {
			value, err := run(ctx, req, *arguments.(*A))
			if err != nil {
				return Result{}, err
			}
			return Result{Value: value, Text: text(value)}, nil
		},
	}
}

// Call runs the tool with arguments, a JSON object or nothing. An error that the
// caller can mend is a [protocol.Refusal].
func (t Tool) Call(ctx context.Context, env *Env, caller protocol.Caller, arguments json.RawMessage) (Result, error) {
	req := request{env, caller}
	result, err := t.call(ctx, req, arguments)
	t.recordActivity(ctx, req, arguments, result, err)
	return result, t.redactRefusal(req, err)
}

func (t Tool) call(ctx context.Context, req request, arguments json.RawMessage) (Result, error) {
	if err := t.authorize(req); err != nil {
		return Result{}, err
	}
	decoded, err := t.decode(arguments)
	if err != nil {
		return Result{}, err
	}
	news := req.listen(decoded)
	result, err := t.run(ctx, req, decoded)
	if err == nil {
		result.News = news()
	}
	return result, err
}

// ResultFields returns the names of the fields of the tool's JSON result.
func (t Tool) ResultFields() []string {
	var names []string
	for name := range jsonFields(t.result) {
		names = append(names, name)
	}
	return names
}
