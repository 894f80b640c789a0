// One worktree, for whoever decides whether it lands: its task, what is in its way, and its diff.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { href } from "../core/route.js";
import { badge, empty, facts, heading, pager, panel, refused, remark, symbolLink } from "../parts/blocks.js";
import { prose } from "../parts/card.js";
import { commitList } from "../parts/commits.js";
import { controls, loadWork, readiness } from "../parts/landing.js";
import { overlapsOf } from "../parts/overlaps.js";
import { codeLine, diff } from "../parts/source.js";
import { count, isLocal, number, shortName, whole } from "../parts/words.js";

const FILES = 20;
const MOST_PROBLEMS = 50;

export const title = () => "Worktree";

export async function load({ id, from }, ask) {
  const { worktrees, clean, runs } = await loadWork(ask);
  const all = [...worktrees, ...clean];
  const w = all.find(({ workspace }) => workspace === id);
  if (!w) return {};
  const [check, changes, described] = await Promise.all([
    ask("check", { limit: MOST_PROBLEMS }, id), ask("diff", { limit: FILES, offset: whole(from) }, id),
    ...w.runs.slice(0, 1).map((run) => ask("agent_runs", { offset: runs.indexOf(run), limit: 1 })),
  ].map(orRefusal));
  const latest = described?.runs?.find((run) => run.run_id === w.runs[0].run_id);
  return { w, all, latest, check, changes };
}

export function draw({ w, all, latest, check, changes }) {
  if (!w) return [heading(title()), empty("This project has no such worktree", "It may have been landed or discarded.", h("a", { href: href("") }, "Go to the worktrees"))];
  return [
    heading([w.name, " ", readiness(w)], [h("span.mono", w.branch || "detached"), " in ", h("span.mono", w.workspace)],
      h("a.button", { href: href("code", { in: w.workspace }) }, "Search its code"), controls(w, all)),
    h("div.columns.wide-last",
      h("div.stack",
        w.runs.length > 0 && task(w, latest), merges(w, all), check.refusal ? refused(check.refusal) : problems(check, w),
        changes.commits_total > 0 && commits(changes)),
      changes.refusal ? refused(changes.refusal) : files(changes, w)),
  ];
}

function task({ runs }, latest) {
  const said = latest?.last_message;
  return panel("Task", null,
    runs.map((run) => h("article.note", { key: run.run_id },
      h("header", h("a", { href: href("run", { id: run.run_id }), "data-row": true }, run.agent ?? run.provider), badge(run.state)),
      run.task && prose(run.task))),
    said && facts([["It said", h("div.past", prose(said))]]));
}

function commits({ commits: latest, commits_total: total }) {
  return panel(count(total, "commit"), null, commitList(latest), total > latest.length && remark(`These are the last ${number(latest.length)}.`));
}

function merges(w, all) {
  const { landing, unjudged, problem } = w;
  const overlaps = overlapsOf(w).sort((a, b) => Boolean(b.landed) - Boolean(a.landed));
  const sides = [...Map.groupBy(overlaps, (o) => o.with)];
  return panel(landing ? `Landing on ${landing.into}` : "Merges", null,
    landing?.merged && remark(`It has nothing that ${landing.into} lacks.`),
    landing?.obstacles?.map((obstacle) => h("p.padded.alert", `Not yet: ${obstacle}.`)),
    sides.map(([name, some]) => h("div.padded.stack.merge", { key: name },
      h("h3", some[0].landed ? `With its base, ${name}` : ["With ", isLocal(some[0].workspace) ? h("a", { href: href("worktree", { id: some[0].workspace }) }, name) : name]),
      some.map((o) => overlap(o, w, all)))),
    w.overlaps.length < w.overlaps_total && remark("There are more, which ", h("code", "roost impact"), " there lists."),
    problem || unjudged ? remark(`Not all is known: ${problem ?? unjudged}.`) : sides.length === 0 && remark("It overlaps with neither its base nor another worktree."));
}

function overlap({ id, kind, fails, user, change, message, workspace, with: name }, w, all) {
  const other = all.find((each) => each.workspace === workspace);
  const [removesHere, removesThere] = [w, other].map((side) => side?.removing?.includes(id));
  const fate = change === "removed" ? "removes it" : "changes its signature";
  const removal = (removesHere && "It is removed here, and changed there.") || (removesThere && "It is changed here, and removed there.");
  const what = {
    "we-use": () => `${name} ${fate}, and ${shortName(user)} newly uses it here.`,
    "they-use": () => `This worktree ${fate}, and ${shortName(user)} newly uses it there.`,
    "both-change": () => removal || "Both change it.",
    conflict: () => removal || "Git would stop the merge here.",
    breaks: () => `The merge would break ${shortName(user)}.`,
  }[kind]?.();
  return h("div",
    h("div.about", symbolLink(id, { in: removesHere ? (other ?? all.find((each) => each.branch === name))?.workspace : w.workspace }), fails && badge(fails)),
    h("p.detail", what, message && [" ", message]));
}

function problems({ problems, total, unchecked, unchecked_sites: sites = [] }, w) {
  const row = ({ path, line, message, text }) =>
    h("a.hit", { href: href("symbol", { id: `${path}:${line}`, line, in: w.workspace }), "data-row": true },
      h("span.alert", message), h("span.path", `${path}:${line}`), text && codeLine(text, path));
  const breaksLater = w.overlaps.some(({ landed, kind }) => landed && kind === "breaks");
  return panel((total ? count(total, "new problem") : "No new problems") + (breaksLater ? " before the merge" : ""), h("span.muted", "found without a build"),
    problems.map(row),
    total > problems.length && remark(`These are the first ${number(problems.length)}.`),
    unchecked > 0 && remark(`${count(unchecked, "site")} could not be checked, such as ${sites.slice(0, 5).join(", ")}. A build or a test may still fail.`));
}

function files({ files, total, offset = 0, base, base_reason: reason }, w) {
  const file = ({ path, was, change, hunks, added, removed, omitted }) => h("div.patch", { key: path },
    h("header",
      change === "removed" ? h("span.mono", path) : h("a.mono", { href: href("symbol", { id: path, in: w.workspace }), "data-row": true }, path),
      change && badge(change), was && h("span.path", `from ${was}`),
      added + removed > 0 && h("span.lines", h("span.string", `+${number(added)}`), " ", h("span.alert", `−${number(removed)}`))),
    hunks && diff(hunks),
    omitted && remark(`Not shown: ${omitted}.`));
  return panel(`${count(total, "file")} changed`, h("span.muted", { title: reason }, "since ", h("span.mono", base.slice(0, 12)), ", committed or not"),
    files.map(file), pager(offset, files.length, total, FILES));
}
