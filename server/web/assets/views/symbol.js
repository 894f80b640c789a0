// A symbol's source beside its callers and callees or its history, or a file's outline.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { amend, href, hrefWith } from "../core/route.js";
import { badge, heading, pager, panel, refused, remark, tabs } from "../parts/blocks.js";
import { card } from "../parts/card.js";
import { commitList } from "../parts/commits.js";
import { fan, fanLegend } from "../parts/fan.js";
import { hit } from "../parts/hit.js";
import { whereNow } from "../parts/moved.js";
import { routeTable } from "../parts/routes.js";
import { source } from "../parts/source.js";
import { count, number, shortName, whole } from "../parts/words.js";

const MOST_LINES = 2000;
const MOST_EDGES = 2000;
const MOST_UNRESOLVED = 200;
const SITES = 25;
const COMMITS = 100;
const PAST_THE_END = 1e9;

let last; // what was read last: {id, in, excerpt}

export const title = ({ id }) => (id ? shortName(id) : "Symbol");

export const subject = ["id", "skip"];

export const candidate = (id) => href("symbol", { id });

// relationsOf gives what may be drawn on each side of a kind of symbol, the default first.
function relationsOf(kind) {
  if (!kind) return { left: ["importers"], right: ["callees"] };
  if (kind === "function") return { left: ["callers", "references"], right: ["callees"] };
  if (kind === "method") return { left: ["callers", "references"], right: ["callees", "implementations"] };
  return { left: ["references"], right: [["class", "struct", "interface", "type"].includes(kind) ? "implementations" : "callees"] };
}

export async function load(params, ask) {
  const { excerpt, was = params.was } = await open(params, ask);
  const [text, log, left, right] = await Promise.all([
    // A range that ends past the last line is all of a file, however it grows.
    excerpt.outline && params.show === "source" ? ask("view", { target: `${excerpt.path}:1-${PAST_THE_END}`, ...pageOf(params) }) : excerpt,
    params.beside === "history" && orRefusal(ask("trace", { symbol: excerpt.id, relation: "history", limit: COMMITS })),
    ...Object.entries(relationsOf(excerpt.kind)).map(async ([side, choices]) => {
      const relation = choices.includes(params[side]) ? params[side] : choices[0];
      return { side, choices, relation, trace: await orRefusal(ask("trace", { symbol: excerpt.id, relation, limit: MOST_EDGES })) };
    }),
  ]);
  return { excerpt, was, text, log, left, right };
}

const pageOf = ({ skip }) => ({ limit: MOST_LINES, offset: whole(skip) });

// open reads what the address names. If that has moved since it was last read, the address follows it.
async function open(params, ask) {
  const view = (target) => ask("view", { target, ...pageOf(params.show === "source" ? {} : params) });
  const excerpt = await orRefusal(view(params.id));
  if (!excerpt.refusal) {
    last = { id: params.id, in: params.in, excerpt };
    return { excerpt };
  }
  const known = excerpt.refusal.code === "not-found" && last?.id === params.id && last.in === params.in && last.excerpt;
  const { id, namesakes } = known ? await whereNow(known, view) : {};
  if (!id) throw Object.assign(excerpt.refusal, namesakes?.length > 0 && { candidates: namesakes });
  const found = await open({ ...params, id }, ask);
  amend({ id, was: known.path });
  return { ...found, was: known.path };
}

export function draw({ excerpt, was, text, log, left, right }, params) {
  const { id, kind, path, line, end_line: end, notes, notes_total: noted = notes.length } = excerpt;
  const graphed = (kind && kind !== "section") || left.trace.total > 0 || right.trace.total > 0;
  return [
    heading(
      [h("span.mono", shortName(id)), " ", badge(kind ?? "file")],
      [h("a.mono", { href: candidate(path) }, path), line === end ? ` · line ${line}` : ` · lines ${line}–${end}`, was && ` · was in ${was}`],
      graphed && kind && tabs("Beside the source", "beside", params.beside, [["", "Graph"], ["history", "History"]]),
      h("a.button", { href: href("note", { about: id }) }, "Add a note")),
    h("div", { class: (graphed || log) && "columns" },
      h("div.stack",
        content(text, excerpt.outline, params),
        left.trace.serves && served(left.trace),
        noted > 0 && panel(count(noted, "note"), noted > notes.length && h("a", { href: href("notes", { about: id }) }, "Show all"),
          notes.map((note) => card(note, { brief: true })))),
      log ? history(log) : graphed && h("div.stack",
        panel("Graph", fanLegend(), fan(id, wing(left), wing(right), params), caveats(left), caveats(right)),
        left.trace.total > 0 && sites(left.trace, whole(params.from)),
        unresolved(left), unresolved(right))),
  ];
}

