// Calls roost's tools through the official MCP SDK, which checks every message against
// the protocol's schema.
//
//   node client.mjs REPO stdio PROGRAM ARGS...
//   node client.mjs REPO http URL TOKEN_FILE
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const [repo, kind, target, ...rest] = process.argv.slice(2);
const transport =
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: rest, env: process.env })
    : new StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { Authorization: `Bearer ${readFileSync(rest[0], "utf8").trim()}` } },
      });

const client = new Client({ name: "sdk-test", version: "1" }, { capabilities: { roots: {} } });
client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(repo).href }] }));
const errors = [];
client.onerror = (error) => errors.push(error);
await client.connect(transport);
await client.ping();

// Every schema must compile, and these tools are called with arguments that theirs accepts.
const agent = `sdk-${process.pid}`;
const calls = {
  search: [{ query: "Callee" }, "a.go:3"],
  view: [{ target: "Caller" }, "func Caller() { Callee() }"],
  trace: [{ symbol: "Callee", relation: "callers" }, "a.go:5"],
  editor_symbols: [{ query: "Callee" }, "a.go:3:6"],
  editor_outline: [{ path: "a.go" }, "a.go:5:6"],
  editor_locate: [{ path: "a.go", line: 5, column: 17, explain: true }, "a.go:3:6"],
  editor_trace: [{ symbol: "Callee", relation: "callers" }, "a.go:5:17"],
  editor_rename: [{ path: "a.go", line: 3, column: 6, to: "Other" }, "a.go:5:17 Other"],
  rename: [{ symbol: "Callee", to: "Other", dry_run: true }, "a.go:3, 5"],
  editor_marks: [{ path: "a.go" }, "no marks"],
  status: [{}, repo],
  ingest: [{}, repo],
  discover: [{}, "ingest-coverage"],
  instances: [{}, "pid"],
  agent_create: [{ name: agent, provider: "codex" }, "uid"],
  bundle_set: [{ agent, skills: ["review"], permissions: ["edit"] }, "skill: review"],
  roots: [{}, repo],
  agent_runs: [{}, "no runs"],
  org_list: [{}, "no organizations"],
  memory_review: [{ stale: true }, "no notes"],
  metrics: [{}, "live.unidentified"],
};
const { tools } = await client.listTools();
const validators = new Map(tools.map((tool) => [tool.name, new AjvJsonSchemaValidator().getValidator(tool.inputSchema)]));
for (const [name, [args, want]] of Object.entries(calls)) {
  assert.ok(validators.get(name)(args).valid, name);
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError && result.content[0].text.includes(want), `${name}: ${JSON.stringify(result)}`);
}

const refusal = await client.callTool({ name: "search", arguments: { query: "(", mode: "regex" } });
assert.ok(refusal.isError);
assert.equal(refusal.structuredContent.code, "bad-argument");
await assert.rejects(client.callTool({ name: "nope" }), { code: -32602 });
assert.deepEqual(errors, []);

await assert.rejects(client.callTool({ name: "search", arguments: { query: "x".repeat(9 << 20) } }), /too.large|exceeds/i);
await client.ping();

await client.close();
console.log("passed");
