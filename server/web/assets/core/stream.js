// The owner's stream of changes. A browser opens only six connections to one server, so
// all tabs share one stream: the tab that holds the lock reads it and tells the others.

import { KEY, post } from "./owner.js";

const RETRIES_MS = [500, 2000, 8000];
// The owner sends a comment every two seconds, so one that is silent for longer is stuck.
const SILENCE_MS = 5000;

// follow calls hear with "live" after each change, and with how the owner was lost. It
// returns a function that makes a lost stream try again now.
export function follow(hear) {
  const tabs = new BroadcastChannel("roost");
  let wake = () => {};
  tabs.onmessage = ({ data }) => (data === "retry" ? wake() : hear(data));
  const tell = (news) => {
    tabs.postMessage(news);
    hear(news);
  };

  navigator.locks.request("roost-stream", async () => {
    for (let failures = 0; ; failures++) {
      try {
        await listen((news) => {
          failures = 0;
          tell(news);
        });
      } catch (error) {
        tell(error.how ?? "gone");
      }
      await new Promise((resolve) => {
        wake = resolve;
        if (failures < RETRIES_MS.length) setTimeout(resolve, RETRIES_MS[failures]);
      });
    }
  });

  const retry = () => {
    tabs.postMessage("retry");
    wake();
    hear("live"); // which the reads that follow bear out, or do not
  };
  // A new link was opened in another tab, and its session serves this one too.
  addEventListener("storage", ({ key }) => key === KEY && retry());
  return retry;
}

// listen reads the stream to its end. It tells of each change, of a silence, and of the end of that.
async function listen(tell) {
  const stream = (await post("changes", {})).body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    let silent = false;
    const watch = setInterval(() => {
      silent = true;
      tell("stuck");
    }, SILENCE_MS);
    const { done, value } = await stream.read().finally(() => clearInterval(watch));
    if (done) return;
    if (silent || /[^:\n]/.test(value)) tell("live"); // a comment alone is no change
  }
}
