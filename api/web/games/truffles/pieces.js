// The pieces of Trüffeln Schnüffeln, and what its places are called.

import { art, placed } from "../../ui/art.js";
import { h, times } from "../../ui/dom.js";

export const SLOTS = ["top", "upper right", "lower right", "lower left", "upper left", "centre"];
export const OAKS = ["top left", "top right", "bottom right", "bottom left"];

/** @param {number | null | undefined} dots none for a tile that lies face down */
export const truffleTile = (dots) =>
  dots
    ? h(
        "span.truffle",
        {},
        art("truffle"),
        h(
          `span.dots.of-${dots}`,
          {},
          times(dots, () => h("i")),
        ),
      )
    : h("span.truffle.face-down", {}, "?");

/** @param {Truffles.Tiles} tiles @returns {(number | null)[]} */
export const facesOf = ({ count, dots }) => dots ?? times(count, () => null);

/** @param {Truffles.Tiles} tiles */
export function spelled({ count, dots }) {
  if (!count) return "no truffles";
  return dots ? `truffles with dots ${dots.join(", ")}` : `truffles face down: ${count}`;
}

export const cover = () => [
  art("hills", "hills"),
  art("oak", "art", placed(2, 4, 42, "#c98a27")),
  art("oak", "art", placed(68, 12, 32, "#7f9a3c")),
  art("toadstool", "art", placed(9, 72, 11)),
  art("pig", "art", placed(28, 34, 36, "#2f6fb3")),
  art("pile", "art", placed(74, 62, 20)),
  art("truffle", "art", placed(64, 74, 11)),
];
