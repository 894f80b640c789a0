// Finds code that was open when its file was renamed.

import { orRefusal } from "../core/owner.js";
import { splitID } from "./words.js";

const MOST_CANDIDATES = 20;

// A file is known by its outline, and a definition by its source.
const contentOf = ({ outline, source }) => outline?.map((row) => row.text).join("\n") ?? source;

// whereNow returns the id of the one definition or file that has what an excerpt had, if there is
// one. A name alone would lead from something that was deleted to its namesake.
export async function whereNow(excerpt, view) {
  const { name } = splitID(excerpt.outline?.[0].id ?? excerpt.id);
  if (!name) return null;
  const { id, refusal } = await orRefusal(view(name));
  const ids = (refusal?.candidates ?? [id]).slice(0, MOST_CANDIDATES).map((each) => (excerpt.outline ? splitID(each).path : each));
  const candidates = await Promise.all([...new Set(ids)].map((each) => orRefusal(view(each))));
  const same = candidates.filter((candidate) => contentOf(candidate) === contentOf(excerpt));
  return same.length === 1 ? same[0].id : null;
}
