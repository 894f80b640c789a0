// The picture of worktrees against the code that they change: a column for each
// worktree, the overlaps first, and then every file.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { redraw } from "../core/screen.js";
import { symbolLink } from "./blocks.js";
import { abridge, baseName, count, folderOf, inOrder, isLocal, shortName, splitID } from "./words.js";

// Past this many columns their names stand on end.
const MOST_WIDE = 5;
const ROWS_AT_A_TIME = 30;

const opened = new Set(); // the files whose definitions are shown
const mostRows = { overlaps: ROWS_AT_A_TIME, files: ROWS_AT_A_TIME };

// overlapsOf gives each contested definition the part that each worktree has in it.
export function overlapsOf(worktrees) {
  const rows = new Map();
  for (const { workspace, overlaps } of worktrees) {
    // These say how a merge ends, or are with a branch, which has no column.
    for (const o of overlaps.filter((o) => o.kind !== "conflict" && o.kind !== "breaks" && !o.landed)) {
      const row = rows.get(o.id) ?? { id: o.id, changers: new Set(), users: new Map() };
      const [changer, user] = o.kind === "we-use" ? [o.workspace, workspace] : [workspace, o.workspace];
      row.changers.add(changer);
      if (o.kind === "both-change") row.changers.add(user);
      else row.users.set(user, o.user);
      row.removed ||= o.change === "removed";
      rows.set(o.id, row);
    }
  }
  return [...rows.values()].sort((a, b) => inOrder(a.id, b.id));
}

// filesOf gives each changed file its changed ids, and each id the worktrees that change it.
function filesOf(worktrees) {
  const files = new Map();
  for (const { workspace, changing } of worktrees) {
    for (const id of changing) {
      const { path } = splitID(id);
      const ids = files.get(path) ?? new Map();
      files.set(path, ids.set(id, (ids.get(id) ?? new Set()).add(workspace)));
    }
  }
  return [...files].sort(([a], [b]) => inOrder(a, b));
}

export function matrix(worktrees) {
  const overlaps = overlapsOf(worktrees);
  const parts = new Map(overlaps.flatMap(({ id, changers, users }) => [
    ...[...users].map(([workspace, user]) => [`${workspace}\0${user}`, "use"]),
    ...[...changers].map((workspace) => [`${workspace}\0${id}`, "clash"]),
  ]));
  const partOf = (id, w) => parts.get(`${w.workspace}\0${id}`);
  const group = (name, title, rows, draw) => rows.length > 0 && h("tbody",
    h("tr.band", h("th", { scope: "rowgroup" }, title), worktrees.map(() => h("td"))),
    rows.slice(0, mostRows[name]).flatMap(draw),
    rows.length > mostRows[name] && h("tr", h("th", moreButton(name, rows.length)), worktrees.map(() => h("td"))));

  return h("div.scroll.tall", h("table.matrix", { class: worktrees.length > MOST_WIDE && "crowded", "--columns": worktrees.length },
    h("thead", h("tr", h("td"), worktrees.map((w) =>
      h("th", { key: w.workspace, scope: "col", title: `${w.name}\n${w.workspace}`, class: w.overlaps_total > 0 && "contested" },
        h("span", abridge(w.name, 22)), h("small", { class: w.clients.length > 0 && "present" }, w.clients.length ? "connected" : "nobody here"))))),
    group("overlaps", "Overlaps", overlaps, (row) => overlapRow(row, worktrees)),
    group("files", "Changed files", filesOf(worktrees), ([path, ids]) => fileRows(path, ids, worktrees, partOf))));
}

function moreButton(name, total) {
  const onclick = () => {
    mostRows[name] *= 4;
    redraw();
  };
  return h("button.quiet", { onclick }, `Show more of the ${total} ${name}`);
}

function mark(shape, id, worktree, does) {
  const label = `${worktree.name} ${does}`;
  return h("a.mark", { class: shape, href: href("symbol", { id, in: [worktree.workspace].find(isLocal) }), title: label, "aria-label": label });
}

function overlapRow({ id, changers, users, removed }, worktrees) {
  const involved = worktrees.map((w) => changers.has(w.workspace) || users.has(w.workspace));
  const [first, last] = [involved.indexOf(true), involved.lastIndexOf(true)];
  const why = users.size === 0 ? `changed in ${changers.size} worktrees` : `${removed ? "removed" : "new signature"}, and newly used`;
  const cell = (w, i) => h("td", { key: w.workspace, class: [i > first && i <= last && "from-left", i >= first && i < last && "to-right"].filter(Boolean).join(" ") },
    changers.has(w.workspace) && mark("clash", id, w, `changes ${shortName(id)}`),
    users.has(w.workspace) && mark("use", users.get(w.workspace), w, `newly uses ${shortName(id)} in ${shortName(users.get(w.workspace))}`));
  return h("tr.overlap", { key: id },
    h("th", { scope: "row" }, h("div", symbolLink(id, removed ? {} : { in: [...changers].find(isLocal) }), h("span.why", why))), worktrees.map(cell));
}

// partOf gives the part that a worktree's change to an id has in an overlap, if any.
function fileRows(path, ids, worktrees, partOf) {
  const open = opened.has(path);
  const onclick = () => {
    if (!opened.delete(path)) opened.add(path);
    redraw();
  };
  const tally = (w) => {
    const own = [...ids.keys()].filter((id) => ids.get(id).has(w.workspace));
    return own.length > 0 && h("span.mark.tally", { class: own.some((id) => partOf(id, w)) && "touched", title: `${w.name}: ${count(own.length, "change")}` }, own.length);
  };
  const names = [...ids.keys()].sort(inOrder);
  const definition = (id) => h("tr.inner", { key: id + " within" },
    h("th", { scope: "row" }, h("div.mono", splitID(id).name || "outside any definition")),
    worktrees.map((w) => h("td", { key: w.workspace }, ids.get(id).has(w.workspace) && mark(partOf(id, w), id, w, `changes ${shortName(id)}`))));
  return [
    h("tr", { key: path },
      h("th", { scope: "row" }, h("button.fold", { onclick, "aria-expanded": String(open), "data-row": true, title: path },
        h("span.mono.file", h("span.muted", folderOf(path)), h("span", baseName(path))), !open && h("span.path", names.slice(0, 8).map((id) => splitID(id).name).filter(Boolean).join(", ")))),
      worktrees.map((w) => h("td", { key: w.workspace }, tally(w)))),
    ...(open ? names.map(definition) : []),
  ];
}

export function matrixLegend() {
  return h("ul.legend",
    h("li", h("span.mark.clash"), "conflicting change"),
    h("li", h("span.mark.use"), "new use"),
    h("li", h("span.mark.tally", "n"), "changes in a file"));
}
