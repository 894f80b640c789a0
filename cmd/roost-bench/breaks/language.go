package breaks

import (
	"context"
	"strings"
)

// A language is how to break its code, and what check is timed against.
type language struct {
	// addParameter returns a function's code from its name on, with one more required parameter
	// of a given name. addMethod does so for an interface and a method. Either may return "" to decline.
	addParameter, addMethod func(code, name string) string
	// peers returns the tools that check is timed against. It is nil if there are none.
	peers func(*trial, context.Context) ([]timed, error)
	// leastFound is the target: the share of the checker's errors that check finds, in percent.
	leastFound int
}

func languages() map[string]language {
	return map[string]language{
		"go": {
			leastFound:   100,
			addParameter: func(code, name string) string { return afterFirst(code, "(", name+" int, ") },
			addMethod:    func(code, name string) string { return afterFirst(code, "{", "\n"+name+"()\n") },
			peers:        (*trial).goTools,
		},
		"typescript": {
			leastFound:   90,
			addParameter: func(code, name string) string { return lastParameter(code, name+": number", "?", "=", "...", "//") },
			addMethod:    func(code, name string) string { return afterFirst(code, "{\n", name+"(): void;\n") },
			peers:        (*trial).ownChecker,
		},
		"python": {
			leastFound:   90,
			addParameter: func(code, name string) string { return lastParameter(code, name, "=", "*", "#") },
			addMethod:    func(string, string) string { return "" }, // no class is an interface
		},
		"java": {
			leastFound:   90,
			addParameter: func(code, name string) string { return lastParameter(code, "int "+name, "...", "//") },
			addMethod:    func(code, name string) string { return afterFirst(code, "{\n", "void "+name+"();\n") },
		},
	}
}

// lastParameter returns a function's code with one more parameter at the end. It declines
// if the list has any of some marks, after which a required one could not stand.
func lastParameter(code, parameter string, marks ...string) string {
	head, _, _ := strings.Cut(code, "\n")
	open, depth := strings.IndexByte(head, '('), 0
	for i := open; open >= 0 && i < len(code); i++ {
		switch code[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 0 {
			continue
		}
		list := strings.TrimRight(code[open+1:i], ", \t\r\n")
		for _, mark := range marks {
			if strings.Contains(strings.ReplaceAll(list, "=>", ""), mark) {
				return ""
			}
		}
		if list != "" {
			parameter = ", " + parameter
		}
		return code[:open+1+len(list)] + parameter + code[open+1+len(list):]
	}
	return ""
}
