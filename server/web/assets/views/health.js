// The index, the owners, and the count of who carries a token.

import { h } from "../core/dom.js";
import { orRefusal } from "../core/owner.js";
import { refreshIn } from "../core/screen.js";
import { badge, facts, heading, pager, panel, refused, table, time } from "../parts/blocks.js";
import { exclusions, explainPath, loadExclusions } from "../parts/exclusions.js";
import { baseName, count, number, whole } from "../parts/words.js";

const PAGE = 20;

// By the start of a metric's name.
const meanings = {
  "live.tokenless_or_unknown": "Agents' runs and clients with no confirmed token",
  "live.unidentified": "Runs and clients of no agent, your own included",
  "owner.descriptors": "Open files and connections",
  "owner.goroutines": "The owner's goroutines",
  "owner.heap_bytes": "In use at the last garbage collection",
  "owner.views": "Checkouts in memory",
  "spawn.no_token.": "Started for an agent, with no token",
  "spawn.no_row.": "Started for no agent",
  "identity.row_lookup_error": "The store could not say whether an agent exists",
  "memory.launch_syncs": "Memory folders synced at a launch",
  "memory.launch_sync_us": "Microseconds that those syncs took",
};

const meaningOf = (name) => Object.entries(meanings).find(([start]) => name.startsWith(start))?.[1];

export const title = () => "Health";

export async function load({ from, path }, ask) {
  const [status, metrics, { instances }] = await Promise.all([orRefusal(ask("status", { limit: PAGE, offset: whole(from) })), ask("metrics"), ask("instances")]);
  if (status.settled === false) refreshIn(1000); // progress is not announced
  const [ignored, answer] = await Promise.all([loadExclusions(status, ask), explainPath(path, ask)]);
  return { status, metrics, instances, ignored, answer };
}

export function draw({ status, metrics, instances, ignored, answer }, params) {
  const counter = ([name, value]) => [name, h("span.mono", name), h("span.muted", meaningOf(name)), h("span", { class: value ? "strong" : "muted" }, number(value))];
  return [
    heading(title(), "What is indexed, who carries a token, and which owners are running."),
    status.refusal ? refused(status.refusal) : [exclusions(ignored, answer, params), status.skipped_total > 0 && skipped(status, whole(params.from))],
    h("div.tiles",
      !status.refusal && [tile("Files", status.files, `indexed in ${baseName(status.workspace)}`), tile("Symbols", status.symbols, "definitions in the graph")],
      Object.entries(metrics.gauges).map(([name, value]) => tile(h("span.mono", name), value, meaningOf(name)))),
    h("div.columns",
      h("div.stack", !status.refusal && index(status), owners(instances, status.owner)),
      panel("Counters", h("span.muted", "since this owner started"), table(["Name", "Counts", "#Value"], Object.entries(metrics.counters).map(counter)))),
  ];
}

const tile = (label, value, meaning) => h("div.tile", h("span.label", label), h("strong", number(value)), h("span.muted", meaning));

function index(status) {
  return panel("Index", badge(status.settled ? "settled" : "indexing"), facts([
    ["Checkout", h("span.mono", status.workspace)],
    ["Under way", status.progress],
    ["Kept fresh by", status.watch === "events" ? "file events" : `a sweep at each call, because ${status.watch_reason}`],
    ["Not read in full", count(status.skipped_total, "file")],
    ["Store", [status.owner.store, status.store_error && h("p.alert", status.store_error)]],
    ["Problem", status.ingest_roots_error && h("span.alert", status.ingest_roots_error)],
  ]));
}

function skipped({ skipped, skipped_total: total }, from) {
  return panel("Files that could not be read in full", null,
    table(["File", "Reason"], skipped.map(({ path, reason }) => [path, h("span.mono", path), reason])), pager(from, skipped.length, total, PAGE));
}

function owners(instances, self) {
  const row = (owner) => [
    owner.instance_id, [owner.channel, owner.pid === self?.pid && [" ", badge("this one")]], owner.version, owner.mode?.replace("_", "-"), time(owner.started_at_ms), owner.pid,
  ];
  return panel("Owners", null, table(["Channel", "Version", "Mode", "Started", "#PID"], instances.map(row)));
}
