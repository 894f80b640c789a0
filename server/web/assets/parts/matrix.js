// The picture of worktrees against the code that they change: a column for each
// worktree, the overlaps first, and then every file.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { redraw } from "../core/screen.js";
import { symbolLink } from "./blocks.js";
import { baseName, count, distinct, folderOf, inOrder, isLocal, shortName, splitID } from "./words.js";

// Past this many columns their names stand on end.
const MOST_WIDE = 5;
const MOST_MARKS = 6;
const ROWS_AT_A_TIME = 30;

const opened = new Set(); // the files whose definitions are shown
const mostRows = { overlaps: ROWS_AT_A_TIME, files: ROWS_AT_A_TIME };

// contestsOf gives each contested definition the part that each worktree has in it.
function contestsOf(collisions) {
  return [...Map.groupBy(collisions, ({ id }) => id)].map(([id, all]) => {
    const uses = all.filter(({ isUse }) => isUse);
    const users = [...Map.groupBy(uses, ({ pair }) => pair[1])].map(([workspace, some]) => [workspace, [...new Set(some.map(({ user }) => user))]]);
    return { id, all, changers: new Set(all.flatMap(({ pair, isUse }) => (isUse ? pair[0] : pair))), users: new Map(users) };
  });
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

// matrix has a column for each of some worktrees. Among all of them it finds the version of what one removes.
export function matrix(worktrees, collisions, all) {
  const overlaps = contestsOf(collisions);
  const names = distinct(worktrees.map((w) => w.name), 22);
  const parts = new Map(overlaps.flatMap(({ id, changers, users }) => [
    ...[...users].flatMap(([workspace, ids]) => ids.map((user) => [`${workspace}\0${user}`, "use"])),
    ...[...changers].map((workspace) => [`${workspace}\0${id}`, "clash"]),
  ]));
  const partOf = (id, w) => parts.get(`${w.workspace}\0${id}`);
  const group = (name, title, rows, draw) => rows.length > 0 && h("tbody",
    h("tr.band", h("th", { scope: "rowgroup" }, title), worktrees.map(() => h("td"))),
    rows.slice(0, mostRows[name]).flatMap(draw),
    rows.length > mostRows[name] && h("tr", h("th", moreButton(name, rows.length)), worktrees.map(() => h("td"))));

  return h("div.scroll.tall", h("table.matrix", { class: worktrees.length > MOST_WIDE && "crowded", "--columns": worktrees.length },
    h("thead", h("tr", h("td"), worktrees.map((w, i) =>
      h("th", { key: w.workspace, scope: "col", title: `${w.name}\n${w.workspace}`, class: collisions.some(({ pair }) => pair.includes(w.workspace)) && "contested" },
        h("span", names[i]), h("small", { class: w.clients.length > 0 && "present" }, w.clients.length ? "connected" : "nobody here"))))),
    group("overlaps", "Overlaps", overlaps, (row) => overlapRow(row, worktrees, all)),
    group("files", "Changed files", filesOf(worktrees), ([path, ids]) => fileRows(path, ids, worktrees, all, partOf))));
}

function moreButton(name, total) {
  const onclick = () => {
    mostRows[name] *= 4;
    redraw();
  };
  return h("button.quiet", { onclick }, `Show more of the ${total} ${name}`);
}

const removes = (worktree, id) => worktree.removing?.includes(id);

// versionOf leads to an id in the first of some worktrees that has it, as far as is known.
function versionOf(id, worktrees) {
  return { in: worktrees.find((w) => isLocal(w.workspace) && !removes(w, id))?.workspace };
}

function mark(shape, id, worktree, all, does = `${removes(worktree, id) ? "removed" : "changes"} ${shortName(id)}`) {
  const label = `${worktree.name} ${does}`;
  const editors = all.filter((w) => w.changing.includes(id));
  return h("a.mark", {
    key: id, class: [shape, removes(worktree, id) && "gone"].filter(Boolean).join(" "), title: label, "aria-label": label,
    href: href("symbol", { id, ...versionOf(id, [worktree, ...editors, ...all]) }),
  });
}

function reasonFor({ id, all, changers, users }, worktrees) {
  const removers = worktrees.filter((w) => changers.has(w.workspace) && removes(w, id)).length;
  if (users.size > 0) return `${all.some(({ change }) => change === "removed") ? "removed" : "new signature"}, and newly used`;
  if (removers > 0) return `removed in ${count(removers, "worktree")}, changed in ${changers.size - removers}`;
  if (all.every(({ kind }) => kind === "breaks")) return "the merge would break";
  return `changed in ${changers.size} worktrees${all.some(({ fails }) => fails === "conflict") ? ", and conflicts" : ""}`;
}

function overlapRow(contest, worktrees, all) {
  const { id, changers, users } = contest;
  const involved = worktrees.map((w) => changers.has(w.workspace) || users.has(w.workspace));
  const [first, last] = [involved.indexOf(true), involved.lastIndexOf(true)];
  const cell = (w, i) => {
    const uses = users.get(w.workspace) ?? [];
    return h("td", { key: w.workspace, class: [i > first && i <= last && "from-left", i >= first && i < last && "to-right"].filter(Boolean).join(" ") },
      h("div.marks",
        changers.has(w.workspace) && mark("clash", id, w, all),
        uses.slice(0, MOST_MARKS).map((user) => mark("use", user, w, all, `newly uses ${shortName(id)} in ${shortName(user)}`)),
        uses.length > MOST_MARKS && h("a.mark.tally.touched", { href: href("worktree", { id: w.workspace }) }, `+${uses.length - MOST_MARKS}`)));
  };
  const link = symbolLink(id, versionOf(id, [...worktrees.filter((w) => changers.has(w.workspace)), ...worktrees.filter((_, i) => involved[i]), ...all]));
  return h("tr.overlap", { key: id }, h("th", { scope: "row" }, h("div", link, h("span.why", reasonFor(contest, worktrees)))), worktrees.map(cell));
}

// partOf gives the part that a worktree's change to an id has in an overlap, if any.
function fileRows(path, ids, worktrees, all, partOf) {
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
    worktrees.map((w) => h("td", { key: w.workspace }, ids.get(id).has(w.workspace) && mark(partOf(id, w), id, w, all))));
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
    h("li", h("span.mark.gone"), "removed"),
    h("li", h("span.mark.use"), "new use"),
    h("li", h("span.mark.tally", "n"), "changes in a file"));
}
