// A seat's review: its prospects through the game, and the moves that cost it most.

import { h } from "../ui/dom.js";
import { capitalised, percent } from "../ui/words.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [38, 292, 8, 112];

/** @param {ReviewedMove[]} moves @param {View} final @param {number} ply @param {(ply: number) => void} goTo */
function chart(moves, final, ply, goTo) {
  const x = (/** @type {number} */ at) => LEFT + ((RIGHT - LEFT) * at) / final.ply;
  const y = (/** @type {number} */ value) => BOTTOM - (BOTTOM - TOP) * value;
  const points = moves.map((move) => `${x(move.ply)},${y(move.played.value)}`).join(" ");
  const [first, last] = [moves[0], moves[moves.length - 1]];
  const label = `Prospects go from ${percent(first.played.value)} to ${percent(last.played.value)}.`;

  /** @param {MouseEvent} event */
  function onclick(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const share = (((event.clientX - box.x) / box.width) * 300 - LEFT) / (RIGHT - LEFT);
    goTo(Math.round(share * final.ply));
  }

  return h(
    "svg.chart",
    { viewBox: "0 0 300 120", role: "img", "aria-label": label, onclick },
    [0, 0.5, 1].map((value) => [
      h("path.rule", { d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      h("text", { x: LEFT - 5, y: y(value) + 4 }, percent(value)),
    ]),
    h("polygon.area", { points: `${x(first.ply)},${BOTTOM} ${points} ${x(last.ply)},${BOTTOM}` }),
    h("polyline.line", { points }),
    h("path.now", { d: `M${x(ply)} ${TOP}V${BOTTOM}` }),
    moves
      .filter(({ costly }) => costly)
      .map((move) =>
        h("path.costly", { d: `M${x(move.ply)} ${y(move.played.value) + 5}l-5-9h10z` }),
      ),
  );
}

/**
 * @param {ReviewedMove[]} moves @param {AnyGame} game @param {View} final @param {Cast} cast
 * @param {number} ply the one on show @param {(ply: number) => void} goTo
 */
export function reviewOf(moves, game, final, cast, ply, goTo) {
  if (!moves.length) return h("p.muted", {}, "This seat never had a choice to make.");
  const costly = moves.filter((move) => move.costly);
  const rows = costly.map((move) =>
    h(
      "li",
      {},
      h(
        "button.mistake",
        { onclick: () => goTo(move.ply), "aria-current": move.ply === ply && "true" },
        h("b", {}, `Move ${move.ply + 1}`, h("span", {}, `▼ ${percent(move.cost)}`)),
        h("span", {}, `${capitalised(game.deed(move.played.move, cast))}.`),
        h("small", {}, `Better: ${game.deed(move.best.move, cast)}.`),
      ),
    ),
  );
  return [
    h("small", {}, "Prospects after each choice, judged only by what this seat knew."),
    chart(moves, final, ply, goTo),
    h("h3", {}, costly.length ? "Costly moves" : "No costly moves"),
    costly.length > 0 && h("ol.mistakes", {}, rows),
  ];
}
