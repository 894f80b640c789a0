// The tools for notes also work outside any checkout, and then leave out a project's notes in silence.

// requireCheckout refuses if the address names one that cannot be opened.
export const requireCheckout = (named, ask) => named && ask("status", { limit: 1 });
