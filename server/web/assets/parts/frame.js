// What surrounds every view: the sections, the choice of checkout, and news of the owner.

import { h } from "../core/dom.js";
import { explainKeys } from "../core/keys.js";
import { call, decide, orRefusal } from "../core/owner.js";
import { current, go, href, hrefWith } from "../core/route.js";
import { refreshIn, say, screen } from "../core/screen.js";
import { command, empty, heading, refused } from "./blocks.js";
import { baseName, distinct, inOrder } from "./words.js";

export async function loadFrame() {
  const [{ roots }, { worktrees = [] }, { requests = [] }] = await Promise.all(
    [call("roots"), call("worktrees", { limit: 1000 }), decide({ verdict: "show" })].map(orRefusal),
  );
  for (const request of requests) refreshIn(request.expires_at_ms - Date.now());
  return { roots, worktrees, pending: requests.length };
}

export function drawFrame(sections, retry) {
  const { connection, shown, frame, loading, message } = screen;
  const lost = connection !== "live";
  return [
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to the content"),
    h("header.bar", { tabindex: -1, class: loading && "loading" },
      h("a.brand", { href: href("") }, h("img", { src: "/ui/assets/icon.svg", alt: "" }), "roost"),
      (shown || !lost) && h("nav", { "aria-label": "Sections" }, sections.map((section) => tab(section, frame?.pending))),
      h("div.tools",
        frame && checkouts(frame),
        h("span.pulse", { class: lost && "lost" }, { live: "Live", stuck: "Not answering" }[connection] ?? "Offline"),
        h("button.quiet", { onclick: explainKeys, "aria-label": "Keys", title: "Keys" }, h("kbd", "?")))),
    h("div.alarm", { role: "alert" }, lost && shown && alarm(connection, retry)),
    h("main", { tabindex: -1 }, shown ? content(shown) : lost && door(connection)),
    h("div.messages", { role: "status" }, message &&
      h("p.message", { class: message.failed && "failed" }, h("span", message.text), h("button.quiet", { onclick: () => say(null) }, "Dismiss"))),
  ];
}

function content({ view, params, place, data }) {
  const body = data.refusal ? [heading(view.title(params)), explain(data.refusal, view)] : view.draw(data, params);
  return h("div.view", { key: place }, body);
}

function explain(refusal, view) {
  if (refusal.code !== "no-workspace") return refused(refusal, view.candidate);
  const roots = screen.frame?.roots ?? [];
  const [title, cause] = current().params.in ? ["This checkout cannot be opened", "It may have been removed. "] : ["Choose a checkout", ""];
  return h("section.panel", roots.length
    ? empty(title, cause + "These are the folders that the owner indexes:",
      roots.map((root) => h("a.mono", { href: hrefWith({ in: root }), "data-row": true }, root)))
    : empty("No checkout is indexed yet", "Run this in a repository, or start an agent there:", command("roost ui")));
}

function tab({ label, view, views }, pending) {
  return h("a", { href: href(view), "aria-current": Object.hasOwn(views, current().view) && "page" },
    label, view === "requests" && pending > 0 && h("span.count", pending));
}

function checkouts({ roots, worktrees }) {
  const here = worktrees.find((w) => w.you)?.workspace;
  const others = roots.filter((root) => !worktrees.some((w) => w.workspace === root));
  const byFolder = worktrees.toSorted((a, b) => inOrder(a.workspace, b.workspace));
  // The branch and the folder of one that roost made may say no more than a run's id.
  const labels = distinct(byFolder.map((w) => (w.launched ? w.name : w.branch || baseName(w.workspace))), 26);
  const option = (folder, label) => h("option", { key: folder, value: folder, selected: folder === here }, label);
  return worktrees.length + others.length > 0 &&
    h("select", { "aria-label": "Checkout", title: here, onchange: ({ target }) => go(hrefWith({ in: target.value })) },
      !here && h("option", { selected: true, disabled: true }, "Choose a checkout"),
      here && h("optgroup", { label: "This project" }, byFolder.map((w, i) => option(w.workspace, `${labels[i]} · ${w.branch ? baseName(w.workspace) : "detached"}`))),
      others.length > 0 && h("optgroup", { label: "Declared roots" }, others.map((root) => option(root, root))));
}

function alarm(connection, retry) {
  if (connection === "stuck") {
    return h("p", h("span", h("strong", "The owner is not answering. "), "What you see may be out of date. It is updated as soon as the owner goes on."));
  }
  return h("p",
    h("span",
      h("strong", connection === "gone" ? "The owner has stopped or restarted. " : "This session is over: the owner has restarted, or the host secret has changed. "),
      "Run ", h("code", "roost ui"), " for a new link. What you see is no longer updated, and what you typed is still here to copy."),
    h("button", { onclick: retry }, "Try again"));
}

function door(connection) {
  return empty(
    { gone: "The owner has stopped", stuck: "The owner is not answering" }[connection] ?? "This page needs a new link",
    "A link works once, within two minutes, and its session ends with the owner. To get one, run this in a terminal:",
    command("roost ui"));
}
