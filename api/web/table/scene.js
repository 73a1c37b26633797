// What a game's board is drawn from.

import { preference } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { Cast } from "./cast.js";
import { isMove } from "./feed.js";

/** The same query stands in styles/small.css. */
export const smallScreen = matchMedia("(width < 62rem) or (height < 32rem)");

/** Whether board and log may show what has been covered again. @param {AnyGame} game */
export const recalls = (game) =>
  !game.memory || (preference("memoryAids")[game.id] ?? preference("memoryAid"));

/** @param {View} view @param {TableEvent[]} seen @param {Picker} picker @param {boolean} recall @returns {Scene<any, any>} */
export function sceneOf(view, seen, picker, recall) {
  const moves = seen.filter(isMove);
  const own = moves.findLast(({ data }) => data.seat === view.you);
  const since = view.you === null ? moves.at(-view.seats.length) : own;
  return {
    view,
    state: view.state,
    cast: new Cast(view),
    picker,
    isSmall: smallScreen.matches,
    latest: seen.slice((moves.at(-1)?.version ?? 1) - 1),
    recent: seen.slice(since?.version ?? 0),
    remembered: recall ? seen : [],
  };
}

/** Says what the memory aid's badges mean, while there may be some. @param {AnyGame} game @param {Scene<any, any>} scene */
export const legendOf = (game, { remembered, state }) =>
  state &&
  remembered.length > 0 &&
  game.memory &&
  h("p.legend", { key: "legend" }, h("b", {}, "Memory aid:"), game.memory.legend());
