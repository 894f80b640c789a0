// A note, as it appears in a list or beside code.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { badge, symbolLink, time } from "./blocks.js";
import { diff } from "./source.js";

export const titleOf = (note) => note.title || note.text.trim().split("\n", 1)[0].slice(0, 120) || note.id;

export const isStale = (note) => note.freshness === "changed" || note.freshness === "gone";

export function byline(note) {
  return h("span.byline",
    `${note.scope} · version ${note.version} · `, h("bdi", note.author),
    !note.verified && h("span", { title: "No token proved this name." }, " (unverified)"), " · ", time(note.saved_at_ms));
}

// prose sets what is between backticks as code. Nothing else in a note is markup.
export function prose(text) {
  return h("div.prose", { dir: "auto" }, text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? h("code", part) : part)));
}

export function anchors(note) {
  return note.anchors.length > 0 && h("ul.anchors", note.anchors.map((anchor) => h("li",
    h("div.about",
      anchor.freshness === "gone" || anchor.freshness === "unmerged" || !anchor.freshness || anchor.id.endsWith("/") ? h("span.mono", anchor.id) : symbolLink(anchor.id),
      anchor.branch && h("span.muted", "written on ", anchor.branch),
      anchor.was && h("span.muted", "was ", anchor.was),
      anchor.freshness ? anchor.freshness !== "fresh" && badge(anchor.freshness) : note.freshness && badge("in another project")),
    anchor.diff && diff(anchor.diff))));
}

// card leaves out the anchors if brief. An agent's own note is opened with that agent, since two may have one id.
export function card(note, { brief, agent } = {}) {
  const title = titleOf(note);
  const state = note.forgotten ? "forgotten" : note.freshness;
  return h("article.note", { key: note.id },
    h("header", h("a", { href: href("note", { id: note.id, agent }), "data-row": true }, title), state !== "unanchored" && badge(state)),
    title !== note.text.trim() && prose(note.text.slice(0, 2000)),
    !brief && anchors(note),
    byline(note));
}
