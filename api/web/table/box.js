// A game as it stands on the shelf: its cover, its name and its rules.

import { icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { duration } from "../ui/words.js";

/** @param {AnyGame} game */
export const coverOf = (game) => h(`div.cover.${game.id}`, {}, game.cover());

/** @param {KnownGame} game @param {"h1" | "h2"} heading @param {Child[]} content */
export const gameBox = (game, heading, ...content) =>
  h(
    "section.game-card",
    {},
    coverOf(game),
    h(
      "div.game-card-body",
      {},
      h(heading, {}, game.name),
      h("small", {}, `${game.min_seats} to ${game.max_seats} players · by ${game.credit}`),
      content,
    ),
  );

/** @param {KnownGame} game */
export function rulesButton(game) {
  const sheet = () =>
    h(
      "div.rules",
      {},
      game.rules(),
      h("p.credit", {}, `A game by ${game.credit}. The words and drawings here are our own.`),
    );
  const onclick = () => openDialog(`How to play ${game.name}`, sheet);
  return h("button.button", { type: "button", onclick }, icon("book"), "Rules");
}

/** What a player should know of this table's terms. @param {AnyGame} game @param {View} view */
export function termsOf(game, view) {
  const clock = view.turn_seconds ? ` You have ${duration(view.turn_seconds)} a turn.` : "";
  const seeded = view.seeded ? " Seeded: the host may know the cards." : "";
  return h("p", {}, game.goal(view) + clock + seeded);
}
