// Who is working where, what could land, and where the work collides.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { badge, command, empty, gist, heading, panel, remark, table } from "../parts/blocks.js";
import { controls, loadWork, readiness, taskOf } from "../parts/landing.js";
import { matrix, matrixLegend } from "../parts/matrix.js";
import { collisionsOf } from "../parts/overlaps.js";
import { count, isLocal, number } from "../parts/words.js";

export const title = () => "Worktrees";

export const load = (_, ask) => loadWork(ask);

export function draw({ worktrees, clean, behind }) {
  const all = [...worktrees, ...clean];
  const collisions = collisionsOf(worktrees);
  const busy = worktrees.filter((w) => w.changing_total > 0 || collisions.some(({ pair }) => pair.includes(w.workspace)));
  const ready = worktrees.filter((w) => w.landing?.ready).length;
  const clients = worktrees.reduce((sum, w) => sum + w.clients.length, 0);
  const cut = worktrees.filter((w) => w.changing.length < w.changing_total || w.overlaps.length < w.overlaps_total);
  const rows = worktrees.toSorted((a, b) => !a.landing - !b.landing).map((w) => row(w, collisions, all));
  return [
    heading(title(), [
      `${count(busy.length, "worktree")} with changes · `, ready > 0 && `${number(ready)} can land · `, `${count(clients, "client")} connected · `,
      collisions.length ? h("strong.alert", count(collisions.length, "overlap")) : "no overlaps between them",
    ]),
    h("section.panel.work",
      table(["Worktree", "Task", "Landing", "Connected", "#Changes", "#Overlaps", ""], rows),
      behind && remark("The team's store is out of reach, so other machines may be missing.")),
    panel("What each one changes", busy.length > 0 && matrixLegend(),
      busy.length > 0 ? matrix(busy, collisions, all) : empty("Nothing is being changed",
        "Each worktree appears here as soon as it differs from its base, with the places where two of them would collide. To give an agent its own:",
        command("git worktree add ../next-task")),
      cut.length > 0 && remark(`Only the first changes of ${cut.map((w) => w.name).join(", ")} are drawn and counted. `, h("code", "roost impact"), " there lists them all.")),
  ];
}

function row(w, collisions, all) {
  const overlaps = collisions.filter(({ pair }) => pair.includes(w.workspace)).length;
  const { landing } = w;
  const { obstacles = [], in_way_of: inWayOf } = landing ?? {};
  return [
    w.workspace,
    [
      isLocal(w.workspace) ? h("a.strong", { href: href("worktree", { id: w.workspace }), title: w.workspace, "data-row": true }, w.name) : h("span.strong", w.name),
      w.you && [" ", badge("chosen")],
      !isLocal(w.workspace) && [" ", badge("another machine")],
      w.branch !== w.name && h("p.detail", w.branch || "detached"),
      w.problem && h("p.alert", w.problem),
    ],
    gist(taskOf(w)),
    landing && [
      readiness(w), " ", h("span.detail", { title: obstacles.join("\n") }, obstacles[0]),
      inWayOf && h("p.detail", `is in the way of ${inWayOf.join(", ")}`),
    ],
    w.clients.length ? h("span.present", w.clients.join(", ")) : h("span.muted", "nobody"),
    number(w.changing_total),
    h("span", { class: overlaps ? "alert strong" : "muted" }, number(overlaps)),
    h("div.actions", controls(w, all, "button.small")),
  ];
}
