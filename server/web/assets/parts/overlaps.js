// The overlaps of the tool peers, counted once each. The tool gives one from both sides, and
// again if a merge that it tried failed there.

import { inOrder } from "./words.js";

const failures = ["conflict", "breaks"];

// overlapsOf returns those of one worktree. Each has as `fails` how its merge would, if it would.
export function overlapsOf({ overlaps }) {
  return [...Map.groupBy(overlaps, (o) => JSON.stringify([o.with, o.id, o.user])).values()].map((same) => {
    const failure = same.find((o) => failures.includes(o.kind));
    return { ...failure, ...same.find((o) => o !== failure), fails: failure?.kind };
  });
}

// collisionsOf returns those between two worktrees, which it has as `pair`. For a new use, the first changes what the second uses.
export function collisionsOf(worktrees) {
  const found = new Map();
  for (const w of worktrees) {
    for (const o of overlapsOf(w).filter(({ landed }) => !landed)) {
      const pair = o.kind === "we-use" ? [o.workspace, w.workspace] : [w.workspace, o.workspace];
      found.set(JSON.stringify([pair.toSorted(), o.id, o.user]), { ...o, pair, isUse: o.kind.endsWith("-use") });
    }
  }
  return [...found.values()].sort((a, b) => inOrder(a.id, b.id));
}
