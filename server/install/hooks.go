package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/state/hook"
)

// hooksKey is that of the table of events, and of the list of handlers in each group of an event.
const hooksKey = "hooks"

// hookFile returns the file that has a client's hooks, or "" if it has none.
func (in Installer) hookFile(c client) string {
	switch {
	case c.hooks == "":
		return ""
	case in.Project != "":
		return filepath.Join(in.Project, "."+c.name, c.hooks)
	}
	return filepath.Join(c.folder(in.Machine), c.hooks)
}

// installHooks sets up the hooks that go with the entry for the server, given as it was before.
func (in Installer) installHooks(j *journal, c client, server table) *Change {
	command, wanted := in.hookCommand(c, server)
	if in.NoHooks || !wanted {
		return in.uninstallHooks(j, c)
	}
	return in.changeHooks(j, c, func(d hookDocument, r *undoRecord) (string, Action, error) { return d.add(command, r) })
}

// uninstallHooks returns nil if the client's file has none of roost's.
func (in Installer) uninstallHooks(j *journal, c client) *Change {
	if c.hooks == "" {
		return nil
	}
	if f, _, _ := in.openHooks(c); !strings.Contains(f.text, " hook "+c.name) {
		return nil // so a fault in it is none of roost's business
	}
	return in.changeHooks(j, c, func(d hookDocument, r *undoRecord) (string, Action, error) {
		if !d.installed() {
			return d.text, Kept, nil
		}
		return r.takeOut(d)
	})
}

func (in Installer) changeHooks(j *journal, c client, e func(hookDocument, *undoRecord) (string, Action, error)) *Change {
	change := Change{Client: c.name, File: in.hookFile(c)}
	f, d, err := in.openHooks(c)
	if err == nil {
		err = in.apply(j, f.target+"#"+hooksKey, f, d, func(r *undoRecord) (string, Action, error) { return e(d, r) }, &change)
	}
	return new(change.orFailed(err))
}

// hookCommand returns the command that reaches the same owner as an entry for the server does.
// There is none for a client without hooks, or a server that is its own owner.
func (in Installer) hookCommand(c client, server table) (command string, ok bool) {
	client, ok := hook.Find(c.name)
	flags := in.Args
	if old, _ := server["args"].([]any); len(flags) == 0 {
		for _, flag := range old {
			flags = append(flags, fmt.Sprint(flag))
		}
	}
	if !ok || slices.Contains(flags, "--stdio") {
		return "", false
	}
	env, _ := server["env"].(table)
	for _, variable := range placeVariables() {
		if value, _ := env[variable].(string); value != "" && !strings.Contains(value, "$") {
			command += variable + "=" + shellescape.Quote(value) + " "
		}
	}
	return command + client.Command(in.command(), flags...), true
}

// A hookDocument is the text of the file that has a client's hooks.
type hookDocument struct {
	client hook.Client
	// program is the path of this roost.
	program string
	text    string
	root    table
}

func (in Installer) openHooks(c client) (file, hookDocument, error) {
	client, _ := hook.Find(c.name) // it has a file for them
	f, err := readFile(in.hookFile(c))
	if err != nil {
		return f, hookDocument{}, fmt.Errorf("it cannot be read: %w", err)
	}
	d, err := hookDocument{client: client, program: in.Program}.with(f.text)
	return f, d, err
}

// with returns the document of another text.
func (d hookDocument) with(text string) (_ hookDocument, err error) {
	d.text = text
	if d.root, err = (jsonSyntax{}).decode(text); err != nil {
		return d, fmt.Errorf("it does not parse: %w", err)
	}
	return d, nil
}

// A handler is a hook that calls roost, with its place in the file.
type handler struct {
	event        string
	group, index int
	command      string
	// program is empty if the command is of the user's own making, such as a pipeline.
	program string
}

func (h handler) path() []string {
	return []string{hooksKey, h.event, strconv.Itoa(h.group), hooksKey, strconv.Itoa(h.index)}
}

func (d hookDocument) events() table {
	events, _ := d.root[hooksKey].(table)
	return events
}

func handlersOf(group any) []any {
	fields, _ := group.(table)
	handlers, _ := fields[hooksKey].([]any)
	return handlers
}

// handlers returns the hooks that call roost, by event and then in their order.
func (d hookDocument) handlers() (found []handler) {
	for _, event := range slices.Sorted(maps.Keys(d.events())) {
		groups, _ := d.events()[event].([]any)
		for i, group := range groups {
			for j, h := range handlersOf(group) {
				if command := commandOf(h); strings.Contains(command, " hook "+d.client.Name) {
					found = append(found, handler{event, i, j, command, d.programOf(command)})
				}
			}
		}
	}
	return found
}

