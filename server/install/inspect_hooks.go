package install

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A HookSetup is how one client's hooks stand.
type HookSetup struct {
	File string
	// Broken is why the file cannot be read.
	Broken error
	// Installed is true if some hook calls roost, and Lacking are the events for which none does.
	Installed bool
	Lacking   []string
	// Missing is the hooks' program, if that cannot be started.
	Missing string
	// Off is the setting that keeps the client from running them, if there is one in OffIn.
	Off, OffIn string
	// Untrusted is true if Codex has no record that the user has trusted each of them.
	Untrusted bool
}

func (in Installer) inspectHooks(c client, server table) *HookSetup {
	if _, wanted := in.hookCommand(c, server); !wanted {
		return nil
	}
	f, d, err := in.openHooks(c)
	s := &HookSetup{File: in.hookFile(c), Broken: err, Installed: len(d.handlers()) > 0}
	// Hooks of the user's own making are as the user wants them.
	if d.installed() {
		for _, trigger := range d.lacking() {
			s.Lacking = append(s.Lacking, trigger.Event)
		}
	}
	for _, h := range d.own() {
		if in.find(h.program) == "" {
			s.Missing = h.program
		}
	}
	s.Off, s.OffIn = d.switchedOff(), s.File
	if c.name == "codex" {
		s.OffIn = c.user(in.Machine)[0]
		_, config, _ := c.open(s.OffIn) // its own check tells of a fault
		s.Off, s.Untrusted = codexConsent(config.root, d.handlers(), s.File, f.target)
	}
	return s
}

// switchedOff knows the switches of Claude Code and Gemini CLI.
func (d hookDocument) switchedOff() (setting string) {
	config, _ := d.root["hooksConfig"].(table)
	disabled, _ := config["disabled"].([]any)
	switch {
	case d.root["disableAllHooks"] == true:
		return "disableAllHooks"
	case config["enabled"] == false:
		return "hooksConfig.enabled"
	case slices.ContainsFunc(d.handlers(), func(h handler) bool { return slices.Contains(disabled, any(h.command)) }):
		return "hooksConfig.disabled"
	}
	return ""
}

// codexConsent reads what the user has told Codex of the hooks in a file, which may go by two
// paths. Trust is in a hash that only Codex can check, so that of an earlier command passes.
func codexConsent(config table, handlers []handler, paths ...string) (off string, untrusted bool) {
	features, _ := config["features"].(table)
	for _, feature := range []string{"hooks", "codex_hooks"} {
		if features[feature] == false {
			off = "features." + feature
		}
	}
	hooks, _ := config[hooksKey].(table)
	states, _ := hooks["state"].(table)
	for _, h := range handlers {
		event := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(h.event, "_$0"))
		trusted := false
		for _, path := range paths {
			state, _ := states[fmt.Sprintf("%s:%s:%d:%d", path, event, h.group, h.index)].(table)
			if trusted = trusted || state["trusted_hash"] != nil; state["enabled"] == false {
				off = "hooks.state"
			}
		}
		untrusted = untrusted || !trusted
	}
	return off, untrusted
}
