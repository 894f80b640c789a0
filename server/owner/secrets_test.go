package owner_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/registry"
)

func TestNoNoteOrMessageHoldsALiveSecret(t *testing.T) {
	c := newCallerSet(t)
	_, header := c.callers["user"].launch(`"agent": "ada"`)
	hostSecret, err := approval.Secret(c.cfg.RoostHome)
	must(t, err)
	stopped := registry.Runtime(filepath.Join(c.cfg.RoostHome, "channels", "stopped"))
	must(t, os.MkdirAll(string(stopped), 0o700))
	otherBearer, err := stopped.Token()
	must(t, err)
	c.put(filepath.Join(c.cfg.RoostHome, "secrets", "generation"), "a-bound-credential")

	for _, live := range []string{header[1], c.token, otherBearer, hostSecret, "the-token-of-a-test", "a-bound-credential"} {
		text := fmt.Sprintf(`"text": %q`, "Use this:\n"+live+".")
		_, onPage := c.callers["page"].send(http.MethodPost, "/ui/tools/remember", `{"arguments": {`+text+`}}`)
		for _, reply := range []string{onPage, c.callers["agent"].outcome("remember", "{"+text+"}").Text, c.callers["user"].outcome("send", `{"to": "ada", `+text+"}").Text} {
			if !strings.Contains(reply, "line 2 of the text has") || strings.Contains(reply, live) {
				t.Errorf("%s: got %s", live, reply)
			}
		}
	}
	c.callers["agent"].result("remember", fmt.Sprintf(`{"text": "The archive's digest is %s."}`, registry.NewToken()), new(any))
}
