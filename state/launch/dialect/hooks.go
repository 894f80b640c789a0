package dialect

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/roost/roost/state/hook"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/launch/provider"
)

// hookClient returns the program as a client with hooks, and the command of roost's. That is
// the same for every run, so Codex's trust in it lasts. The run's variables lead it to the owner.
func (p *planner) hookClient() (hook.Client, string) {
	client, _ := hook.Find(string(p.Provider.Dialect)) // only those dialects ask
	return client, client.Command(p.Server.Command)
}

// hooks is the value of hooks in a JSON file of settings. Each handler also gets the fields of extra.
func (p *planner) hooks(extra object) map[string][]any {
	client, command := p.hookClient()
	handler := object{"type": "command", "command": command}
	maps.Copy(handler, extra)
	hooks := map[string][]any{}
	for _, trigger := range client.Triggers {
		group := object{"hooks": []any{handler}}
		if trigger.Matcher != "" {
			group["matcher"] = trigger.Matcher
		}
		hooks[trigger.Event] = []any{group}
	}
	return hooks
}

// addGeminiHooks puts roost's hooks before the user's. Of two with one command Gemini CLI runs
// the first, and these name the variables that it may otherwise withhold.
func (p *planner) addGeminiHooks(settings object) {
	all, ok := settings["hooks"].(object)
	if !ok {
		all = object{}
	}
	for event, groups := range p.hooks(object{"env": p.expansions()}) {
		theirs, _ := all[event].([]any)
		all[event] = append(groups, theirs...)
	}
	settings["hooks"] = all
}

// codexHooks gives Codex the hooks, unless the user's own file has them. Codex runs a hook only
// once the user has trusted it, and roost never says so for them.
func (p *planner) codexHooks() {
	users, _ := jsonfile.Read(filepath.Join(p.codexHome(), "hooks.json")) // most users have none
	if p.Provider.Path != provider.Container && bytes.Contains(users, []byte(" hook codex")) {
		return
	}
	client, command := p.hookClient()
	for _, trigger := range client.Triggers {
		matcher := ""
		if trigger.Matcher != "" {
			matcher = "matcher=" + encode(trigger.Matcher) + ","
		}
		p.Args = append(p.Args, "-c", fmt.Sprintf(`hooks.%s=[{%shooks=[{type="command",command=%s}]}]`, trigger.Event, matcher, encode(command)))
	}
}