func commandOf(handler any) string {
	fields, _ := handler.(table)
	command, _ := fields["command"].(string)
	return command
}

// programOf returns the program of a command in the form that an install writes, or else "".
func (d hookDocument) programOf(command string) string {
	const word = `(?:'[^']*'|"'"|[\w@%+=:,./-])+`
	match := regexp.MustCompile(`^(?:ROOST_\w+=` + word + ` )*(` + word + `) hook ` + d.client.Name + `(?: ` + word + `)*$`).FindStringSubmatch(command)
	if match == nil {
		return ""
	}
	if program := strings.NewReplacer(`"'"`, "'", "'", "").Replace(match[1]); isRoost(program, d.program) {
		return program
	}
	return ""
}

// own returns the handlers that an install could have written.
func (d hookDocument) own() []handler {
	return slices.DeleteFunc(d.handlers(), func(h handler) bool { return h.program == "" })
}

// lacking returns the triggers for which no hook calls roost.
func (d hookDocument) lacking() []hook.Trigger {
	handlers := d.handlers()
	return slices.DeleteFunc(slices.Clone(d.client.Triggers), func(t hook.Trigger) bool {
		return slices.ContainsFunc(handlers, func(h handler) bool { return h.event == t.Event })
	})
}

// add gives every trigger a hook with the command. A new group goes last, since Codex keeps its
// trust in the user's other hooks by their position.
func (d hookDocument) add(command string, r *undoRecord) (string, Action, error) {
	outdated := slices.DeleteFunc(d.own(), func(h handler) bool { return h.command == command })
	lacking, action := d.lacking(), Updated
	switch {
	case len(d.own()) < len(d.handlers()):
		return d.text, Kept, nil
	case !d.installed():
		action = Added
	case len(outdated)+len(lacking) == 0:
		action = Unchanged
	}
	r.begin(d, action)
	text := d.text
	for _, h := range outdated {
		made, err := jsonSyntax{}.set(text, append(h.path(), "command"), command)
		if err != nil {
			return "", Failed, err
		}
		text = r.apply(made, text)
	}
	// A new event goes first in its table, so this leaves them in their order.
	for _, trigger := range slices.Backward(lacking) {
		group := fields{{hooksKey, objects{{{"type", "command"}, {"command", command}}}}}
		if trigger.Matcher != "" {
			group = append(fields{{"matcher", trigger.Matcher}}, group...)
		}
		made, err := jsonSyntax{}.push(text, []string{hooksKey, trigger.Event}, group)
		if err != nil {
			return "", Failed, err
		}
		text = r.apply(made, text)
	}
	return text, action, nil
}

func (d hookDocument) source() string { return d.text }

func (d hookDocument) installed() bool { return len(d.own()) > 0 }

func (d hookDocument) hasTable() bool { return d.root[hooksKey] != nil }

// without also takes out each group and event that has no other hook.
func (d hookDocument) without(tidy bool) (text string, err error) {
	for _, h := range slices.Backward(d.own()) {
		groups, _ := d.events()[h.event].([]any)
		path := h.path()
		for _, level := range []struct {
			alone bool
			depth int
		}{{len(handlersOf(groups[h.group])) == 1, 3}, {len(groups) == 1, 2}, {tidy && len(d.events()) == 1, 1}} {
			if !level.alone {
				break
			}
			path = path[:level.depth]
		}
		if text, err = (jsonSyntax{}).remove(d.text, path); err == nil {
			d, err = d.with(text)
		}
		if err != nil {
			return "", err
		}
	}
	return d.text, nil
}

func (d hookDocument) sameBesidesEntry(text string) bool {
	other, err := d.with(text)
	return err == nil && d.rest() == other.rest()
}

// rest prints, for comparison, all but roost's hooks and the lists that are empty without them.
func (d hookDocument) rest() string {
	root, events := maps.Clone(d.root), table{}
	delete(root, hooksKey)
	for event, value := range d.events() {
		groups, isList := value.([]any)
		var kept []any
		for _, group := range groups {
			others := slices.DeleteFunc(slices.Clone(handlersOf(group)), func(h any) bool { return d.programOf(commandOf(h)) != "" })
			if len(others) == len(handlersOf(group)) {
				kept = append(kept, group)
			} else if len(others) > 0 {
				rest := maps.Clone(group.(table))
				rest[hooksKey], kept = others, append(kept, rest)
			}
		}
		if kept != nil {
			events[event] = kept
		} else if !isList && value != nil {
			events[event] = value
		}
	}
	return fmt.Sprint(root, events)
}
