// The form for a note. An edit names the version that it began from. If another has been
// saved since, the draft stays as it is, with that version beside it.

import { act } from "../core/actions.js";
import { h } from "../core/dom.js";
import { call } from "../core/owner.js";
import { go, href } from "../core/route.js";
import { redraw } from "../core/screen.js";
import { keep, kept } from "../core/storage.js";
import { writingForm } from "./blocks.js";
import { byline, prose } from "./card.js";
import { confirm } from "./dialog.js";

// A new note has a draft for each thing that it may be about.
const nameOf = (id, about) => (id ? "note:" + id : "new note:" + about);

export const isEditing = (id) => Boolean(kept(nameOf(id)));

export function beginEditing({ id, version, title, text, scope, anchors }) {
  const present = anchors.filter(({ freshness }) => freshness === "fresh" || freshness === "changed").map((anchor) => anchor.id);
  keep(nameOf(id), { version, title, text, scope, about: "", anchors: present });
  redraw();
  document.querySelector("textarea").focus();
}

// editor edits the note id, whose last version is latest, or null if it is not found. With
// no id it makes a new note.
export function editor(id, latest, { about = "", forgotten } = {}) {
  const name = nameOf(id, about);
  const draft = kept(name) ?? { title: "", text: "", scope: "project", about };
  const overtaken = latest && latest.version !== draft.version;
  const oninput = ({ target }) => keep(name, { ...(kept(name) ?? draft), [target.name]: target.value, typed: true });
  const field = (label, control) => h("label", h("span", label), control);

  // Another's version is replaced only by the button that says so, never by Ctrl+Enter.
  const save = (version) => act(name, async (moveOn) => {
    const sent = kept(name) ?? draft;
    // What the form was opened on is one name, even if it has a comma.
    const names = (sent.about === about ? [about] : sent.about.split(",")).map((each) => each.trim()).filter(Boolean);
    const saved = await call("remember", {
      title: sent.title, text: sent.text,
      ...(latest ? { id, version: version ?? sent.version } : { scope: sent.scope, about: sent.anchors }),
      ...(names.length > 0 && { about: names }),
    }).catch(explainConflict);
    const now = kept(name);
    if (latest && now !== sent) keep(name, { ...now, version: saved.version }); // more was typed meanwhile
    else keep(name, null);
    if (saved.id !== id) moveOn(href("note", { id: saved.id }));
    if (saved.restored) return "A forgotten note had this text, and is back with its history.";
    return !latest && (saved.unchanged || saved.version > 1) ? "This note already had that text, so no other was made." : `Saved as version ${saved.version}.`;
  });

  return writingForm({ oninput }, () => save(),
    field("Title", h("input", { name: "title", defaultValue: draft.title, autocomplete: "off", "data-first": !id })),
    field("Text", h("textarea", { name: "text", defaultValue: draft.text, required: true, rows: 8, dir: "auto", placeholder: "What should the next reader know? Symbols in `backticks` are anchored." })),
    h("div.fields",
      field("About", h("input", { name: "about", defaultValue: draft.about, autocomplete: "off", spellcheck: "false", placeholder: id ? "As before, unless you name symbols or paths" : "Symbols or paths, with commas" })),
      !latest && field("Scope", h("select", { name: "scope" },
        [["project", "This project"], ["user", "All my projects"]].map(([value, label]) => h("option", { value, selected: value === draft.scope }, label))))),
    // These come below the fields, so that they move nothing under the hand that types.
    overtaken && h("div.conflict", { role: "alert" },
      h("p", h("strong", `Version ${latest.version} was saved while you were editing. `), "Take what you want from it into your text, then save. It stays in the history."),
      latest.title && h("h3", latest.title), prose(latest.text), byline(latest)),
    id && !latest && h("div.conflict", { role: "alert" }, forgotten
      ? h("p", h("strong", "This note has been forgotten. "), "Your text can be saved as a new note.")
      : h("p", h("strong", "This note cannot be found from this checkout. "), "To go on editing it, choose one of its project at the top. Your text stays.")),
    h("div.actions",
      overtaken
        ? h("button.primary", { key: latest.version, type: "button", onclick: () => save(latest.version) }, `Save over version ${latest.version}`)
        : h("button.primary", id && !latest ? "Save as a new note" : "Save"),
      h("button", { type: "button", onclick: () => discard(name, id) }, "Cancel")));
}

// The tool's own words are for an agent, and quote the text that the form is about to show.
function explainConflict(error) {
  throw error.code === "conflict" ? new Error("Not saved: the note has changed since you began. Your text is still here.") : error;
}

async function discard(name, id) {
  if (kept(name)?.typed && !(await confirm("Discard what you typed?", h("p", "It has not been saved."), "Discard"))) return;
  keep(name, null);
  if (id) redraw();
  else go(href("notes"));
}
