// Requests to the owner. Each carries the session's key, which the cookie needs beside it.

import { amend, current } from "./route.js";

export const KEY = "roost-page-key";

// A Refusal is the owner's answer of no.
export class Refusal extends Error {
  constructor({ code, message, candidates }) {
    super(message);
    Object.assign(this, { code, candidates: candidates ?? [] });
  }
}

// Lost means that no session answered: the owner is "gone", or we are a "stranger" to it.
export class Lost extends Error {
  constructor(how) {
    super(how === "gone" ? "The owner did not answer." : "This page has no session with the owner.");
    this.how = how;
  }
}

// takeKey moves the key that a link brought from the address to this origin's storage.
// Any site can link here, so only one that the owner knows replaces the last.
export async function takeKey() {
  const { key } = current().params;
  amend({ key: null });
  if (!key) return;
  await post("tools/roots", {}, undefined, key);
  localStorage.setItem(KEY, key);
}

export async function post(path, body, signal, key = localStorage.getItem(KEY) ?? "") {
  const headers = { "Content-Type": "application/json", "X-Roost-Page-Key": key };
  const response = await fetch("/ui/" + path, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(gone);
  if (response.status === 403) throw new Lost("stranger");
  if (response.status === 503) throw new Lost("gone");
  return response;
}

function gone(error) {
  throw error.name === "AbortError" ? error : new Lost("gone");
}

async function exchange(path, body, signal) {
  const { result, refusal } = await (await post(path, body, signal)).json().catch(gone);
  if (refusal) throw new Refusal(refusal);
  return result;
}

// call runs a tool in a checkout, by default the one that the address names.
export function call(tool, args = {}, { signal, workspace = current().params.in } = {}) {
  return exchange("tools/" + tool, { workspace, arguments: args }, signal);
}

export function decide(decision) {
  return exchange("decision", decision);
}

// orRefusal gives a refusal as a value, for a part of a view that the rest can do without.
export function orRefusal(answer) {
  return answer.catch((error) => {
    if (error instanceof Refusal) return { refusal: error };
    throw error;
  });
}
