// The one rule for focus: the page never takes it from a field or a dialog, and never puts it on
// anything that plays. After each move it rests on the prompt, and arrow keys lead to the targets.

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowUp: [0, -1] };

/** Whether a key belongs to a field, a list or a dialog, and not to the table. @param {KeyboardEvent} event */
export const isForElsewhere = ({ altKey, metaKey, ctrlKey }) =>
  altKey ||
  metaKey ||
  ctrlKey ||
  document.activeElement?.closest("input:not([type=checkbox]), select, dialog, .scroll");

/** @param {Element} element */
function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** @param {Element} element */
const isInSight = (element) => {
  const [x, y] = middleOf(element);
  return element.contains(document.elementFromPoint(x, y));
};

/** The nearest target that lies that way. @param {HTMLElement} from @param {HTMLElement[]} targets @param {[number, number]} way */
function towards(from, targets, [right, down]) {
  const [x, y] = middleOf(from);
  const least = (right ? from.offsetWidth : from.offsetHeight) / 2;
  const ahead = targets.flatMap((target) => {
    const [toX, toY] = middleOf(target);
    const along = (toX - x) * right + (toY - y) * down;
    const aside = Math.abs((toX - x) * down + (toY - y) * right);
    return along > least ? { target, effort: along + 2 * aside } : [];
  });
  return ahead.sort((a, b) => a.effort - b.effort)[0]?.target;
}

/**
 * Returns what to call after each drawing of the board.
 * @param {HTMLElement} root @param {Picker} picker @param {AbortSignal} signal
 */
export function steer(root, picker, signal) {
  let lastOffer = "";
  let lastPly = -1;
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
  // A piece marked `aside` only doubles a button, so nobody is led to it.
  const pieces = () => all(".piece.target:not(.aside)");

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (isForElsewhere(event)) return;
    if (event.key === "Escape") picker.cancel();
    const [way, targets] = [ARROWS[event.key], [...pieces(), ...all(".button.target")]];
    if (!way || !targets.length) return;
    event.preventDefault();
    const index = targets.findIndex((target) => target === document.activeElement);
    if (index < 0) return (all(".suggested")[0] ?? targets[0]).focus();
    // Left and right go round at the edge, so that they lead to every target.
    const round = way[0] ? targets.at((index + way[0]) % targets.length) : undefined;
    (towards(targets[index], targets, way) ?? round)?.focus();
  }

  addEventListener("keydown", press, { signal });

  return (/** @type {number} */ ply) => {
    const focused = document.activeElement;
    const isStale =
      ply !== lastPly && focused?.matches(".piece:not([data-repeats]), .button.target");
    const offer = JSON.stringify([ply, picker.next(), picker.suggested, all(".result").length]);
    if (offer === lastOffer) return;
    [lastOffer, lastPly] = [offer, ply];
    if (isStale || focused === document.body) all(".prompt")[0]?.focus({ preventScroll: true });
    const wanted = all(".piece.suggested").length ? all(".piece.suggested") : pieces();
    if (!wanted.some(isInSight)) wanted[0]?.scrollIntoView({ block: "nearest" });
  };
}
