// Writes, and the messages that tell how they went.

import { go } from "./route.js";
import { place, refresh, say } from "./screen.js";

const busy = new Set();

// act runs a write, and says what it returns or why it failed. While it is under way, another
// to the same subject does nothing.
//
// The user may have left by the time that it ends. Then moveOn, which the write may call with
// an address, goes nowhere, and only a failure is told, with the name of what it is about.
export async function act(subject, write) {
  if (busy.has(subject)) return;
  busy.add(subject);
  let origin = place();
  const name = document.querySelector("main h1")?.firstChild?.textContent;
  const moveOn = (address) => {
    if (place() !== origin) return;
    go(address);
    origin = place();
  };
  try {
    const outcome = await write(moveOn);
    if (place() === origin) say(outcome);
  } catch (error) {
    say(place() === origin ? error.message : `${name}: ${error.message}`, true);
  } finally {
    busy.delete(subject);
    refresh();
  }
}
