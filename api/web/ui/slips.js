// The one guard against slips. The second half of a double click or a double tap does nothing, since
// it lands on whatever the first half brought up, and neither does a key that is held down. What
// cannot be undone is asked about once more.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

// Not every browser counts taps as it counts clicks.
const TAP_MILLIS = 350;
const TAP_PIXELS = 24;

/** For a control that is meant to be pressed again and again. */
export const REPEATS = { "data-repeats": true };

export function guardAgainstSlips() {
  /** @type {{event: MouseEvent, control: Element | null} | undefined} */
  let last;
  let isTouch = false;
  const early = { capture: true };

  /** @param {MouseEvent} event @param {MouseEvent} before */
  const echoes = (event, before) =>
    event.detail > 1 ||
    (isTouch &&
      event.timeStamp - before.timeStamp < TAP_MILLIS &&
      Math.hypot(event.x - before.x, event.y - before.y) < TAP_PIXELS);

  /** @param {MouseEvent} event */
  function click(event) {
    if (event.detail === 0) return;
    const control = /** @type {Element} */ (event.target).closest("button, a, dialog");
    const isMeant = control === last?.control && control?.hasAttribute("data-repeats");
    const isField = /** @type {Element} */ (event.target).closest("label");
    if (control && last && !isMeant && !isField && echoes(event, last.event)) {
      event.preventDefault();
      event.stopPropagation();
    }
    last = { event, control };
  }

  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), early);
  addEventListener("click", click, early);
  addEventListener(
    "keydown",
    (event) => event.key === "Enter" && event.repeat && event.preventDefault(),
    early,
  );
}

/**
 * Whether the player means it. The focus starts on the way out.
 * @param {string} deed names the button that does it @param {string} consequence @returns {Promise<boolean>}
 */
export function confirmed(deed, consequence) {
  return new Promise((resolve) => {
    const dialog = openDialog(`${deed}?`, (close) => [
      h("p", {}, consequence),
      h(
        "div.row.even",
        {},
        h("button.button", { onclick: close, autofocus: true }, "Not now"),
        h("button.button.danger", { onclick: () => (resolve(true), close()) }, deed),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(false));
  });
}
