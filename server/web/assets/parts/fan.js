// The drawing of a symbol between what leads to it and what it leads to.
//
// A side never has more than MOST nodes. A longer one is gathered by folder and file, a
// group opens in its place, and what is still too long is paged. All of that is in the
// address, so Back closes a group.

import { h } from "../core/dom.js";
import { href, hrefWith } from "../core/route.js";
import { baseName, count, folderOf, number, shortName, splitID, whole } from "./words.js";

const MOST = 10;

// nodesOf has one node for each definition at the far end. It is exact if any of its edges is,
// and a value if none of them is a call.
function nodesOf(edges) {
  const nodes = new Map();
  for (const { id, certainty, via, value, route, workspace } of edges) {
    // One in another repository is gathered under that one's name.
    const within = workspace ? baseName(workspace) + "/" : "";
    const key = (workspace ?? "") + id;
    const node = nodes.get(key) ?? { key, id, workspace, path: within + splitID(id).path, sites: 0, exact: false, value: true, via, route };
    node.sites++;
    node.exact ||= certainty === "exact";
    node.value &&= Boolean(value);
    nodes.set(key, node);
  }
  return [...nodes.values()];
}

// gather groups nodes by the first part of their paths in which they differ.
function gather(nodes) {
  if (nodes.length <= MOST || nodes.every((node) => node.path === nodes[0].path)) return nodes;
  for (let depth = 1; ; depth++) {
    const groups = Map.groupBy(nodes, (node) => node.path.split("/").slice(0, depth).join("/"));
    if (groups.size === 1) continue;
    return [...groups]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([path, members]) => (members.length === 1 ? members[0] : { path, members, exact: members.some((node) => node.exact), value: members.every((node) => node.value) }));
  }
}

const classOf = ({ exact, value }) => [!exact && "likely", value && "value"].filter(Boolean).join(" ");

function node({ key, id, workspace, path, sites, exact, value, via, route, members }, side) {
  const props = { key: key ?? path + "/", class: classOf({ exact, value }), "data-row": true };
  if (members) {
    const likely = members.filter((member) => !member.exact).length;
    const values = members.filter((member) => member.value).length;
    return h("a.node.group", { ...props, title: path, href: hrefWith({ [side + "In"]: path, [side + "From"]: null }) },
      h("span.name", baseName(path) + (members[0].path === path ? "" : "/")),
      h("span.detail", count(members.length, members.every((member) => !splitID(member.id).name) ? "file" : "definition"),
        likely > 0 && `, ${number(likely)} likely`, values > 0 && `, ${number(values)} as a value`));
  }
  const detail = [value && "as a value", !exact && "likely", route, via && `via ${shortName(via)}`, workspace && `in ${baseName(workspace)}`,
    splitID(id).name ? baseName(path) : folderOf(id), sites > 1 && `×${sites}`].filter(Boolean).join(" · ");
  return h("a.node", { ...props, title: `${id}\n${detail}`, href: href("symbol", { id, in: workspace }) }, h("span.name", shortName(id)), h("span.detail", detail));
}

// wires joins each node to the middle. One unit of height is a row, so they meet at any size.
function wires(nodes, side) {
  const middle = nodes.length / 2;
  return h("svg.wires", { viewBox: `0 0 1 ${nodes.length || 1}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    nodes.map((item, i) => {
      const [from, to] = side === "left" ? [i + 0.5, middle] : [middle, i + 0.5];
      return h("path", { class: classOf(item), d: `M0 ${from}C.55 ${from} .45 ${to} 1 ${to}` });
    }));
}

function wing(side, { title, trace }, params) {
  const within = params[side + "In"];
  const all = nodesOf(trace.edges ?? []);
  const items = gather(all.filter(({ path }) => !within || (path + "/").startsWith(within + "/")));
  const from = Math.min(whole(params[side + "From"]), Math.max(0, items.length - 1));
  const shown = items.slice(from, from + MOST);
  const turn = (to, label) => h("a", { href: hrefWith({ [side + "From"]: to }) }, label);
  return [
    h("div.caption", { class: side }, title,
      within && h("a.within", { href: hrefWith({ [side + "In"]: null, [side + "From"]: null }), title: within }, `← all ${number(all.length)} · in ${baseName(within)}`)),
    h("div.wing", { class: side, "--rows": shown.length || 1 },
      h("div.nodes", shown.length ? shown.map((item) => node(item, side)) : h("p.none", { title: trace.refusal?.message }, trace.refusal ? "unknown" : "none")),
      wires(shown, side)),
    h("div.turns", { class: side }, items.length > MOST && [
      from > 0 && turn(Math.max(0, from - MOST), "Previous"),
      h("span.muted", `${from + 1}–${from + shown.length} of ${number(items.length)}`),
      from + MOST < items.length && turn(from + MOST, "Next"),
    ]),
  ];
}

// fan takes each side as {title, trace}.
export function fan(id, left, right, params) {
  const { path, name } = splitID(id);
  return h("div.fan-box", h("div.fan",
    wing("left", left, params),
    h("div.hub", { title: id }, (name ? name.split(/(?<=\.)/) : [baseName(path)]).map((part) => h("span", part))),
    wing("right", right, params)));
}

export function fanLegend() {
  return h("ul.legend", h("li", h("span.stroke"), "exact"), h("li", h("span.stroke.likely"), "likely"), h("li", h("span.stroke.value"), "as a value"));
}
