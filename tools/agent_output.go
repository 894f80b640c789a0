package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
)

const longestWaitS = 3600

// aboutRun is embedded in the arguments of each tool that names one run.
type aboutRun struct {
	RunID string `json:"run_id" arg:"required" doc:"The run: its id, the start of that, or its agent."`
}

type agentOutputArguments struct {
	RunID  string `json:"run_id" arg:"positional" several:"run_ids" doc:"The run: its id, the start of that, or its agent."`
	RunIDs names  `json:"run_ids" doc:"Instead: several runs. The first that has finished its turns is shown."`
	WaitS  int    `json:"wait_s" doc:"Seconds to wait for a run to finish its turns, up to 3600."`
	page
}

func agentOutputTool() Tool {
	return Tool{
		Name:        "agent_output",
		Description: "Show a run's state and its last turn. With limit or offset, show its events from the start or from there, also for a run that failed.",
		Example:     "roost agent output run_4kq7 --wait-s 600",
		handler:     handle(agentOutput, runText),
	}
}

func agentOutput(ctx context.Context, req request, args agentOutputArguments) (protocol.Run, error) {
	const mostRuns = 256
	if (args.RunID == "") == (len(args.RunIDs) == 0) {
		return protocol.Run{}, protocol.Refuse(protocol.BadArgument, `agent_output needs "run_id" or "run_ids", and not both; agent_runs lists the runs`)
	} else if len(args.RunIDs) > mostRuns {
		return protocol.Run{}, protocol.Refuse(protocol.TooLarge, "run_ids has %d runs, and the limit is %d", len(args.RunIDs), mostRuns)
	} else if args.RunID != "" {
		args.RunIDs = names{args.RunID}
	}
	var ids []string
	for _, name := range args.RunIDs {
		id, err := req.findRun(ctx, name)
		if err != nil {
			return protocol.Run{}, err
		} else if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	run, err := req.Runs.Output(ctx, ids, time.Duration(min(args.WaitS, longestWaitS))*time.Second)
	if args.page == (page{}) || err != nil && run.State != protocol.Failed {
		return lastTurn(run), err
	}
	args.Offset = max(0, args.Offset-run.Dropped)
	run.Events = fit(args.page, window(args.page, run.Events, maxLimit), eventBytes)
	return run, nil
}

func eventBytes(e protocol.Event) int { return len(e.Text) + len("1000 message: ") }

// lastTurn leaves a run with the events since the turn before its last, or with as many of the
// newest as fit the budget. What the program said last is kept, however long it is.
func lastTurn(run protocol.Run) protocol.Run {
	start, left, prompted, heard := len(run.Events), budget, false, false
	for _, event := range slices.Backward(run.Events) {
		if left -= eventBytes(event); left < 0 && (heard || event.Kind == protocol.EventPrompt) || prompted && event.Kind == protocol.EventEnd {
			break
		}
		prompted = prompted || event.Kind == protocol.EventPrompt
		heard = heard || event.Kind != protocol.EventEnd && event.Kind != protocol.EventNotice
		start--
	}
	run.Events = run.Events[start:]
	return run
}

// runHead names a run, and says what it does and where.
func runHead(id string, state protocol.RunState, who, workspace, branch string) string {
	head := fmt.Sprintf("%s %s: %s in %s", id, state, who, oneLine(workspace))
	if branch != "" {
		head += ", on " + oneLine(branch)
	}
	return head + "\n"
}

const resumableText = "agent_prompt resumes it\n"

func runText(run protocol.Run) string {
	var b strings.Builder
	b.WriteString(runHead(run.ID, run.State, cmp.Or(run.Agent, run.Provider), run.Workspace, run.Branch))
	writeEvents(&b, run)
	if len(run.Queued) > 0 {
		fmt.Fprintf(&b, "queued: %s\n", count(len(run.Queued), "prompt"))
	}
	if run.Resumable {
		b.WriteString(resumableText)
	}
	for _, other := range run.Others {
		fmt.Fprintf(&b, "%s is %s\n", strings.TrimSpace(other.Agent+" "+other.ID), other.State)
	}
	if run.TimedOut {
		b.WriteString("the wait timed out; call again to wait longer\n")
	}
	return b.String()
}

func writeEvents(b *strings.Builder, run protocol.Run) {
	if len(run.Events) == 0 {
		return
	}
	before := run.Events[0].Seq - 1
	if run.Dropped > 0 {
		fmt.Fprintf(b, "the first %d events are no longer kept\n", run.Dropped)
	}
	if before > run.Dropped {
		fmt.Fprintf(b, "%d earlier; agent_output with a limit starts from the first\n", before-run.Dropped)
	}
	for _, event := range run.Events {
		fmt.Fprintf(b, "%d %s: %s\n", event.Seq, event.Kind, strings.ReplaceAll(strings.TrimSpace(event.Text), "\n", "\n  "))
	}
	writeRest(b, before, len(run.Events), run.Total)
}
