// Search, and before there is a query, the lie of the land.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { href, hrefWith } from "../core/route.js";
import { refreshIn } from "../core/screen.js";
import { empty, heading, pager, panel, refused, remark, searchField, searchForm, tabs } from "../parts/blocks.js";
import { explainPath, verdict } from "../parts/exclusions.js";
import { hit } from "../parts/hit.js";
import { count, whole } from "../parts/words.js";

const PAGE = 50;

export const title = () => "Code";

export async function load({ q, mode, path, from }, ask) {
  const found = await orRefusal(q?.trim() ? ask("search", { query: q, mode, path, limit: PAGE, offset: whole(from) }) : ask("orient"));
  if (found.unread) refreshIn(1000); // progress is not announced
  const file = [path, q].find((text) => /^[^\s*?]*[./][^\s*?]*$/.test(text?.trim() ?? "")); // what may be a path
  const answer = q?.trim() && (await explainPath(file, ask));
  return { found, missing: answer?.reason?.startsWith("not indexed") && !answer.reason.endsWith("no such file") && answer };
}

export function draw({ found, missing }, params) {
  return [
    heading(title(), "Find a definition by its name or by what it does, or lines by their text."),
    searchForm(
      searchField("q", params, "A name, a few words, or a pattern", { "data-first": true }),
      searchField("path", params, "In a folder or glob", { type: "text", class: "minor" }),
      tabs("Mode", "mode", params.mode, [["", "Auto"], ["symbol", "Symbol"], ["text", "Text"], ["regex", "Regex"]])),
    missing && h("p.conflict", h("span", verdict(missing))),
    found.refusal ? refused(found.refusal) : found.hits ? results(found) : overview(found),
  ];
}

function results({ hits, total, offset = 0, mode, skipped, unread }) {
  return panel(count(total, "match", "matches"), h("span.muted", mode === "auto" ? "best first" : `read as ${mode}`),
    total ? hits.map(hit) : empty("Nothing matches", "Try fewer words or another mode. Text and regex are case-sensitive, unless a regex starts with (?i).",
      h("a", { href: href("health") }, "Ask why a file is missing")),
    unread > 0 && remark(`${count(unread, "file")} will be searched once the checkout is indexed.`),
    skipped > 0 && remark(`${count(skipped, "file")} could not be searched. `, h("a", { href: href("health") }, "Health"), " lists them."),
    pager(offset, hits.length, total, PAGE));
}

function overview({ areas, symbols }) {
  if (symbols.length === 0) return panel("Definitions", null, empty("No definitions are indexed here", "Files in a language that roost does not parse can still be searched as text."));
  const area = ({ path, files, symbols, purpose }) =>
    h("a.hit", { key: path, href: hrefWith({ path: path === "." ? null : path }), "data-row": true, onclick: () => document.querySelector("[type=search]").focus() },
      h("span.head", h("span.mono.strong", path), h("span.path", `${count(files, "file")} · ${count(symbols, "symbol")}`)),
      purpose && h("span.muted", purpose));
  return h("div.columns", panel("Most central definitions", null, symbols.map(hit)), panel("Areas", h("span.muted", "choose one to search in"), areas.map(area)));
}
