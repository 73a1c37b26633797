// The heading of a table, with the rules and the player's settings.

import { prefer, preference } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { toggle } from "../ui/fields.js";
import { rulesButton, termsOf } from "./box.js";
import { isMove } from "./feed.js";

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
    termsOf(game, view),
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
