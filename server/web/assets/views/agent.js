// One agent: its bundle and its runs.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { facts, heading, panel, refused } from "../parts/blocks.js";
import { prose } from "../parts/card.js";
import { runsPanel } from "../parts/runs.js";

export const title = () => "Agent";

export async function load({ id }, ask) {
  const [bundle, { agents }, { runs }] = await Promise.all([ask("bundle_get", { agent: id }), ask("agent_list", { limit: 10000 }), ask("agent_runs", { limit: 1000, brief: true })]);
  const { uid = id, name = id } = agents.find((agent) => agent.uid === id) ?? agents.find((agent) => agent.name === id) ?? {};
  return { uid, name, bundle, runs: runs.filter((run) => run.agent_uid === uid) };
}

export function draw({ uid, name, bundle, runs }) {
  const { role } = bundle;
  const paths = (list) => list?.length > 0 && list.map((path) => h("div.mono", path));
  return [
    heading(name, h("span.mono", uid), h("a.button", { href: href("notes", { agent: name }) }, "Its own notes")),
    role?.fault && refused({ code: "no role", message: role.fault }),
    panel("Bundle", h("span.muted", "change it with ", h("code", "roost bundle set")), facts([
      ...(role?.fault ? [] : launchFacts(bundle)),
      ["Memory folder", bundle.memory],
      ["Context files", paths(bundle.context_files)],
      ["Skills", paths(bundle.skills)],
      ["Instructions", bundle.instructions && prose(bundle.instructions)],
    ])),
    runsPanel(runs, name),
  ];
}

// launchFacts are those that an instance has from its role.
function launchFacts({ role, provider, model, permissions }) {
  return [
    ["Role", role && [role.definition, h("span.muted", " decides its program, model and permissions. A project may narrow them.")]],
    ["Program", provider],
    ["Model", model || "the program's default"],
    ["Permissions", permissions?.join(", ") || (role ? "only its role's tools" : "only reading, and calling roost")],
    ["Tools", role && (role.tools?.join(", ") || "none")],
    ["Role's instructions", role?.instructions && prose(role.instructions)],
  ];
}
