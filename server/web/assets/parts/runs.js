// A table of runs.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { badge, command, empty, folder, gist, panel, table, time } from "./blocks.js";

export const hasEnded = (run) => run.state === "stopped" || run.state === "failed";

export function runsPanel(runs, agent = "NAME") {
  const row = (run) => [
    run.run_id,
    h("a.mono", { href: href("run", { id: run.run_id }), "data-row": true }, run.run_id),
    badge(run.state),
    run.agent ?? h("span.muted", "none"),
    gist(run.task),
    [run.provider, run.terminal && h("span.muted", " in a terminal")],
    run.branch ? h("span.mono", { title: run.workspace }, run.branch) : folder(run.workspace),
    time(run.started_at_ms),
  ];
  return panel("Runs", null, runs.length
    ? table(["Run", "State", "Agent", "Task", "Program", "Where", "Started"], runs.map(row))
    : empty("No runs yet", "A run is one launch of an agent's program. Its output appears here as it is written.", command(`roost agent launch ${agent} --prompt 'Fix the failing test.'`)));
}
