// One agent: its bundle and its runs.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { facts, heading, panel } from "../parts/blocks.js";
import { prose } from "../parts/card.js";
import { runsPanel } from "../parts/runs.js";

export const title = () => "Agent";

export async function load({ id }, ask) {
  const [bundle, { agents }, { runs }] = await Promise.all([ask("bundle_get", { agent: id }), ask("agent_list", { limit: 10000 }), ask("agent_runs", { limit: 1000, brief: true })]);
  const name = agents.find((agent) => agent.uid === id)?.name ?? id;
  return { name, bundle, runs: runs.filter((run) => run.agent === name) };
}

export function draw({ name, bundle, runs }, { id }) {
  const paths = (list) => list?.length > 0 && list.map((path) => h("div.mono", path));
  return [
    heading(name, h("span.mono", id), h("a.button", { href: href("notes", { agent: name }) }, "Its own notes")),
    panel("Bundle", h("span.muted", "change it with ", h("code", "roost bundle set")), facts([
      ["Program", bundle.provider],
      ["Model", bundle.model || "the program's default"],
      ["Permissions", bundle.permissions?.join(", ") || "only reading, and calling roost"],
      ["Memory folder", bundle.memory],
      ["Context files", paths(bundle.context_files)],
      ["Skills", paths(bundle.skills)],
      ["Instructions", bundle.instructions && prose(bundle.instructions)],
    ])),
    runsPanel(runs, name),
  ];
}
