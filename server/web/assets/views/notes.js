// Notes: the newest, those that match, those that are out of date, or the forgotten.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { go, href, hrefWith } from "../core/route.js";
import { command, empty, heading, pager, panel, refused, searchField, searchForm, tabs } from "../parts/blocks.js";
import { card } from "../parts/card.js";
import { requireCheckout } from "../parts/checkout.js";
import { count, number, whole } from "../parts/words.js";

const PAGE = 25;

export const title = () => "Notes";

export async function load({ q, show, agent, about, from, in: checkout }, ask) {
  await requireCheckout(checkout, ask);
  const filter = { query: q, about: show === "forgotten" ? undefined : about, agent, scope: agent && "agent" };
  const [found, outOfDate, { agents = [] }] = await Promise.all([
    ask("memory_review", { ...filter, stale: show === "stale", forgotten: show === "forgotten", limit: PAGE, offset: whole(from) }),
    ask("memory_review", { ...filter, stale: true, limit: 1 }),
    ask("agent_list", { limit: 1000 }),
  ].map(orRefusal));
  return { found, stale: outOfDate.total, agents };
}

export function draw({ found, stale, agents }, params) {
  const whose = (value, label) => h("option", { key: value, value, selected: value === (params.agent ?? "") }, label);
  return [
    heading(title(), "What agents and people have learned, tied to the code that it is about.", h("a.button.primary", { href: href("note") }, "New note")),
    searchForm(
      searchField("q", params, "Search the notes"),
      agents.length > 0 && h("select", { "aria-label": "Whose notes", onchange: ({ target }) => go(hrefWith({ agent: target.value, from: null })) },
        whose("", "Shared notes"), agents.map(({ name }) => whose(name, `${name}'s own`))),
      tabs("Which notes", "show", params.show, [["", "Current"], ["stale", ["Out of date", stale > 0 && h("span.count", number(stale))]], ["forgotten", "Forgotten"]])),
    found.refusal ? refused(found.refusal) : panel(
      count(found.total, "note"), params.about && params.show !== "forgotten" && ["near ", h("span.mono", params.about), " ", h("a", { href: hrefWith({ about: null }) }, "Clear")],
      found.total ? found.notes.map((note) => card(note, { agent: params.agent })) : nothing(params),
      pager(found.offset ?? 0, found.notes.length, found.total, PAGE)),
  ];
}

function nothing({ q, show, agent }) {
  if (q) return empty("No note matches", "Try fewer words, or the name of a symbol.");
  if (show === "forgotten") return empty("Nothing has been forgotten", "A note that is forgotten appears here, and can be restored.");
  if (show === "stale") return empty("Nothing is out of date", "A note appears here, with the diff, when the code that it is about changes or goes away.");
  if (agent) return empty(`${agent} has no notes of its own`, "They come from its memory folder, and from remember with the scope agent.");
  return empty("No notes yet", "Agents save them with the tool remember. You can too, here or in the shell:", command("roost remember 'Waits for open transactions.' --about DB.Close"));
}
