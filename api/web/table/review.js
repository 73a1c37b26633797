// A seat's review: its prospects through the game, and the moves that cost it most.

import { h } from "../ui/dom.js";
import { plot } from "../ui/plot.js";
import { percent } from "../ui/words.js";

/**
 * @param {ReviewedMove[]} moves @param {number} plies in the whole game
 * @param {number} ply the one on show @param {(ply: number) => void} goTo
 */
export function reviewOf(moves, plies, ply, goTo) {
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
        h("span.what", {}, move.played.text),
      ),
    ),
  );
  /** @param {ReviewedMove} move @returns {[number, number]} */
  const point = (move) => [move.ply / plies, move.played.value];
  const [first, last] = [moves[0], moves[moves.length - 1]];
  return [
    plot({
      label: `Prospects go from ${percent(first.played.value)} to ${percent(last.played.value)}.`,
      points: moves.map(point),
      rules: [0, 0.5, 1].map((value) => [value, percent(value)]),
      flagged: costly.map(point),
      now: ply / plies,
      pick: (share) => goTo(Math.round(share * plies)),
    }),
    costly.length
      ? h("ol.mistakes", { "aria-label": "Costly moves" }, rows)
      : h("p.muted", {}, "No costly moves."),
  ];
}

/** The clicks of the move played and of the better one, for the board to mark. @param {ReviewedMove} move @param {AnyGame} game @param {Scene<any, any>} scene */
export function marksOf({ played, best }, game, scene) {
  const [was, better] = [played, best].map(({ move }) => game.paths(move, scene)[0] ?? []);
  const mark = (/** @type {string} */ id) =>
    !better.includes(id) ? "Played" : was.includes(id) ? "Both" : "Better";
  return new Map([...was, ...better].map((id) => [id, mark(id)]));
}

/** @param {ReviewedMove} move */
export function verdictOn({ played, best, reason }) {
  /** @param {string} mark @param {RankedMove} move */
  const line = (mark, { text, value }) =>
    h(
      "p",
      {},
      h("span.mark", { class: { better: mark === "Better" } }, mark),
      h("span", {}, text),
      h("b", {}, percent(value)),
    );
  return h(
    "aside.note.verdict",
    { key: "verdict", "aria-label": "Verdict" },
    line("Played", played),
    line("Better", best),
    h("small", {}, reason ?? "The figures are this seat’s prospects, judged only by what it knew."),
  );
}
