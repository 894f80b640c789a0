// Why a file is or is not in the index.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { panel, refused, remark, searchField, searchForm, table } from "./blocks.js";
import { count, number } from "./words.js";

// The last list, which stands while its checkout is being indexed: {workspace, list}.
let last;

// explainPath has the path and the reason, or a refusal.
export const explainPath = (path, ask) => path?.trim() && orRefusal(ask("status", { path: path.trim(), limit: 1 }));

export const verdict = ({ path, reason }) => [h("span.mono.strong", path), ": ", reason];

// loadExclusions has no list while the index is being built, for which the tool would wait.
export async function loadExclusions({ settled, workspace }, ask) {
  if (settled) last = { workspace, list: await orRefusal(ask("ignored", { limit: 200 })) };
  return last?.workspace === workspace ? last?.list : null;
}

export function exclusions(list, answer, params) {
  const row = ({ reason, paths, total }) => [
    reason, [h("span.mono", paths.join(", ")), total > paths.length && h("span.muted", `, and ${number(total - paths.length)} more`)], reason,
  ];
  return panel("Why is a file missing?", list?.total > 0 && h("span.muted", count(list.total, "rule leaves", "rules leave"), " something out"),
    h("div.padded.stack",
      searchForm(searchField("path", params, "The path of a file or folder", { type: "text" })),
      answer && (answer.refusal ? refused(answer.refusal) : h("p", { role: "status" }, verdict(answer)))),
    !list && remark("What the ignore rules leave out is listed once the checkout is indexed."),
    list?.refusal && remark(list.refusal.message),
    list?.total === 0 && remark("No ignore rule or submodule leaves anything out."),
    list?.total > 0 && table(["Left out", "Because"], list.rules.map(row)),
    list?.total > list?.rules?.length && remark(`These are the first ${number(list.rules.length)} rules. `, h("code", "roost ignored"), " lists them all."));
}
