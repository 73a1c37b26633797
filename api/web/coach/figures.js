// A row of named figures.

import { h } from "../ui/dom.js";

/** A gain or a loss in prospects, as points out of 100. @param {number} value */
export function signedPoints(value) {
  const points = Math.round(value * 100);
  return points ? `${points > 0 ? "+" : "−"}${Math.abs(points)}` : "0";
}

/** @param {([string, string | number] | false)[]} named those that are false are left out */
export const figures = (named) =>
  h(
    "dl.figures",
    {},
    named.map((each) => each && h("div", {}, h("dt", {}, each[0]), h("dd", {}, each[1]))),
  );
