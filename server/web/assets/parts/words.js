// Numbers, times and names as people read them.

export const number = (n) => n.toLocaleString("en");

export const count = (n, one, many = one + "s") => `${number(n)} ${n === 1 ? one : many}`;

export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1) || path;

// folderOf ends with a slash, unless it is empty.
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

// inOrder compares names so that step9 comes before step10.
export const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

// abridge cuts the middle out of a long name, since names often differ only at their ends.
function abridge(name, most) {
  const letters = [...name];
  const tail = Math.floor(most / 2);
  return letters.length <= most ? name : `${letters.slice(0, most - tail - 1).join("")}…${letters.slice(-tail).join("")}`;
}

// distinct shortens names so that no two of them read the same. Where the ends of some are alike,
// it keeps the part in which they differ.
export function distinct(names, most) {
  const twinsIn = (list, i) => names.filter((name, j) => list[j] === list[i] && name !== names[i]);
  const byEnds = names.map((name) => abridge(name, most));
  const byMiddle = names.map((name, i) => {
    const letters = [...name];
    const partings = twinsIn(byEnds, i).map((twin) => [...twin, ""].findIndex((letter, at) => letter !== letters[at]));
    if (partings.length === 0) return byEnds[i];
    const from = Math.max(0, Math.max(...partings) - Math.floor(most / 3));
    return `${from ? "…" : ""}${letters.slice(from, from + most - 2).join("")}…`;
  });
  return byMiddle.map((short, i) => (twinsIn(byMiddle, i).length ? names[i] : short));
}

// splitID parts path#Qualified.Name, of which either half may have a # of its own. A
// file's id has no name.
export function splitID(id) {
  const [, path = id, name = ""] = id.match(/^(.*?\.\w+)#(.+)$/s) ?? id.match(/^([^#]+)#([^/]+)$/s) ?? [];
  return { path, name };
}

// isLocal is false for a worktree on another machine of a team, whose code cannot be read here.
export const isLocal = (workspace) => workspace.startsWith("/");

export const shortName = (id) => splitID(id).name || baseName(id);

// moment is never relative, so it stays true on a page that is left open.
export function moment(ms) {
  const date = new Date(ms);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleString(undefined, { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
}

// whole reads a param as a count, whatever was typed in the address.
export const whole = (param) => Math.min(Math.max(0, Number.parseInt(param, 10) || 0), 1e9);
