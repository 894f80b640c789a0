// How far each entry of the history is scrolled, in the window and in its boxes.

import { keep, kept } from "./storage.js";

const boxes = () => [...document.querySelectorAll("main :is(.scroll, .source)")];

export function saveScroll(step) {
  keep("scroll:" + step, { top: scrollY, boxes: boxes().map((box) => [box.scrollLeft, box.scrollTop]) });
}

// restoreScroll returns false for an entry that has not been shown before.
export function restoreScroll(step) {
  const saved = kept("scroll:" + step);
  if (!saved) return false;
  scrollTo(0, saved.top);
  boxes().forEach((box, i) => box.scrollTo(...(saved.boxes[i] ?? [0, 0])));
  return true;
}

// showTopOf goes to the top of the page, unless a list starts too far down to be seen from there.
export function showTopOf(list) {
  scrollTo(0, 0);
  if (list?.getBoundingClientRect().top > innerHeight / 2) list.scrollIntoView();
}
