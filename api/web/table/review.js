// A seat's review: its prospects through the game, and the moves that cost it most.

import { h } from "../ui/dom.js";
import { plot } from "../ui/plot.js";

/** @param {number} value */
const points = (value) => String(Math.round(value * 100));

/** A shared win is worth less than 100, but is no less sure. @param {RankedMove} move */
const worth = ({ value, sure_win: isSure }) => (isSure ? "sure win" : `${points(value)} points`);

/** The costly moves, and the clear mistakes of a game that was already lost. @param {ReviewedMove[]} moves */
export const lessonsIn = (moves) => moves.filter((move) => move.costly || move.theme);

/**
 * @param {Review} review @param {number} plies in the whole game
 * @param {number} [ply] the one on show @param {(ply: number) => void} [goTo]
 */
export function prospects({ moves, summary }, plies, ply, goTo) {
  /** @param {ReviewedMove} move @returns {[number, number]} */
  const point = (move) => [move.ply / plies, move.played.value];
  const [first, last] = [moves[0], moves[moves.length - 1]];
  return h(
    "figure.prospects",
    {},
    h("figcaption", {}, "Prospects, move by move"),
    plot({
      label: `Prospects go from ${worth(first.played)} to ${worth(last.played)}.`,
      points: moves.map(point),
      rules: [0, 0.5, 1].map((value) => [value, points(value)]),
      flagged: lessonsIn(moves).map(point),
      now: ply === undefined ? undefined : ply / plies,
      pick: goTo && ((share) => goTo(Math.round(share * plies))),
    }),
    summary && h("small", {}, summary.scale),
  );
}

/**
 * @param {Review} review @param {number} plies in the whole game
 * @param {number} ply the one on show @param {(ply: number) => void} goTo
 */
export function reviewOf(review, plies, ply, goTo) {
  if (!review.moves.length) return h("p.muted", {}, "This seat never had a choice to make.");
  const rows = lessonsIn(review.moves).map((move) =>
    h(
      "li",
      {},
      h(
        "button.mistake",
        { onclick: () => goTo(move.ply), "aria-current": move.ply === ply && "true" },
        h("b", {}, `Move ${move.ply + 1}`, move.costly && h("span", {}, `▼ ${points(move.cost)}`)),
        h("span.what", {}, move.played.text),
      ),
    ),
  );
  return [
    prospects(review, plies, ply, goTo),
    rows.length
      ? h("ol.mistakes", { "aria-label": "Costly moves" }, rows)
      : h("p.muted", {}, review.summary?.text ?? "No costly moves."),
  ];
}

/** The clicks of the move played and of the better one, for the board to mark. @param {AnyMove} played @param {AnyMove} best @param {AnyGame} game @param {Scene<any, any>} scene */
export function marksOf(played, best, game, scene) {
  const [was, better] = [played, best].map((move) => game.paths(move, scene)[0] ?? []);
  const mark = (/** @type {string} */ id) =>
    !better.includes(id) ? "Played" : was.includes(id) ? "Both" : "Better";
  return new Map([...was, ...better].map((id) => [id, mark(id)]));
}

/** @param {ReviewedMove} move */
export function verdictOn({ played, best, reason }) {
  /** @param {string} mark @param {RankedMove} move */
  const line = (mark, move) =>
    h(
      "p",
      {},
      h("span.mark", { class: { better: mark === "Better" } }, mark),
      h("span", {}, move.text),
      h("b", {}, worth(move)),
    );
  return h(
    "aside.note.verdict",
    { key: "verdict", "aria-label": "Verdict" },
    line("Played", played),
    line("Better", best),
    h("small", {}, reason ?? "The figures are this seat’s prospects, judged only by what it knew."),
  );
}
