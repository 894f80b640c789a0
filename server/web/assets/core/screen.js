// What is on the screen, and when it is read again.
//
// A view has title(params), load(params, ask) and draw(data, params). It may have drawn(),
// called after each read, settled(), called once for an address, and `subject`, the params
// that say which record it shows, by default `id`. What is shown stays until what replaces it
// has arrived, and stays for good when the owner is lost.

import { patch } from "./dom.js";
import { call, Lost, orRefusal, post } from "./owner.js";
import { amend, current } from "./route.js";
import { restoreScroll, saveScroll, showTopOf } from "./scroll.js";

// However fast things change, reads are at least this far apart.
const PAUSE_MS = 200;
const TYPING_MS = 90;

export const screen = {
  connection: "live", // or how the owner was lost
  shown: null, // {view, params, place, data}
  frame: null,
  loading: false,
  message: null, // {text, failed, place}
};

let app; // {viewOf(name), loadFrame(), draw()}
let reading; // aborts the read of the view that is under way
let arrived = true; // the address has changed, and its view is not shown yet
let due = false;
let refreshing = false;
let timer, typing, fading;
let step; // names the entry of the history that is shown
let settled; // what was shown at the last arrival
let bookmarked; // the address that the owner was last told

export function start(parts) {
  app = parts;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", arrive);
  for (const type of ["scroll", "click", "pagehide"]) addEventListener(type, () => arrived || saveScroll(step), true);
  // What is not announced, such as what another channel adds to the audit log, is seen on return.
  addEventListener("focus", refresh);
  document.addEventListener("visibilitychange", refresh);
  arrive();
}

// place names the record that the address shows, whatever its filters and its page are.
export function place() {
  const { view, params } = current();
  return JSON.stringify([view, params.in, ...(app.viewOf(view).subject ?? ["id"]).map((name) => params[name])]);
}

export function redraw() {
  patch(document.getElementById("page"), app.draw());
}

export function hear(connection) {
  screen.connection = connection;
  if (connection === "live") refresh();
  else redraw();
}

// refresh reads everything again, as soon as the last such read is over.
export async function refresh() {
  due = true;
  if (refreshing) return;
  refreshing = true;
  try {
    while (due && !document.hidden && screen.connection === "live") {
      due = false;
      await reading?.done;
      await Promise.all([readView(), readFrame()]);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  } finally {
    refreshing = false;
  }
}

// refreshIn is for a change whose time is known, and that the owner does not announce.
export function refreshIn(ms) {
  const at = Date.now() + Math.max(ms, PAUSE_MS);
  if (timer?.at > Date.now() && timer.at <= at) return;
  clearTimeout(timer?.id);
  timer = { at, id: setTimeout(refresh, at - Date.now()) };
}

// retype puts what is being typed in the address, and shows its results after a pause.
export function retype(changes) {
  amend(changes);
  clearTimeout(typing);
  typing = setTimeout(readView, TYPING_MS);
}

function arrive() {
  if (!history.state) history.replaceState({ step: crypto.randomUUID() }, "");
  step = history.state.step;
  arrived = screen.loading = true;
  if (screen.message?.place !== place()) screen.message = null;
  redraw();
  readView();
  readFrame();
}

function readView() {
  reading?.abort();
  const { signal } = (reading = new AbortController());
  const { view: name, params } = current();
  const view = app.viewOf(name);
  const at = place();
  const ask = (tool, args, workspace) => call(tool, args, { signal, workspace });
  return (reading.done = orRefusal(view.load(params, ask)).then((data) => signal.aborted || show({ view, params, place: at, data }), lose));
}

// bookmark lets the next owner's page start where this one is.
function bookmark() {
  if (bookmarked === location.hash) return;
  bookmarked = location.hash;
  post("bookmark", current()).catch(() => {}); // the reads meet the same fault
}

async function readFrame() {
  const { in: workspace } = current().params;
  const frame = await app.loadFrame().catch(lose);
  if (!frame || workspace !== current().params.in) return;
  screen.frame = frame;
  redraw();
}

function lose(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Lost)) throw error;
  screen.loading = false;
  hear(error.how);
}

function show(next) {
  Object.assign(screen, { shown: next, loading: false });
  document.title = `${next.view.title(next.params)} · roost`;
  redraw();
  if (arrived) settle(next);
  next.view.drawn?.();
  bookmark();
}

// settle does for a new address what a browser does for a new document.
function settle(next) {
  const before = settled;
  settled = next;
  arrived = false;
  for (const field of document.querySelectorAll("[role=search] input")) field.value = field.defaultValue;
  const elsewhere = next.place !== before?.place;
  const turned = !elsewhere && next.params.from !== before.params.from;
  const list = turned ? document.querySelector("main .pager")?.closest(".panel") : null;
  const start = elsewhere ? (document.querySelector("main [data-first]") ?? (before && document.querySelector("main h1"))) : list;
  // A filter resets the page too, and keeps the focus.
  if (elsewhere || document.activeElement.matches(".pager a")) start?.focus({ preventScroll: true });
  if (restoreScroll(step)) return;
  if (elsewhere || turned) showTopOf(list);
  next.view.settled?.();
}

// say tells how an action went, until the user goes to another record. A failure does not fade.
export function say(text, failed = false) {
  screen.message = text && { text, failed, place: place() };
  clearTimeout(fading);
  if (text && !failed) fading = setTimeout(say, 8000, null);
  redraw();
}
