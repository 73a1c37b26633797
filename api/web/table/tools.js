// The heading of a table, with the rules and the player's settings.

import { prefer, preference } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toggle } from "../ui/fields.js";
import { isMove } from "./feed.js";

/** @typedef {import("../games/index.js").KnownGame} KnownGame */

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

/** Whether board and log may show what has been covered again. @param {AnyGame} game */
export const recalls = (game) => !game.testsMemory || preference("memoryAid");

/** @param {KnownGame} game @param {View} view @param {() => void} redraw @param {Child[]} buttons */
export function toolsPanel(game, view, redraw, ...buttons) {
  const onchange = () => {
    prefer("memoryAid", !preference("memoryAid"));
    redraw();
  };
  return h(
    "section.tools",
    {},
    h("h1", {}, game.name),
    h(
      "p",
      {},
      game.goal(view),
      view.seeded && " This table is seeded: its host may know the cards.",
    ),
    h(
      "div.row",
      {},
      rulesButton(game),
      buttons,
      game.testsMemory && toggle("Memory aid", { checked: preference("memoryAid"), onchange }),
    ),
  );
}

/** @param {AnyGame} game @param {View} view @param {TableEvent[]} seen @param {Cast} cast @param {Picker} picker @returns {Scene<any, any>} */
export const sceneOf = (game, view, seen, cast, picker) => ({
  view,
  state: view.state,
  cast,
  picker,
  latest: seen.slice(Math.max(0, seen.findLastIndex(isMove))),
  remembered: recalls(game) ? seen : [],
});
