package install

import "slices"

// A Setup is how one client stands.
type Setup struct {
	Client, File string
	// Broken is why the file cannot be read.
	Broken error
	// Installed is true if the file has an entry for roost.
	Installed bool
	// Missing is the entry's program, if that cannot be started.
	Missing string
	// Outdated is true if the entry starts a copy of npm's program that is older than this one.
	Outdated bool
	// Off is the setting that keeps the client from starting roost, if there is one.
	Off string
	// Unforwarded is true if the entry lets the client withhold some of roost's variables.
	Unforwarded bool
	// Hooks is nil unless the client has hooks, and an entry that they could go with.
	Hooks *HookSetup
}

// Inspect describes each client that is present. It changes nothing.
func (in Installer) Inspect() (setups []Setup) {
	chosen, _ := choose(nil, in.present) // only a name can be wrong
	for _, c := range chosen {
		s := Setup{Client: c.name, File: in.file(c)}
		_, d, err := c.open(s.File)
		s.Broken, s.Installed = err, d.entry() != nil
		s.Off = d.switchedOff()
		if program := programOf(d.entry()); isRoost(program, in.Program) {
			s.Unforwarded = len(c.forwarding(d.entry())) > 0
			if in.find(program) == "" {
				s.Missing = program
			}
			s.Outdated = in.outdated(program)
			s.Hooks = in.inspectHooks(c, d.entry())
		}
		setups = append(setups, s)
	}
	return setups
}

// switchedOff knows the switch in an entry of Codex, OpenCode or Zed, and Gemini CLI's lists.
func (d document) switchedOff() (setting string) {
	lists, _ := d.root["mcp"].(table)
	allowed, _ := lists["allowed"].([]any)
	excluded, _ := lists["excluded"].([]any)
	switch enabled, given := d.entry()["enabled"].(bool); {
	case given && !enabled:
		return d.key + "." + name + ".enabled"
	case len(allowed) > 0 && !slices.Contains(allowed, any(name)):
		return "mcp.allowed"
	case slices.Contains(excluded, any(name)):
		return "mcp.excluded"
	}
	return ""
}
