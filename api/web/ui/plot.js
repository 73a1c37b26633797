// A line through some points, over a few ruled values.

import { h } from "./dom.js";

const [WIDTH, HEIGHT] = [300, 96];
const [RIGHT, TOP, BOTTOM] = [292, 8, 88];
const [LETTER, LINE] = [5.5, 11];

/**
 * @param {object} plot
 * @param {string} plot.label what it shows, in words
 * @param {[number, number][]} plot.points each with x from 0 to 1
 * @param {[number, string][]} plot.rules values and their labels, of which one that would overlap an earlier one is left out
 * @param {[number, number][]} [plot.flagged] points to mark
 * @param {number} [plot.now] an x to mark
 * @param {(x: number) => void} [plot.pick]
 */
export function plot({ label, points, rules, flagged = [], now, pick }) {
  const values = [...points.map(([, value]) => value), ...rules.map(([value]) => value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const left = Math.max(48, 8 + LETTER * Math.max(...rules.map(([, name]) => name.length)));
  const x = (/** @type {number} */ share) => left + (RIGHT - left) * share;
  const y = (/** @type {number} */ value) =>
    BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low || 1);
  /** @type {[number, string][]} */
  const ruled = [];
  for (const rule of rules)
    if (ruled.every(([value]) => Math.abs(y(value) - y(rule[0])) >= LINE)) ruled.push(rule);
  const line = points.map(([share, value]) => `${x(share)},${y(value)}`).join(" ");
  const [[start], [end]] = [points[0], points[points.length - 1]];

  /** @param {MouseEvent} event */
  function onclick(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    pick?.((((event.clientX - box.x) / box.width) * WIDTH - left) / (RIGHT - left));
  }

  return h(
    "svg.chart",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": label,
      class: { picks: pick },
      onclick,
    },
    ruled.map(([value, name]) => [
      h("path.rule", { d: `M${left} ${y(value)}H${RIGHT}` }),
      h("text", { x: left - 5, y: y(value) + 3 }, name),
    ]),
    h("polygon.area", { points: `${x(start)},${BOTTOM} ${line} ${x(end)},${BOTTOM}` }),
    h("polyline.line", { points: line }),
    now !== undefined && h("path.now", { d: `M${x(now)} ${TOP}V${BOTTOM}` }),
    flagged.map(([share, value]) =>
      h("path.costly", { d: `M${x(share)} ${y(value) + 5}l-5-9h10z` }),
    ),
  );
}
