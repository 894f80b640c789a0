// Organizations: each copy's state and its reason, the projects, and the audit log.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { badge, command, empty, heading, pager, panel, refused, remark, table, tabs, time } from "../parts/blocks.js";
import { whole } from "../parts/words.js";

const PAGE = 20;

export const title = () => "Organizations";

export const subject = ["org"];

export async function load(params, ask) {
  const { orgs } = await ask("org_list");
  const org = params.org ?? orgs[0];
  if (!org) return { orgs };
  const [view, log] = await Promise.all([ask("org_view", { org }), ask("audit", { org, limit: PAGE, offset: whole(params.from) })].map(orRefusal));
  return { orgs, org, view, log };
}

export function draw({ orgs, org, view, log }) {
  const top = heading(title(), "Each has its own copy of your agents, and credentials that they can use but never see.");
  if (!org) {
    return [top, h("section.panel", empty("No organizations yet",
      "Each is a file in roost's home folder, such as orgs/acme.json. The smallest is:", command('{"orgVersion": 1}')))];
  }
  return [
    top,
    tabs("Organization", "org", org, orgs.map((name) => [name, name])),
    view.refusal ? refused(view.refusal) : [view.faults?.map((message) => refused({ code: "fault", message })), copies(org, view), projects(view)],
    log.total > 0 && audit(log),
  ];
}

function copies(org, { copies, instances, assistants = [] }) {
  const row = ([name, copy]) => [
    name, h("span.strong", name), badge(copy.state), copy.definition, copy.project ? `project ${copy.project}` : copy.level, reason(org, name, copy),
  ];
  const rows = Object.entries(copies).map(row);
  return panel("Copies", null,
    rows.length
      ? table(["Instance", "State", "Role", "Defined in", "Reason"], rows)
      : empty("No agent is copied here", "The agents in agents.json are copied into each organization when the owner starts."),
    instances.length > 0 && remark("Its own instances: ", instances.join(", ")),
    assistants.length > 0 && remark("Assistants, which are never copied: ", assistants.join(", ")));
}

function reason(org, name, { state, reason, missing = [], bound = [], claims = [] }) {
  return [
    reason && h("p", reason),
    claims.length > 0 && h("p.muted", "Claimed by ", claims.map((claim) => `${claim.name} in ${claim.project ?? "the root"}`).join(", ")),
    missing.map((service) => h("p", `Has no proven ${service} credential.`, !reason && [" ", h("code", `roost credential bind ${org} ${name} ${service} FILE`)])),
    bound.length > 0 && h("p", { class: reason && "muted" }, `${reason ? "Has a binding for" : "Bound to"} ${bound.join(", ")}.`),
    state === "instance" && bound.length === 0 && h("p.muted", "Needs no credential."),
  ];
}

function projects({ unions }) {
  const row = ([name, { ok, agents = [], reason }]) => [name, h("span.strong", name), ok ? agents.join(", ") || h("span.muted", "nobody") : [badge("refused"), " ", reason]];
  const rows = Object.entries(unions).map(row);
  return rows.length > 0 && panel("Projects", null, table(["Project", "Open to"], rows));
}

function audit({ entries, total, offset = 0 }) {
  const row = (entry, i) => [
    total - offset - i, time(entry.at_ms), entry.action, entry.instance,
    [[entry.service, entry.detail, entry.run_id].filter(Boolean).join(" · "), entry.refusal && h("p", badge("refused", entry.refusal.code), " ", entry.refusal.message)],
  ];
  return panel("Audit log", null, table(["When", "Action", "Instance", "Detail"], entries.map(row)), pager(offset, entries.length, total, PAGE));
}
