// One run, with its output as it is written.

import { h } from "../core/dom.js";
import { draftOf, keepDraft } from "../core/drafts.js";
import { call } from "../core/owner.js";
import { act } from "../core/screen.js";
import { badge, empty, folder, heading, panel, remark, writingForm } from "../parts/blocks.js";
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
  read = { id, events: [...known, ...run.events].filter((event) => event.seq > (run.dropped ?? 0)) };
  return { terminal: runs.find((listed) => listed.run_id === run.run_id)?.terminal, ...run, events: read.events };
}

export function draw(run) {
  const { run_id: id, events, dropped, terminal } = run;
  const onscroll = ({ target }) => void (following = target.scrollHeight - target.scrollTop - target.clientHeight < 24);
  return [
    heading(
      [run.agent ?? run.provider, " ", badge(run.state)],
      [h("span.mono", id), ` · ${run.provider} · in `, folder(run.workspace), run.branch && [" on ", h("span.mono", run.branch)]],
      !hasEnded(run) && h("button", { onclick: () => stop(id) }, "Stop")),
    panel("Output", h("span.muted", count(run.total, "event")),
      dropped > 0 && remark(`The first ${count(dropped, "event")} are no longer kept.`),
      events.length
        ? h("ol.events", { tabindex: 0, "aria-label": "Output", onscroll }, events.map(({ seq, kind, text }, i) =>
          h("li", { key: seq, "data-kind": kind }, h("span.kind", kind !== events[i - 1]?.kind && kind), h("pre", text))))
        : empty("No output", terminal ? "This run prints in its own terminal." : "It appears here as the program writes it."),
      (!hasEnded(run) || run.resumable) && !terminal && promptForm(id)),
  ];
}

export function drawn() {
  const output = document.querySelector(".events");
  if (output && following) output.scrollTop = output.scrollHeight;
}

function promptForm(id) {
  const send = ({ elements: { prompt } }) => act(id, async () => {
    const text = prompt.value;
    await call("agent_prompt", { run_id: id, text });
    if (prompt.value === text) keepDraft(id, (prompt.value = ""));
    return "Sent.";
  });
  return writingForm({ class: "prompt", oninput: ({ target }) => keepDraft(id, target.value) }, send,
    h("textarea", { name: "prompt", defaultValue: draftOf(id), rows: 2, required: true, "aria-label": "Next prompt", placeholder: "Its next prompt" }),
    h("button.primary", "Send"));
}

async function stop(id) {
  const effect = h("p", "Its processes end and its token is revoked. Its worktree is kept if it holds unmerged work.");
  if (await confirm("Stop this run?", effect, "Stop")) act(id, () => call("agent_stop", { run_id: id }).then(() => "Stopped."));
}
