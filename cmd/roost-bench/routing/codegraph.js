// Prints the routes in codegraph's index, and the edges that lead to one or to its handler from another file.
const { DatabaseSync } = require("node:sqlite");

const db = new DatabaseSync(".codegraph/codegraph.db");
const targets = db.prepare(`SELECT n.id, n.file_path, n.qualified_name FROM edges JOIN nodes n ON n.id = edges.target WHERE edges.source = ? AND n.kind != 'route'`);
const sites = db.prepare(`
  SELECT n.file_path || ':' || coalesce(edges.line, n.start_line) AS site FROM edges JOIN nodes n ON n.id = edges.source
  WHERE edges.target = ? AND n.kind != 'route' AND edges.kind != 'contains'`);

const Routes = [], Requests = {};
for (const { id, name, file_path } of db.prepare(`SELECT id, name, file_path FROM nodes WHERE kind = 'route'`).all()) {
  const [, method = "ANY", Pattern] = name.match(/^(?:([A-Z]+) )?(.*)$/s);
  const found = targets.all(id).map((n) => ({ id: n.id, handler: `${n.file_path}#${n.qualified_name.replaceAll("::", ".")}` }));
  for (const { id: target, handler } of found.length ? found : [{ id, handler: file_path }]) {
    Routes.push({ Method: method, Pattern, Handler: handler, Path: file_path });
    for (const { site } of [...sites.all(id), ...sites.all(target)]) (Requests[site] ??= []).push(handler);
  }
}
console.log(JSON.stringify({ Routes, Requests }));
