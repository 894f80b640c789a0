// Finds code that was open when its file was renamed.

import { orRefusal } from "../core/owner.js";
import { splitID } from "./words.js";

const MOST_CANDIDATES = 20;

// A definition is known by its source, and a file by most of its outline.
function isSame(before, { source, outline = [] }) {
  if (!before.outline) return source === before.source;
  const rows = new Set(outline.map((row) => row.text));
  return before.outline.filter((row) => rows.has(row.text)).length > before.outline.length / 2;
}

// whereNow returns the id of the one definition or file that has what an excerpt had, if there is
// one. It also returns the `namesakes`, of which none need be the same thing.
export async function whereNow(excerpt, view) {
  const { name } = splitID(excerpt.outline?.[0].id ?? excerpt.id);
  if (!name) return {};
  const { id, refusal } = await orRefusal(view(name));
  const namesakes = refusal ? (refusal.code === "ambiguous" ? refusal.candidates.slice(0, MOST_CANDIDATES) : []) : [id];
  const ids = new Set(namesakes.map((each) => (excerpt.outline ? splitID(each).path : each)));
  const same = (await Promise.all([...ids].map((each) => orRefusal(view(each))))).filter((candidate) => isSame(excerpt, candidate));
  return { id: same.length === 1 && same[0].id, namesakes };
}
