package secret_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/secret"
)

// filler makes the keys at run time, so that no scanner takes this file for a leak.
func filler(n int) string { return strings.Repeat("Q7m2", n)[:n] }

func hexOf(digit string) string { return strings.Repeat(digit+"0", 32) }

func scanner() secret.Scanner {
	return secret.Sources{
		Credentials:  func() []string { return []string{"plain-words-token"} },
		Tokens:       func() []string { return []string{hexOf("b")} },
		IsAgentToken: func(_ context.Context, token string) bool { return token == hexOf("a") },
	}.Scanner()
}

func TestASecretIsNamedByItsLineAndNeverShown(t *testing.T) {
	for key, kind := range map[string]string{
		"plain-words-token": "credential", hexOf("a"): "roost token", hexOf("b"): "roost token", "%3d" + hexOf("a"): "roost token",
		"-----BEGIN OPENSSH PRIVATE" + " KEY-----\r\n" + filler(8): "private key", "-----BEGIN PRIVATE" + ` KEY-----\n` + filler(8): "private key",
		"AKIA" + strings.ToUpper(filler(16)): "AWS", "aws_secret_access_key = " + filler(40): "AWS", "AIza" + filler(35): "Google",
		"ghp_" + filler(36): "GitHub", "github_pat_" + filler(22) + "_" + filler(59): "GitHub", "glpat-" + filler(20): "GitLab",
		"xoxb-123-456-" + filler(24): "Slack", "sk_live_" + filler(24): "Stripe", "sk-ant-api03-" + filler(90): "Anthropic",
		"sk-proj-" + filler(60): "OpenAI", `\nsk-` + filler(48): "OpenAI", "npm_" + filler(36): "npm",
		"eyJ" + filler(20) + ".eyJ" + filler(20) + "." + filler(43): "Web Token",
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			err := scanner().Check(t.Context(), "the text", "one"+lineEnd+lineEnd+"KEY="+key+lineEnd+"ghs_"+filler(36))
			if err == nil {
				t.Fatalf("%q got through", key)
			}
			shown := fmt.Sprintf("%v %#v", err, err)
			if protocol.AsRefusal(err).Code != protocol.BadArgument || !strings.Contains(shown, "line 3 of the text") || !strings.Contains(err.Error(), kind) || strings.Contains(shown, key[len(key)-8:]) {
				t.Errorf("%q: got %s", key, shown)
			}
		}
	}
}

func TestTalkOfSecretsIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"", "sha256:" + hexOf("c"), "commit " + hexOf("a")[:40], "Tokens start with ghp_ or sk-ant-, as in ghp_xxxx.",
		"task-" + filler(40), "The file starts with -----BEGIN RSA PRIVATE" + " KEY----- and must be 0600.",
		"-----BEGIN PUBLIC KEY-----\n" + filler(64), "AWS_SECRET_ACCESS_KEY=$SECRET", "npm_config_cache and hf_hub_download",
	} {
		if err := scanner().Check(t.Context(), "the text", text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestALineCanBeCountedInTheSource(t *testing.T) {
	key := "ghp_" + filler(36)
	found, _ := errors.AsType[secret.Found](secret.Sources{}.Scanner().Check(t.Context(), "the text", key))
	if got := found.In("the file", "---\n---\n"+key).Reason(); got != "line 3 of the file has a GitHub token" {
		t.Error(got)
	}
}
