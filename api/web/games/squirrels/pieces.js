// The pieces of Sneaky Squirrels, and what its places are called.

import { art, placed } from "../../ui/art.js";
import { h } from "../../ui/dom.js";

/** @param {number} column */
const columnName = (column) => "ABCDEFGH"[column];

/** @param {Squirrels.Cell} cell */
export const cellName = ({ row, column }) => `${columnName(column)}${row + 1}`;

/** By nutrition, so that a table's own deck gets pictures too. @param {Squirrels.Food} food */
export function foodPicture({ nutrition }) {
  if (nutrition === 1) return art("acorn");
  return art(nutrition === 0 ? "rock" : nutrition === 2 ? "hazelnut" : "walnut");
}

/** @param {Squirrels.Food} food */
export const foodLabel = ({ name, nutrition }) => `${name}, worth ${nutrition}`;

/** @param {Squirrels.Food} [food] none for a card that lies face down */
export const foodCard = (food) =>
  food
    ? h("span.food", {}, h("b", {}, food.nutrition), foodPicture(food), h("span", {}, food.name))
    : h("span.food.face-down", {}, art("leaf"));

export const cover = () => [
  art("hills", "hills"),
  art("pine", "art", placed(72, 2, 30)),
  art("pine", "art", placed(-4, 10, 26)),
  art("fox", "art", placed(62, 22, 25)),
  art("pine", "art", placed(82, 30, 28)),
  art("squirrel", "art", placed(14, 30, 38, "#8f8f96")),
  art("hollow", "art", placed(50, 68, 20)),
  art("walnut", "art", placed(55, 70, 10)),
];
