// A list of commits.

import { h } from "../core/dom.js";
import { time } from "./blocks.js";

export function commitList(commits) {
  return commits.map(({ hash, date, author, subject, was }) => h("div.commit", { key: hash },
    h("p", { dir: "auto" }, subject),
    h("span.byline", h("span.mono", { title: hash }, hash.slice(0, 10)), " · ", h("bdi", author), " · ", time(Date.parse(date) || 0), was && ` · was ${was}`)));
}
