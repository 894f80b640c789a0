// Whether a worktree could land, and the controls that land or discard it.

import { act } from "../core/actions.js";
import { h } from "../core/dom.js";
import { call } from "../core/owner.js";
import { href } from "../core/route.js";
import { badge, command, facts, gist } from "./blocks.js";
import { confirm, inform } from "./dialog.js";
import { hasEnded } from "./runs.js";
import { count, inOrder, isLocal } from "./words.js";

// loadWork returns the worktrees that peers lists, and the `clean` rest, each with its runs.
export async function loadWork(ask) {
  const [{ agents, behind }, { worktrees: local }, { runs }] = await Promise.all([
    ask("peers", { limit: 1000 }), ask("worktrees", { limit: 1000 }), ask("agent_runs", { limit: 1000, brief: true }),
  ]);
  const complete = (w) => ({
    clients: [], changing: [], changing_total: 0, overlaps: [], overlaps_total: 0, ...local.find(({ workspace }) => workspace === w.workspace), ...w,
    // A folder may have been used for other work before.
    runs: runs.filter((run) => run.workspace === w.workspace && (run.branch ? run.branch === w.branch : !hasEnded(run))),
  });
  // The tool puts overlaps first. Here each should stay where it was.
  const worktrees = agents.map(complete).sort((a, b) => inOrder(a.workspace, b.workspace));
  const clean = local.filter((w) => !agents.some(({ workspace }) => workspace === w.workspace)).map(complete);
  return { worktrees, clean, behind, runs };
}

export const taskOf = (w) => w.runs.findLast((run) => run.task)?.task;

export function readiness({ landing }) {
  if (!landing) return null;
  return landing.ready ? badge("ready", "can land") : landing.merged ? badge("merged") : badge("blocked", "not yet");
}

// controls are given all worktrees, so that the page has one to go on in if its own is removed.
export function controls(w, all, tag = "button") {
  const leave = (moveOn) => {
    const lasting = all.find((other) => !other.launched && isLocal(other.workspace));
    moveOn(href("", w.you ? { in: lasting?.workspace } : {}));
  };
  return [
    w.launched && h(tag, { onclick: () => discard(w, leave), "aria-label": `Discard ${w.name}` }, "Discard…"),
    w.landing?.ready && h(tag + ".primary", { onclick: () => land(w, leave), "aria-label": `Land ${w.name}` }, "Land…"),
  ];
}

const particulars = (w) => [["Task", gist(taskOf(w))], ["Branch", w.branch && h("span.mono", w.branch)], ["Folder", h("span.mono", w.workspace)]];

// land checks the merge before it asks, and then merges only the commit that it asked about.
function land(w, leave) {
  return act(w.workspace, async (moveOn) => {
    const { plan, unchecked, unchecked_sites: sites } = await call("land", { worktree: w.workspace, dry_run: true });
    let squash = false;
    const body = h("div.stack",
      facts([
        ...particulars(w),
        ["Commit", h("span.mono", plan.head.slice(0, 12))],
        ["Unchecked", unchecked > 0 && `${count(unchecked, "site")}, such as ${sites.join(", ")}. A build or a test may still fail.`],
        ["In the way of", w.landing.in_way_of?.join(", ")],
        ["Afterwards", w.launched && "Its runs are stopped, and its worktree and branch removed."],
      ]),
      h("label.choice", h("input", { type: "checkbox", onchange: ({ target }) => void (squash = target.checked) }), "Squash its work into one commit"));
    if (!(await confirm(`Land ${w.name} on ${plan.into}?`, body, "Land"))) return null;
    const { into, commit, removed, kept, blocked } = await call("land", { worktree: w.workspace, head: plan.head, squash });
    if (removed) leave(moveOn);
    return [
      `Landed ${w.name} on ${into}, which is now at ${commit.slice(0, 12)}.`,
      kept && `Its worktree is kept: ${kept}.`, blocked && `These cannot land as they are now: ${blocked.join(", ")}.`,
    ].filter(Boolean).join(" ");
  });
}

async function discard(w, leave) {
  const effect = h("p", "Its runs are stopped, and its worktree and branch removed. Work that has not landed is kept in a commit, ignored files included. Only what a build makes is lost.");
  if (!(await confirm(`Discard ${w.name}?`, h("div.stack", facts(particulars(w)), effect), "Discard"))) return;
  act(w.workspace, async (moveOn) => {
    const { commit, ref } = await call("discard", { worktree: w.workspace, force: true });
    leave(moveOn);
    if (commit) inform(`Discarded ${w.name}`, [h("p", "Its work is kept by ", h("code", ref), ". To get it back:"), command(`git branch NAME ${commit.slice(0, 12)}`)]);
    return `Discarded ${w.name}.`;
  });
}
