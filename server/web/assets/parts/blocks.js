// The small pieces that views are made of.

import { h } from "../core/dom.js";
import { href, hrefWith } from "../core/route.js";
import { retype } from "../core/screen.js";
import { baseName, moment, number, splitID } from "./words.js";

export function heading(title, subtitle, ...actions) {
  return h("div.heading", h("div", h("h1", { tabindex: -1 }, title), subtitle && h("p.muted", subtitle)), h("div.actions", actions));
}

export function panel(title, aside, ...body) {
  return h("section.panel", { tabindex: -1 }, h("header", h("h2", title), aside && h("div.aside", aside)), body);
}

export function empty(title, advice, ...more) {
  return h("div.empty", h("h2", title), h("p", advice), more);
}

export const command = (text) => h("pre.command", text);

export const remark = (...text) => h("p.remark", text);

const tones = {
  good: ["fresh", "instance", "settled", "idle", "ready"],
  busy: ["running", "indexing"],
  warn: ["changed", "unbound", "likely", "blocked"],
  bad: ["gone", "failed", "refused", "forgotten", "conflict", "breaks"],
};

// badge shows a state that a tool named, in the colour that it deserves.
export function badge(state, label = state) {
  return h("span.badge", { class: Object.keys(tones).find((tone) => tones[tone].includes(state)) }, label);
}

// refused shows a refusal. With candidate, each name that it offers is a link.
export function refused({ code, message, candidates = [] }, candidate) {
  return h("div.refusal",
    h("p", badge("refused", code), " ", message),
    candidate && candidates.length > 0 && h("ul", candidates.map((id) => h("li", h("a.mono", { href: candidate(id), "data-row": true }, id)))));
}

export const time = (ms) => h("time", { datetime: new Date(ms).toISOString() }, moment(ms));

export const folder = (path) => h("span.mono", { title: path }, baseName(path));

// gist shows the first line of a text that may be long.
export const gist = (text) => text && h("span.gist", { title: text, dir: "auto" }, text.trim().split("\n", 1)[0]);

export function symbolLink(id, params = {}) {
  const { path, name } = splitID(id);
  return h("a.symbol", { href: href("symbol", { id, ...params }), title: id, "data-row": true }, h("span.mono", name || path), name && h("span.path", path));
}

export function facts(pairs) {
  return h("dl.facts", pairs.map(([label, value]) => Boolean(value) && [h("dt", label), h("dd", value)]));
}

// table takes each row as [key, ...cells]. A heading that starts with # is of numbers.
export function table(headings, rows) {
  const label = (i) => headings[i].replace("#", "");
  const align = (i) => ({ class: headings[i].startsWith("#") && "number" });
  return h("div.scroll", h("table.list",
    h("thead", h("tr", headings.map((_, i) => h("th", { scope: "col", ...align(i) }, label(i))))),
    h("tbody", rows.map(([key, ...cells]) => h("tr", { key }, cells.map((cell, i) => h("td", { "data-heading": label(i), ...align(i) }, cell)))))));
}

// tabs chooses the value of one param, from [value, label] pairs.
export function tabs(label, param, chosen, choices, reset = {}) {
  return h("nav.tabs", { "aria-label": label }, choices.map(([value, text]) =>
    h("a", { href: hrefWith({ from: null, ...reset, [param]: value }), "aria-current": (chosen ?? "") === value && "true" }, text)));
}

// pager moves through a list by the param `from`.
export function pager(from, shown, total, size) {
  return (from > 0 || shown < total) && h("nav.pager", { "aria-label": "Pages" },
    h("span.muted", shown ? `${number(from + 1)}–${number(from + shown)} of ${number(total)}` : `${number(total)} in all`),
    from > 0 && h("a.button", { href: hrefWith({ from: Math.max(0, Math.min(from, total) - size) }) }, "Previous"),
    from + shown < total && h("a.button", { href: hrefWith({ from: from + shown }) }, "Next"));
}

// searchForm holds fields that filter as they are typed in. Enter goes to the first result.
export function searchForm(...fields) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    document.querySelector("main [data-row]")?.focus();
  };
  return h("form.search", { role: "search", onkeydown }, fields);
}

export function searchField(param, params, label, props = {}) {
  return h("input", {
    type: "search", name: param, defaultValue: params[param], placeholder: label, "aria-label": label, autocomplete: "off", spellcheck: "false",
    oninput: ({ target }) => retype({ [param]: target.value, from: null }), ...props,
  });
}

// writingForm is sent by its button, or by Ctrl+Enter from any of its fields.
export function writingForm(props, send, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    send(event.currentTarget);
  };
  const onkeydown = ({ key, ctrlKey, metaKey, currentTarget }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
  };
  return h("form.writing", { ...props, onsubmit, onkeydown }, fields);
}
