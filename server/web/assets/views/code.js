// Search and routes, and before there is a query, the lie of the land.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { href, hrefWith } from "../core/route.js";
import { refreshIn } from "../core/screen.js";
import { empty, heading, pager, panel, refused, remark, searchField, searchForm, tabs } from "../parts/blocks.js";
import { explainPath, verdict } from "../parts/exclusions.js";
import { hit } from "../parts/hit.js";
import { routeTable } from "../parts/routes.js";
import { count, whole } from "../parts/words.js";

const PAGE = 50;

export const title = () => "Code";

export async function load({ q, mode, path, from }, ask) {
  const page = { limit: PAGE, offset: whole(from) };
  if (mode === "routes") return { found: await orRefusal(ask("routes", { query: q, ...page })) };
  if (!q?.trim()) return { found: await orRefusal(ask("orient")) };
  const [found, answer] = await Promise.all([orRefusal(ask("search", { query: q, mode, path, ...page })), explainPath([path, q].find(mayBePath), ask)]);
  if (found.unread) refreshIn(1000); // progress is not announced
  return { found, missing: answer?.reason?.startsWith("not indexed") && !answer.reason.endsWith("no such file") && answer };
}

const mayBePath = (text = "") => /^[^\s*?]+$/.test(text.trim()) && /[./]/.test(text);

export function draw({ found, missing }, params) {
  const ofRoutes = params.mode === "routes";
  return [
    heading(title(), "Find a definition by its name or by what it does, lines by their text, or a route's handler."),
    searchForm(
      searchField("q", params, ofRoutes ? "A request, a path or a handler" : "A name, a few words, or a pattern", { "data-first": true }),
      !ofRoutes && searchField("path", params, "In a folder or glob", { type: "text", class: "minor" }),
      tabs("Mode", "mode", params.mode, [["", "Auto"], ["symbol", "Symbol"], ["text", "Text"], ["regex", "Regex"], ["routes", "Routes"]])),
    missing && h("p.conflict", h("span", verdict(missing))),
    found.refusal ? refused(found.refusal) : ofRoutes ? routes(found) : found.hits ? results(found) : overview(found),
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

function routes({ routes, total, offset = 0 }) {
  return panel(count(total, "route"), null,
    total ? routeTable(routes) : empty("No route was found", "Routes are read from the frameworks that roost knows, where their patterns are written out."),
    pager(offset, routes.length, total, PAGE));
}

function overview({ areas, symbols }) {
  if (symbols.length === 0) return panel("Definitions", null, empty("No definitions are indexed here", "Files in a language that roost does not parse can still be searched as text."));
  const area = ({ path, files, symbols, purpose }) =>
    h("a.hit", { key: path, href: hrefWith({ path: path === "." ? null : path }), "data-row": true, onclick: () => document.querySelector("[type=search]").focus() },
      h("span.head", h("span.mono.strong", path), h("span.path", `${count(files, "file")} · ${count(symbols, "symbol")}`)),
      purpose && h("span.muted", purpose));
  return h("div.columns", panel("Most central definitions", null, symbols.map(hit)), panel("Areas", h("span.muted", "choose one to search in"), areas.map(area)));
}
