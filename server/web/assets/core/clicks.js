// A button's work may put another control under the pointer, such as the same button of the
// next record. So the second half of a double click on a button does nothing.

const DOUBLE_MS = 500;
const NEAR_PX = 8;

export function ignoreDoubleClicks() {
  let last; // the latest click, if it was on a button or was ignored
  addEventListener("click", (event) => {
    if (event.detail === 0) return; // it came from a key
    const again = last && (event.detail > 1 ||
      event.timeStamp - last.timeStamp < DOUBLE_MS && Math.hypot(event.x - last.x, event.y - last.y) < NEAR_PX);
    last = (again || event.target.closest("button")) && event;
    if (!again) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}
