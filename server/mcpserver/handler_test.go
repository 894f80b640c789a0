package mcpserver_test

import (
	"context"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

func ask(t *testing.T, f mcpserver.Handler, request string, result any) (size int) {
	t.Helper()
	reply, err := json.Marshal(f.Server().HandleMessage(t.Context(), []byte(request)))
	if err == nil {
		err = json.Unmarshal(reply, &struct{ Result any }{result})
	}
	if err != nil {
		t.Fatal(err)
	}
	return len(reply)
}

type listing struct {
	Tools []struct {
		Name, Description string
		InputSchema       map[string]any
		Annotations       map[string]bool
	}
}

const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

// everyTool is the limit of a role that has them all, which alone is shown service_call.
func everyTool(context.Context) (names []string) {
	for _, tool := range tools.All() {
		names = append(names, tool.Name)
	}
	return names
}

func TestEverySchemaSuitsTheStrictestClient(t *testing.T) {
	declared := tools.All()
	var listed listing
	if ask(t, mcpserver.Handler{Tools: declared, ListAll: true, Limit: everyTool}, list, &listed); len(listed.Tools) != len(declared) {
		t.Fatalf("%d of %d tools are listed", len(listed.Tools), len(declared))
	}
	name := regexp.MustCompile(`^[a-z][a-z_]{0,62}$`)
	only := func(object map[string]any, keywords ...string) {
		for keyword := range object {
			if !slices.Contains(keywords, keyword) {
				t.Errorf("%v uses %s", object, keyword)
			}
		}
	}
	outward := strings.Fields("service_call agent_launch agent_prompt")
	additive := strings.Fields("remember send agent_create memory_restore memory_folders memory_adopt memory_release credential_bind")
	for i, tool := range listed.Tools {
		if tool.Name != declared[i].Name || !name.MatchString(tool.Name) || tool.Description == "" || len(tool.Description) > 2<<10 {
			t.Errorf("tool %d is %q: %q", i, tool.Name, tool.Description)
		}
		want := map[string]bool{"readOnlyHint": !declared[i].Writes, "openWorldHint": slices.Contains(outward, tool.Name)}
		if declared[i].Writes {
			want["destructiveHint"] = !slices.Contains(additive, tool.Name)
		}
		if !reflect.DeepEqual(tool.Annotations, want) {
			t.Errorf("%s is annotated %v", tool.Name, tool.Annotations)
		}
		only(tool.InputSchema, "type", "properties", "required")
		properties, ok := tool.InputSchema["properties"].(map[string]any)
		if !ok || tool.InputSchema["type"] != "object" {
			t.Errorf("%s takes %v", tool.Name, tool.InputSchema)
		}
		for key, value := range properties {
			property := value.(map[string]any)
			only(property, "type", "description", "enum", "items")
			if items, ok := property["items"].(map[string]any); ok && property["type"] == "array" {
				only(items, "type", "enum")
				property["type"] = items["type"]
			}
			if !name.MatchString(key) || property["description"] == "" || !slices.Contains([]any{"string", "integer", "boolean"}, property["type"]) {
				t.Errorf("%s has the argument %s: %v", tool.Name, key, property)
			}
		}
	}
}

func TestWhatAClientAlwaysLoadsIsSmall(t *testing.T) {
	f := mcpserver.Handler{Tools: tools.All(), Limit: everyTool}
	var listed listing
	if size := ask(t, f, list, &listed); size >= 10_000 || len(listed.Tools) > 14 || len(listed.Tools) == len(f.Tools) {
		t.Errorf("the everyday list has %d tools in %d bytes", len(listed.Tools), size)
	}
	var opened struct{ Instructions string }
	ask(t, f, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`, &opened)
	if size := len(opened.Instructions); size == 0 || size >= 1000 {
		t.Errorf("the instructions have %d bytes", size)
	}
}

func TestTheFastReplySaysWhatMCPGoWould(t *testing.T) {
	f := mcpserver.Handler{Tools: tools.All()}
	result := tools.Result{Value: protocol.Roots{Roots: []string{"<a>"}}, Text: "a\n<b>"}
	refusal := &protocol.Refusal{Code: protocol.Ambiguous, Message: "two match", Candidates: []string{"a.go#F", "b.go#F"}}
	for want, outcome := range map[string]mcpserver.Outcome{
		`{"content":[{"type":"text","text":"a\n<b>"}]}`:                                                      mcpserver.Shape(result, nil, protocol.Text),
		`{"content":[{"type":"text","text":"{\"roots\":[\"<a>\"]}"}],"structuredContent":{"roots":["<a>"]}}`: mcpserver.Shape(result, nil, protocol.JSON),
		`{"content":[{"type":"text","text":"ambiguous: two match\na.go#F\nb.go#F"}],"isError":true,
		  "structuredContent":{"code":"ambiguous","message":"two match","candidates":["a.go#F","b.go#F"]}}`: mcpserver.Shape(result, refusal, protocol.Text),
	} {
		var fast, slow, expected struct{ Result any }
		viaLibrary, _ := json.Marshal(map[string]any{"result": outcome.Result()})
		_ = json.Unmarshal(viaLibrary, &slow)
		_ = json.Unmarshal(f.Reply(mcpserver.NewCall(f.Tools[0], nil), outcome), &fast)
		_ = json.Unmarshal([]byte(want), &expected.Result)
		if expected.Result == nil || !reflect.DeepEqual(fast, expected) || !reflect.DeepEqual(slow, expected) {
			t.Errorf("want %s\nfast %v\nslow %v", want, fast, slow)
		}
	}
}

func TestNewsComesWithEitherForm(t *testing.T) {
	result := tools.Result{Value: protocol.Roots{Roots: []string{"a"}}, Text: "a\n", News: []string{"one", `"two"`}}
	for format, want := range map[protocol.Format]string{
		protocol.Text: "a\none\n\"two\"",
		protocol.JSON: `{"roots":["a"],"news":["one","\"two\""]}`,
	} {
		if got := mcpserver.Shape(result, nil, format).Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
