// A table of routes.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { remark, symbolLink, table } from "./blocks.js";

export function routeTable(routes, withHandlers = true) {
  const row = ({ method, pattern, handler, inline, path, line, partial }, i) => [
    i,
    h("span.mono", h("span.strong", method), " ", partial && "…", pattern),
    ...(withHandlers ? [inline ? h("span.muted", "inline") : symbolLink(handler)] : []),
    h("a.detail", { href: href("symbol", { id: `${path}:${line}`, line }), "data-row": inline }, `${path}:${line}`),
  ];
  return [
    table(["Route", ...(withHandlers ? ["Handler"] : []), "Declared at"], routes.map(row)),
    routes.some(({ partial }) => partial) && remark("… is a prefix that may be missing: it is computed, or no place that mounts the router was found."),
  ];
}
