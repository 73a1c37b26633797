// Playing by keyboard alone: arrows go round the targets, and focus follows the game.

const STEPS = new Map([
  ["ArrowRight", 1],
  ["ArrowDown", 1],
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
]);

/**
 * Returns what to call after each drawing of the board.
 * @param {HTMLElement} root @param {Picker} picker @param {AbortSignal} signal
 */
export function steerByKeyboard(root, picker, signal) {
  let usesKeys = false;
  const targets = () => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(".target")]);
  const isElsewhere = () => document.activeElement?.closest(".side, .tools, dialog, header");

  /** @param {KeyboardEvent} event */
  function press(event) {
    usesKeys = true;
    if (isElsewhere() || event.altKey || event.metaKey || event.ctrlKey) return;
    // A key that is held down would otherwise play move after move.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    if (event.key === "Escape") picker.cancel();
    const [step, all] = [STEPS.get(event.key), targets()];
    if (!step || !all.length) return;
    event.preventDefault();
    const index = all.findIndex((target) => target === document.activeElement);
    all.at((index + step) % all.length)?.focus();
  }

  addEventListener("keydown", press, { signal });
  addEventListener("pointerdown", () => (usesKeys = false), { signal });

  return () => {
    if (!usesKeys || isElsewhere()) return;
    const suggested = /** @type {HTMLElement | null} */ (root.querySelector(".suggested"));
    if (document.activeElement?.matches(".target, .result *")) return;
    (suggested ?? targets()[0] ?? root.querySelector(".result .primary"))?.focus();
  };
}
