package owner_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// allocated returns the MiB that the whole process, client and owner, allocates during work.
// That is more than it holds at any one time.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

// spaces is an endless body.
type spaces struct{}

func (spaces) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = ' '
	}
	return len(into), nil
}

// interrupted returns the reply to a request that is answered before it has all been sent,
// where [http.Transport] may report the failed write instead.
func interrupted(t *testing.T, r *http.Request) []byte {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", r.Host)
	must(t, err)
	var writing sync.WaitGroup
	defer writing.Wait()
	defer conn.Close()
	writing.Go(func() { _ = r.Write(conn) })
	response, err := http.ReadResponse(bufio.NewReader(conn), r)
	must(t, err)
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return reply
}

func TestAHugeBodyIsRefusedOnEveryRoute(t *testing.T) {
	const huge = 1 << 30
	c := newCallerSet(t)
	editor := []string{protocol.ClientIDHeader, "editor", protocol.FileHeader, filepath.Join(c.cfg.Workspace, "a.go")}
	c.callers["user"].send(http.MethodGet, protocol.EventsPath, "", append(editor, protocol.EditorHeader, "1")...)
	for _, pattern := range append(c.Routes(), "relayed "+protocol.MCPPath) {
		method, path, _ := strings.Cut(strings.Replace(pattern, "{name}", "status", 1), "/")
		if path = "/" + path; method == "GET " || path == protocol.PageLinkPath || path == protocol.BufferClosePath {
			continue // these need no body
		}
		// A length of -1 is one that is not announced.
		for length, most := range map[int64]uint64{huge: 8, -1: 128} {
			r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.Instance().BaseURL()+path, io.LimitReader(spaces{}, huge))
			must(t, err)
			r.ContentLength = length
			for pair := range slices.Chunk(slices.Concat(c.callers["host"].headers, c.callers["page"].headers, editor, []string{"Content-Type", "application/json"}), 2) {
				r.Header.Set(pair[0], pair[1])
			}
			if method == "relayed " {
				r.Header.Set(protocol.BridgeHeader, "text")
			}
			var reply []byte
			cost := allocated(func() { reply = interrupted(t, r) })
			if cost > most || !regexp.MustCompile(`(too-large.* at most|exceeds) \d+ bytes`).Match(reply) {
				t.Errorf("%s with a length of %d took %d MiB, and gave %.200s", pattern, length, cost, reply)
			}
		}
	}
	if status, _ := c.callers["user"].send(http.MethodGet, protocol.MetricsPath, "", protocol.ClientHeader, strings.Repeat("x", 1<<20+8<<10)); status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a huge header got %d", status)
	}
}

// Each argument of each tool is given a byte more than the longest text that is kept.
func TestAHugeArgumentIsRefusedByEveryTool(t *testing.T) {
	c := newCallerSet(t)
	rows := c.toolRows()
	huge := fmt.Sprintf("%q", strings.Repeat("x", 1<<20+1))
	for _, tool := range tools.All() {
		for _, param := range tool.Params() {
			name, value := tool.Name+" "+param.Name, huge
			if param.Type == "array" {
				value = "[" + huge + "]"
			} else if param.Type != "string" || slices.Contains([]string{"agent_launch prompt", "agent_prompt text", "service_call body"}, name) {
				continue // these three are passed on as they are, and may fill a message
			}
			caller, ask := c.callers["user"], strings.Replace(rows[tool.Name].ask, `"agent": "absent"`, `"agent": "ada"`, 1)
			if tool.Name == protocol.ServiceCall {
				caller = c.callers["instance"]
			}
			// Of two members with one name, the last counts.
			ask = strings.Replace(fmt.Sprintf("%s, %q: %s}", strings.TrimSuffix(ask, "}"), param.Name, value), "{, ", "{", 1)
			var outcome mcpserver.Outcome
			cost := allocated(func() { outcome = caller.outcome(tool.Name, ask) })
			if !strings.HasPrefix(outcome.Text, "too-large: ") || len(outcome.Text) > 300 || cost > 48 {
				t.Errorf("%s took %d MiB, and gave %d bytes: %.200s", name, cost, len(outcome.Text), outcome.Text)
			}
		}
	}
}

func TestSmallInputThatStandsForMuchCostsLittle(t *testing.T) {
	c := newCallerSet(t)
	c.put(filepath.Join(c.cfg.RoostHome, "orgs/deep.json"), strings.Repeat(`["]",`, 200_000))
	c.put(filepath.Join(c.cfg.RoostHome, "orgs/huge.json"), "")
	must(t, os.Truncate(filepath.Join(c.cfg.RoostHome, "orgs/huge.json"), 1<<30))
	archive := filepath.Join(c.cfg.Home, "archive")
	for i := range 40 {
		c.put(fmt.Sprintf("%s/%d.md", archive, i), strings.Repeat("text ", 2000))
		must(t, os.Truncate(fmt.Sprintf("%s/%d.md", archive, i), 15<<20))
	}
	laughs := "---\nroost: 1\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	c.put(filepath.Join(c.cfg.Home, "laughs.md"), laughs+"---\nText.\n")
	regex := func(part string, times int) string {
		return fmt.Sprintf(`{"mode": "regex", "query": %q}`, strings.Repeat(part, times))
	}
	for _, test := range []struct{ tool, arguments, want string }{
		{"search", regex(`a{1000}`, 2000), "too-large: the regular expression is too complex"},
		{"search", regex(`\pL`, 80_000), "too-large: the regular expression has 240000 bytes"},
		{"search", regex(`(`, 16_000), "bad-argument"},
		{"search", `{"query": "Callee", "path": "` + strings.Repeat("{,}", 60) + `x"}`, "too-large: the braces"},
		{"trace", `{"symbol": "Callee", "depth": 1000000}`, "the limit is 10"},
		{"search", `{"query": "Callee", "limit": 9000000000000000000, "offset": 9000000000000000000}`, "nothing at offset"},
		{"recall", `{"limit": 9000000000000000000, "offset": 9000000000000000000}`, "nothing at offset"},
		{"view", `{"target": "a.go:1-9000000000000000000", "limit": 9000000000000000000}`, "Callee"},
		{"recall", `{"about": [` + strings.Repeat(`"a",`, 100_000) + `"a"]}`, "too-large: about has"},
		{"remember", `{"text": "Text.", "about": [` + strings.Repeat(`"a",`, 100_000) + `"a"]}`, "too-large"},
		{"org_view", `{"org": "deep"}`, "nested more than 1000 deep"},
		{"org_view", `{"org": "huge"}`, "at most 1048576 bytes"},
		{"import", fmt.Sprintf(`{"path": %q}`, archive), "too-large: the files under"},
		{"import", fmt.Sprintf(`{"path": %q}`, filepath.Join(c.cfg.Home, "laughs.md")), "front matter cannot be read"},
	} {
		var outcome mcpserver.Outcome
		if cost := allocated(func() { outcome = c.callers["user"].outcome(test.tool, test.arguments) }); cost > 32 || !strings.Contains(outcome.Text, test.want) {
			t.Errorf("%s %.60s took %d MiB, and gave %.200s", test.tool, test.arguments, cost, outcome.Text)
		}
	}
}
