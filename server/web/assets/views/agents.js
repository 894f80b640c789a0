// Agents and their runs.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { href } from "../core/route.js";
import { command, empty, heading, pager, panel, refused, table, time } from "../parts/blocks.js";
import { hasEnded, runsPanel } from "../parts/runs.js";
import { count, whole } from "../parts/words.js";

const PAGE = 100;

export const title = () => "Agents";

export async function load({ from }, ask) {
  const [agents, { runs }] = await Promise.all([orRefusal(ask("agent_list", { limit: PAGE, offset: whole(from) })), ask("agent_runs", { limit: 1000, brief: true })]);
  return { agents, runs };
}

export function draw({ agents, runs }) {
  const open = runs.filter((run) => !hasEnded(run));
  const row = ({ uid, name, created_at_ms: created }) => [
    uid,
    h("a.strong", { href: href("agent", { id: uid }), "data-row": true }, name),
    h("span.mono.muted", uid),
    time(created),
    open.filter((run) => run.agent_uid === uid).length,
  ];
  return [
    heading(title(), `${count(agents.total ?? 0, "agent")} · ${count(open.length, "open run")}`),
    agents.refusal ? refused(agents.refusal) : panel("Identities", null,
      agents.total
        ? table(["Name", "UID", "Created", "#Open runs"], agents.agents.map(row))
        : empty("No agents yet", "An agent has a name, its own memory, and a bundle of settings for its program.", command("roost agent create reviewer --provider codex")),
      pager(agents.offset ?? 0, agents.agents.length, agents.total, PAGE)),
    runsPanel(runs),
  ];
}
