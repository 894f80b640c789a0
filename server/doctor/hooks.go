package doctor

import (
	"context"
	"strings"

	"github.com/roost/roost/server/install"
)

func (d Doctor) hooks(context.Context) (findings []Finding) {
	hooked := map[string]bool{}
	for s := range d.setups {
		hooked[s.Client] = hooked[s.Client] || s.Hooks != nil && s.Hooks.Installed
	}
	for s, fix := range d.setups {
		// The user's hooks serve every project, and a project's are enough for it.
		if h := s.Hooks; h != nil && (h.Installed || h.Broken != nil || !hooked[s.Client]) {
			findings = append(findings, d.hook(s.Client, *h, fix))
		}
	}
	return orElse(findings, "no client that has hooks is set up")
}

func (d Doctor) hook(client string, h install.HookSetup, fix string) Finding {
	switch {
	case h.Broken != nil:
		return problem(d.edit(h.File), "%s: %s: %v", client, h.File, h.Broken)
	case !h.Installed:
		return warning(fix, "%s has no hooks for roost in %s, so its agents are not told what their edits break", client, h.File)
	case h.Missing != "":
		return problem(fix, "%s cannot start %s, which the hooks in %s name", client, h.Missing, h.File)
	case len(h.Lacking) > 0:
		return warning(fix, "%s has no hook for roost on %s in %s", client, strings.Join(h.Lacking, ", "), h.File)
	case h.Off != "":
		return warning(d.edit(h.OffIn), "%s will not run roost's hooks, because of %s in %s", client, h.Off, h.OffIn)
	case h.Untrusted:
		return warning(client, "%s skips the hooks in %s until you trust them; start it, and type /hooks", client, h.File)
	}
	return passed("%s has roost's hooks in %s", client, h.File)
}
