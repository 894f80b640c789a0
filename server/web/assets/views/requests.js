// Releases, adoptions and bindings that wait for the person at the host.

import { act } from "../core/actions.js";
import { h } from "../core/dom.js";
import { decide } from "../core/owner.js";
import { badge, empty, facts, heading, refused, time } from "../parts/blocks.js";
import { confirm } from "../parts/dialog.js";

const kinds = { memory_release: "release", memory_adopt: "adoption", credential_bind: "binding" };

export const title = () => "Requests";

export const load = () => decide({ verdict: "show" });

export function draw({ requests = [] }) {
  return [
    heading(title(), "Only you can approve these. Nothing changes until you do."),
    requests.length ? requests.map(card) : h("section.panel", empty("Nothing is waiting",
      "A request to release or adopt a memory folder, or to bind a credential, waits here for ten minutes.")),
  ];
}

// A value is one line, so that it cannot pass for a further fact.
const oneLine = (text) => text.replaceAll("\n", "\\n");

const particulars = (request) => facts((request.facts ?? []).map(({ label, value }) => [label, oneLine(value)]));

function card(request) {
  const { request_id: id, kind, question, obstacle, digest } = request;
  const give = (verdict) => act(id, async () => (await decide({ verdict, request_id: id, digest })).outcome);
  const approve = async () => (await confirm(oneLine(question), particulars(request), "Approve")) && give("approve");
  return h("section.panel.request", { key: id + digest },
    h("header", h("h2", oneLine(question ?? id)), badge(kinds[kind] ?? kind)),
    obstacle ? h("div.padded", refused(obstacle)) : particulars(request),
    h("footer",
      h("span.muted", h("span.mono", id), " · expires ", time(request.expires_at_ms)),
      h("div.actions",
        h("button", { onclick: () => give("decline") }, "Deny"),
        !obstacle && h("button.primary", { onclick: approve, "data-row": true }, "Approve…"))));
}
