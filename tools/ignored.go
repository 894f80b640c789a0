package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

func ignoredTool() Tool {
	return Tool{
		Name:        "ignored",
		Description: "List the ignore rules and submodules that leave something out of this checkout's index, each with what it leaves out.",
		Example:     "roost ignored",
		CodeOnly:    true,
		handler:     handle(listIgnored, ignoredText),
	}
}

type ignoredArguments struct {
	page
	inWorkspace
}

func listIgnored(ctx context.Context, req request, args ignoredArguments) (protocol.Exclusions, error) {
	const pathsOfEach = 10
	view, err := req.view(args.Workspace)
	if err != nil {
		return protocol.Exclusions{}, err
	}
	var rules []protocol.Exclusion
	positions := map[string]int{}
	err = view.Ignored(ctx, func(path, reason string) {
		if _, ok := positions[reason]; !ok {
			positions[reason], rules = len(rules), append(rules, protocol.Exclusion{Reason: reason})
		}
		rule := &rules[positions[reason]]
		if rule.Total++; rule.Total <= pathsOfEach {
			rule.Paths = append(rule.Paths, path)
		}
	})
	shown := share(args.page, rules, budget, func(rule protocol.Exclusion) int { return len(exclusionRow(rule)) })
	return protocol.Exclusions{Rules: shown, Total: len(rules), Offset: args.Offset}, err
}

func ignoredText(list protocol.Exclusions) string {
	if list.Total == 0 {
		return "no rule leaves anything out"
	}
	var b strings.Builder
	for _, rule := range list.Rules {
		fmt.Fprintln(&b, exclusionRow(rule))
	}
	writeRest(&b, list.Offset, len(list.Rules), list.Total)
	return b.String()
}

func exclusionRow(rule protocol.Exclusion) string {
	return someOf(rule.Paths, rule.Total) + ": " + oneLine(rule.Reason)
}
