// One note with its diffs and its history, or a new one.

import { act } from "../core/actions.js";
import { h } from "../core/dom.js";
import { call, orRefusal } from "../core/owner.js";
import { hrefWith } from "../core/route.js";
import { badge, heading, pager, panel, refused, remark } from "../parts/blocks.js";
import { anchors, byline, isStale, prose, titleOf } from "../parts/card.js";
import { requireCheckout } from "../parts/checkout.js";
import { confirm } from "../parts/dialog.js";
import { beginEditing, editor, isEditing } from "../parts/editor.js";
import { whole } from "../parts/words.js";

const PAGE = 20;

export const title = ({ id }) => (id ? "Note" : "New note");

export const subject = ["id", "agent", "about"];

export async function load({ id, agent, from, in: checkout }, ask) {
  if (!id) return {};
  const [found, history] = await Promise.all([
    ask("memory_review", { id, agent }), ask("memory_history", { id, agent, limit: PAGE, offset: whole(from) }),
  ].map(orRefusal));
  if (found.refusal && !isEditing(id)) await requireCheckout(checkout, ask);
  return { note: found.notes?.[0], fault: found.refusal, history };
}

export function draw({ note, fault, history }, { id, agent, about }) {
  if (!id) return [heading(title({})), panel("Write", null, editor(id, null, { about }))];
  const editing = isEditing(id);
  const forgotten = fault?.code === "not-found" && history.versions;
  const last = note ?? history.versions?.[0];
  return [
    heading(last ? titleOf(last) : title({ id }), note && byline(note), note && !editing && actions(note)),
    fault && !forgotten && refused(fault, fault.code === "ambiguous" && ((holder) => hrefWith({ agent: holder }))),
    h("div.columns.wide-first",
      h("div.stack",
        editing && panel("Edit", null, editor(id, note, { forgotten })),
        !editing && note && panel("Text", badge(note.freshness), h("div.padded", prose(note.text)),
          note.scope === "agent" && remark("This is an agent's own note. Only it edits the text; you can bring back an earlier version.")),
        !editing && forgotten && panel("Text", badge("forgotten"), remark("Agents no longer see this note. Restore a version to bring it back.")),
        note?.anchors.length > 0 && panel("About", isStale(note) && h("span.muted", "what has changed since it was saved"), h("div.padded", anchors(note)))),
      history.versions && panel("History", null,
        history.versions.map((version) => past(version, note, agent)),
        pager(history.offset ?? 0, history.versions.length, history.total, PAGE))),
  ];
}

function actions(note) {
  const { id, version, text } = note;
  const reaffirm = () => act(id, async () => {
    await call("remember", { id, version, text });
    return "Confirmed against the code as it is now.";
  });
  const forget = async () => {
    const effect = h("p", "Agents will no longer see it. It stays among the forgotten notes, where you can restore it.");
    if (await confirm("Forget this note?", effect, "Forget")) act(id, () => call("forget", { id, version }).then(() => "Forgotten.", explainConflict));
  };
  return note.scope !== "agent" && [
    h("button.primary", { onclick: () => beginEditing(note) }, "Edit"),
    note.freshness === "changed" && h("button", { onclick: reaffirm }, "Still true"),
    h("button", { onclick: forget }, "Forget"),
  ];
}

function explainConflict(error) {
  throw error.code === "conflict" ? new Error("Not forgotten: a newer version was saved meanwhile. Read it, and decide again.") : error;
}

function past(shown, note, agent) {
  const { id, version, forgotten, title, text } = shown;
  const restore = () => act(id, async () => `Version ${version} is back, as version ${(await call("memory_restore", { id, version, agent })).version}.`);
  return h("article.note", { key: version },
    h("header", h("strong", `Version ${version}`),
      forgotten ? badge("forgotten") : version === note?.version ? badge("current") : h("button.small", { onclick: restore, "aria-label": `Restore version ${version}` }, "Restore")),
    !forgotten && version !== note?.version && h("div.past", title && h("h3", title), prose(text)),
    byline(shown));
}
