package secret

import (
	"regexp"
	"strings"
)

// A form is how one issuer spells its keys: a literal prefix, and a pattern for the rest.
type form struct{ kind, prefix, rest string }

// forms has only what is secret by its spelling alone. A password, or a key that is just
// hex digits, cannot be told from a word or a commit's id.
func forms() []form {
	const aws, github, gitlab, slack, stripe = "an AWS access key", "a GitHub token", "a GitLab token", "a Slack token", "a Stripe key"
	return []form{
		// The header alone is how a note would mention the format.
		{"a private key", "-----BEGIN ", `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:(?:[ \t]*(?:\r|\n|\\n))+[ \t>]*[A-Za-z0-9+/]| *[A-Za-z0-9+/]{32})`},
		{"an age key", "AGE-SECRET-KEY-1", `[0-9A-Z]{58}`},
		{aws, "AKIA", `[0-9A-Z]{16}\b`},
		{aws, "ASIA", `[0-9A-Z]{16}\b`},
		{aws, "secret_access_key", `["']?\s*[=:]\s*["']?[A-Za-z0-9+/]{40}`},
		{aws, "SECRET_ACCESS_KEY", `["']?\s*[=:]\s*["']?[A-Za-z0-9+/]{40}`},
		{"an Azure storage key", "AccountKey=", `[A-Za-z0-9+/]{86}==`},
		{"a Google API key", "AIza", `[\w-]{35}`},
		{"a Google OAuth secret", "GOCSPX-", `[\w-]{28}`},
		{github, "ghp_", `[A-Za-z0-9]{30}`},
		{github, "gho_", `[A-Za-z0-9]{30}`},
		{github, "ghu_", `[A-Za-z0-9]{30}`},
		{github, "ghs_", `[A-Za-z0-9]{30}`},
		{github, "ghr_", `[A-Za-z0-9]{30}`},
		{github, "github_pat_", `[A-Za-z0-9]{22}\w*`},
		{gitlab, "glpat-", `[\w-]{20}`},
		{gitlab, "glrt-", `[\w-]{20}`},
		{slack, "xox", `[abeprs]-\d+-[\w-]{8}`},
		{slack, "xapp-", `\d-[\w-]{20}`},
		{"a Slack webhook", "hooks.slack.com/services/", `T\w+/B\w+/\w{20}`},
		{stripe, "sk_", `(?:live|test)_[A-Za-z0-9]{20}`},
		{stripe, "rk_", `(?:live|test)_[A-Za-z0-9]{20}`},
		{"an Anthropic key", "sk-ant-", `[\w-]{24}`},
		{"an OpenAI key", "sk-", `(?:(?:proj|svcacct|admin)-[\w-]{24}|[A-Za-z0-9]{32})`},
		{"a Hugging Face token", "hf_", `[A-Za-z0-9]{34}\b`},
		{"an npm token", "npm_", `[A-Za-z0-9]{36}\b`},
		{"a PyPI token", "pypi-AgE", `[\w-]{50}`},
		{"a RubyGems key", "rubygems_", `[0-9a-f]{48}`},
		{"a SendGrid key", "SG.", `[\w-]{22}\.[\w-]{43}`},
		{"a signed JSON Web Token", "eyJ", `[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16}`},
	}
}

// find returns the span of the first key of this form, or -1 twice. Few texts have the
// prefix, so the pattern is compiled only then, and start-up pays for none.
func (f form) find(text string) (start, end int) {
	if !strings.Contains(text, f.prefix) {
		return -1, -1
	}
	for _, span := range regexp.MustCompile(regexp.QuoteMeta(f.prefix)+f.rest).FindAllStringIndex(text, -1) {
		// The "sk-" of "task-…" starts no key, but one after an escaped line break does.
		if before := text[:span[0]]; before == "" || !isLetter(before[len(before)-1]) || strings.HasSuffix(before, `\n`) {
			return span[0], span[1]
		}
	}
	return -1, -1
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
