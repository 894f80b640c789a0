// One run: its turns as they are written, and the prompts that wait.

import { act } from "../core/actions.js";
import { h } from "../core/dom.js";
import { call } from "../core/owner.js";
import { href } from "../core/route.js";
import { screen } from "../core/screen.js";
import { keep, kept } from "../core/storage.js";
import { badge, empty, folder, gist, heading, panel, remark, writingForm } from "../parts/blocks.js";
import { confirm } from "../parts/dialog.js";
import { hasEnded } from "../parts/runs.js";
import { count } from "../parts/words.js";

// The events that were read last, so that only later ones are asked for.
let read = { id: null, events: [] };
// Whether the reader is at the end of the output, and so wants to stay there.
let following = true;

export const title = () => "Run";

export async function load({ id }, ask) {
  const known = read.id === id ? read.events : [];
  const [run, { runs }] = await Promise.all([
    ask("agent_output", { run_id: id, offset: known.at(-1)?.seq, limit: 10000 }), ask("agent_runs", { limit: 1000, brief: true }),
  ]);
  following ||= read.id !== id;
  read = { id: run.run_id, events: [...known, ...run.events].filter((event) => event.seq > (run.dropped ?? 0)) };
  return { terminal: runs.find((listed) => listed.run_id === run.run_id)?.terminal, ...run, events: read.events };
}

export function draw(run) {
  const { run_id: id, events, dropped, terminal, queued = [] } = run;
  const turns = turnsOf(events, !dropped);
  const onscroll = ({ target }) => void (following = target.scrollHeight - target.scrollTop - target.clientHeight < 24);
  return [
    heading(
      [run.agent ?? run.provider, " ", badge(run.state)],
      [h("span.mono", id), ` · ${run.provider} · in `, folder(run.workspace), run.branch && [" on ", branch(run)]],
      !hasEnded(run) && h("button", { onclick: () => stop(id) }, "Stop")),
    panel("Output", h("span.muted", turns.at(-1)?.number > 0 && `${count(turns.at(-1).number, "turn")} · `, count(run.total, "event")),
      dropped > 0 && remark(`The first ${count(dropped, "event")} are no longer kept.`),
      events.length
        ? h("div.events", { tabindex: 0, role: "region", "aria-label": "Output", onscroll }, turns.map(turn))
        : empty("No output", terminal ? "This run prints in its own terminal." : "It appears here as the program writes it."),
      queued.length > 0 && h("div.queue", h("h3", `${count(queued.length, "prompt")} waiting`), h("ol", queued.map((text) => h("li", gist(text))))),
      !terminal && promptForm(run)),
  ];
}

// branch leads to a run's worktree, which may be gone once the run has ended.
function branch(run) {
  const { workspace, branch: name } = run;
  const listed = screen.frame?.worktrees.some((w) => w.workspace === workspace && w.branch === name);
  if (!listed && hasEnded(run)) return h("span.mono", name);
  return h("a.mono", { href: href("worktree", { id: workspace, in: listed ? undefined : workspace }) }, name);
}

export function drawn() {
  const output = document.querySelector(".events");
  if (output && following) output.scrollTop = output.scrollHeight;
}

// turnsOf starts a turn at each prompt. They can be numbered only while the first is kept.
function turnsOf(events, numbered) {
  const turns = [];
  for (const event of events) {
    const prompted = event.kind === "prompt";
    if (prompted || turns.length === 0) turns.push({ number: numbered && prompted ? (turns.at(-1)?.number ?? 0) + 1 : 0, events: [] });
    turns.at(-1).events.push(event);
  }
  return turns;
}

function turn({ number, events }) {
  const label = (kind, i) => (kind === "prompt" && number ? `turn ${number}` : kind !== events[i - 1]?.kind && kind);
  return h("ol.turn", { key: events.at(0).seq }, events.map(({ seq, kind, text }, i) =>
    h("li", { key: seq, "data-kind": kind }, h("span.kind", label(kind, i)), h("pre", text))));
}

// The form of a run that has ended stays for as long as it has a text or the focus.
function promptForm(run) {
  const { run_id: id } = run;
  const name = "prompt:" + id;
  const over = hasEnded(run) && !run.resumable;
  if (over && !kept(name) && document.activeElement.name !== "prompt") return null;
  const send = ({ elements: { prompt } }) => act(name, async () => {
    const text = prompt.value;
    await call("agent_prompt", { run_id: id, text });
    if (prompt.value === text) keep(name, (prompt.value = ""));
    return "Sent.";
  });
  return [
    hasEnded(run) && remark(over ? "This run has ended, and takes no more prompts. What you typed is still here to copy." : "This run has ended. A prompt starts it again."),
    writingForm({ class: "prompt", oninput: ({ target }) => keep(name, target.value) }, send,
      h("textarea", { name: "prompt", defaultValue: kept(name), rows: 2, required: true, "aria-label": "Next prompt", placeholder: "Its next prompt" }),
      h("button.primary", { disabled: over }, "Send")),
  ];
}

async function stop(id) {
  const effect = h("p", "Its processes end and its token is revoked. Its worktree is kept if it holds unmerged work.");
  if (await confirm("Stop this run?", effect, "Stop")) act(id, () => call("agent_stop", { run_id: id }).then(() => "Stopped."));
}
