// Puts the page together.

import { ignoreDoubleClicks } from "./core/clicks.js";
import { bindKeys } from "./core/keys.js";
import { call, orRefusal, takeKey } from "./core/owner.js";
import { amend, current } from "./core/route.js";
import { hear, start } from "./core/screen.js";
import { follow } from "./core/stream.js";
import { drawFrame, loadFrame } from "./parts/frame.js";
import * as agent from "./views/agent.js";
import * as agents from "./views/agents.js";
import * as code from "./views/code.js";
import * as health from "./views/health.js";
import * as missing from "./views/missing.js";
import * as note from "./views/note.js";
import * as notes from "./views/notes.js";
import * as orgs from "./views/orgs.js";
import * as requests from "./views/requests.js";
import * as run from "./views/run.js";
import * as symbol from "./views/symbol.js";
import * as worktree from "./views/worktree.js";
import * as worktrees from "./views/worktrees.js";

const sections = [
  { label: "Worktrees", view: "", views: { "": worktrees, worktree } },
  { label: "Code", view: "code", views: { code, symbol } },
  { label: "Notes", view: "notes", views: { notes, note } },
  { label: "Agents", view: "agents", views: { agents, agent, run } },
  { label: "Organizations", view: "orgs", views: { orgs } },
  { label: "Health", view: "health", views: { health } },
  { label: "Requests", view: "requests", views: { requests } },
];
const views = new Map(sections.flatMap((section) => Object.entries(section.views)));

// enter takes up the session of a link, and chooses a checkout for an address that names none.
// A link may have been asked for outside any.
async function enter() {
  const { key, in: named } = current().params;
  await takeKey();
  if (named && !key) return;
  const { refusal, workspace } = await orRefusal(call("status"));
  amend({ in: refusal ? (await call("roots")).roots[0] : (named ?? workspace) });
}

await enter().catch(() => {}); // the first view meets the same fault, and shows it
const retry = follow(hear);
start({ viewOf: (name) => views.get(name) ?? missing, loadFrame, draw: () => drawFrame(sections, retry) });
bindKeys(sections);
ignoreDoubleClicks();