// content is one page of a source, or of a file's outline.
function content(text, hasOutline, params) {
  const { outline, path, total, offset = 0 } = text;
  const shown = outline?.length ?? (text.source ? text.source.replace(/\n$/, "").split("\n").length : 0);
  const turn = (skip, label) => [" ", h("a", { href: hrefWith({ skip, line: null }) }, label)];
  return panel(outline ? "Outline" : "Source",
    hasOutline && h("a", { href: hrefWith({ show: outline && "source", skip: null }) }, outline ? "Show the source" : "Show the outline"),
    outline ? outline.map((row) => hit({ ...row, path })) : source(text, whole(params.line)),
    (offset > 0 || (shown > 0 && shown < total)) && remark(
      shown ? `These are ${number(offset + 1)}–${number(offset + shown)} of ${number(total)}.` : `There are only ${number(total)}.`,
      offset > 0 && turn(Math.max(0, offset - MOST_LINES), "Go back"), offset + shown < total && turn(offset + shown, "Read on")));
}

function served({ serves, serves_total: total }) {
  return panel(`Serves ${count(total, "route")}`, h("span.muted", "requests whose URL is all computed are not among its callers"),
    routeTable(serves, false), total > serves.length && remark(`These are the first ${serves.length}.`));
}

function history({ refusal, commits, more, partial }) {
  return refusal ? refused(refusal) : panel("History", null,
    commits.length ? commitList(commits) : !partial && remark("It has not been committed yet."),
    more && remark("There are older commits, which ", h("code", "roost trace --relation history"), " lists."),
    partial && remark("This clone is shallow or partial, so commits may be missing."));
}

// The line that was asked for may be far down a long source.
export function settled() {
  const line = document.querySelector(".source .marked");
  const box = line?.closest(".source");
  if (box && line.offsetTop + line.offsetHeight > box.clientHeight) box.scrollTop = line.offsetTop - box.clientHeight / 2;
}

function wing({ side, choices, relation, trace }) {
  const label = (name) => name[0].toUpperCase() + name.slice(1);
  const reset = { [side + "In"]: null, [side + "From"]: null };
  return { trace, title: tabs("Relation", side, relation, choices.map((name) => [name, label(name)]), reset) };
}

// caveats says what a side leaves out, so that an empty one is never taken for proof.
function caveats({ relation, trace: { edges = [], total, unresolved, external = [], external_total: outside, unparsed = [] } }) {
  return [
    total > edges.length && remark(`Only the first ${number(edges.length)} of ${number(total)} sites of ${relation} are drawn.`),
    unresolved > 0 && remark(`${count(unresolved, "use")} could not be placed, and may belong among the ${relation}.`),
    unparsed.length > 0 && remark(`Could not be parsed: ${unparsed.join(", ")}.`),
    outside > 0 && remark("Outside this checkout: ", h("span.mono", external.join(", ")), outside > external.length && `, and ${outside - external.length} more`),
  ];
}

function sites({ edges, total }, from) {
  const shown = edges.slice(from, from + SITES);
  return panel(`Used at ${count(total, "site")}`, null, shown.map(hit), pager(from, shown.length, edges.length, SITES));
}

function unresolved({ relation, trace: { unresolved: total, unresolved_sites: listed = [] } }) {
  const shown = listed.slice(0, MOST_UNRESOLVED);
  return shown.length > 0 && panel(count(total, "unresolved use"), h("span.muted", `may be among the ${relation}`),
    h("div.scroll.tall", shown.map(hit)), shown.length < total && remark(`These are the first ${number(shown.length)}.`));
}
