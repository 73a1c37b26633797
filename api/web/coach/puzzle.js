// A puzzle: #/puzzle/daily/GAME, #/puzzle/next, #/puzzle/next/GAME or #/puzzle/ID.

import { account } from "../client/storage.js";
import { gameNamed } from "../games/index.js";
import { tool } from "../table/box.js";
import { h } from "../ui/dom.js";
import { action } from "../ui/notices.js";
import { entitle } from "../ui/title.js";
import { answerPuzzle, fetchPuzzle } from "./client.js";
import { solve } from "./solving.js";

/** @param {Puzzle} puzzle @param {boolean} isDaily */
function origin({ own, grade }, isDaily) {
  if (own) return "From one of your own games, where you missed something.";
  return isDaily ? `Today’s puzzle is ${grade}.` : `This puzzle is ${grade}.`;
}

/** @type {Page} */
export async function puzzlePage(root, [which = "daily", wanted], visit) {
  if (which === "next" && !account()) which = "daily";
  let showing = new AbortController();

  /** @param {string} name */
  async function show(name) {
    const puzzle = await fetchPuzzle(
      name,
      name === "daily" || name === "next" ? wanted : undefined,
      visit,
    );
    const game = await gameNamed(puzzle.game, visit);
    showing.abort();
    showing = new AbortController();
    const signal = AbortSignal.any([visit, showing.signal]);
    entitle(`Puzzle · ${game.name}`);
    const onward = (/** @type {boolean} */ solved) =>
      account()
        ? h("button.button", { class: { primary: solved }, onclick: next }, "Next puzzle")
        : [
            h("a.button", { href: "#/you" }, "Keep a streak"),
            solved && h("a.button.primary", { href: "#/" }, "Back to the games"),
          ];
    const task = {
      game,
      decision: puzzle,
      about: origin(puzzle, name === "daily"),
      judge: (/** @type {AnyMove} */ move) => answerPuzzle(puzzle, move, signal),
      tools: account() && tool("plot", "Insights", { href: `#/insights/${game.id}` }),
      onward,
    };
    solve(root, task, signal);
  }

  const next = action(async () => {
    await show("next");
    history.replaceState(null, "", `#/puzzle/next/${wanted ?? ""}`);
  });

  await show(which);
}
