// What outlasts a reload, and lasts as long as the tab: drafts, and how far each view is scrolled.

const prefix = "roost:";
const values = new Map();

export function kept(name) {
  if (!values.has(name)) values.set(name, JSON.parse(sessionStorage.getItem(prefix + name)));
  return values.get(name);
}

// keep drops the value when given null.
export function keep(name, value) {
  values.set(name, value);
  sessionStorage.removeItem(prefix + name);
  try {
    if (value) sessionStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // The storage is full, and the value is still in memory.
  }
}
