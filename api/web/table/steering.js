// Keeps the player where the game is: arrow keys go round the targets, focus follows them, and on
// a small screen they are scrolled into sight.

const STEPS = new Map([
  ["ArrowRight", 1],
  ["ArrowDown", 1],
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
]);

/** @param {Element} element */
function isInSight(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

/**
 * Returns what to call after each drawing of the board.
 * @param {HTMLElement} root @param {Picker} picker @param {AbortSignal} signal
 */
export function steer(root, picker, signal) {
  let usesKeys = false;
  let lastOffer = "";
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
  const isBusyElsewhere = () => document.activeElement?.closest(".side, dialog, select");

  /** @param {KeyboardEvent} event */
  function press(event) {
    usesKeys = true;
    if (isBusyElsewhere() || event.altKey || event.metaKey || event.ctrlKey) return;
    // A key that is held down would otherwise play move after move.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    if (event.key === "Escape") picker.cancel();
    const [step, targets] = [STEPS.get(event.key), all(".target")];
    if (!step || !targets.length) return;
    event.preventDefault();
    const index = targets.findIndex((target) => target === document.activeElement);
    targets.at((index + step) % targets.length)?.focus();
  }

  addEventListener("keydown", press, { signal });
  addEventListener("pointerdown", () => (usesKeys = false), { signal });

  return () => {
    // A piece marked `aside` only doubles a button, so nobody is led to it.
    const [pieces, endings] = [all(".piece.target:not(.aside)"), all(".result")];
    const [suggested] = all(".suggested");
    const offer = JSON.stringify([picker.next(), picker.suggested, endings.length]);
    const isNew = offer !== lastOffer;
    lastOffer = offer;
    if (!isNew || isBusyElsewhere()) return;
    const wanted = suggested ? [suggested] : [...pieces, ...endings];
    if (!usesKeys) {
      if (wanted.some(isInSight)) return;
      for (const end of [wanted.at(-1), wanted[0]]) end?.scrollIntoView({ block: "nearest" });
    } else if (suggested || !document.activeElement?.matches(".target")) {
      (wanted[0] ?? all(".target")[0])?.focus();
    }
  };
}
