// A line of code in a list, which leads to the definition around it.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { badge } from "./blocks.js";
import { codeLine } from "./source.js";
import { baseName, shortName, splitID } from "./words.js";

export function hit({ path, line, text, id = path, kind, certainty, value, route, workspace }) {
  const target = splitID(id).name ? id : `${path}:${line}`;
  return h("a.hit", { key: `${workspace} ${id}:${line}`, href: href("symbol", { id: target, line, in: workspace }), "data-row": true },
    h("span.head", h("span.mono.strong", shortName(id)), kind && badge(kind), certainty === "likely" && badge(certainty),
      value && badge("as a value"), route && badge(route), workspace && badge(`in ${baseName(workspace)}`), h("span.path", `${path}:${line}`)),
    codeLine(text, path));
}
