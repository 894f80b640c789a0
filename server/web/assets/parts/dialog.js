// Modal dialogs. They stand outside the page, so no update can change what is being agreed to.

import { h, patch } from "../core/dom.js";

function open(title, body, buttons) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  patch(dialog, h("h2", title), body, h("div.actions", buttons((answer) => dialog.close(answer))));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export function inform(title, body) {
  return open(title, body, (close) => h("button", { onclick: () => close() }, "Close"));
}

// confirm starts on Cancel, so that a stray Enter agrees to nothing. Back and Forward cancel it
// too, since the record that they bring behind it would seem to be the one in question.
export async function confirm(question, body, verb) {
  const asking = new AbortController();
  const answer = await open(question, body, (close) => {
    addEventListener("hashchange", () => close(), { signal: asking.signal });
    return [h("button", { autofocus: true, onclick: () => close() }, "Cancel"), h("button.primary", { onclick: () => close("yes") }, verb)];
  });
  asking.abort();
  return answer === "yes";
}
