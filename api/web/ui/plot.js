// A line through some points, over a few ruled values.

import { h } from "./dom.js";

const [WIDTH, HEIGHT] = [300, 96];
const [LEFT, RIGHT, TOP, BOTTOM] = [48, 292, 8, 88];

/**
 * @param {object} plot
 * @param {string} plot.label what it shows, in words
 * @param {[number, number][]} plot.points each with x from 0 to 1
 * @param {[number, string][]} plot.rules values and their labels
 * @param {[number, number][]} [plot.flagged] points to mark
 * @param {number} [plot.now] an x to mark
 * @param {(x: number) => void} [plot.pick]
 */
export function plot({ label, points, rules, flagged = [], now, pick }) {
  const values = [...points.map(([, value]) => value), ...rules.map(([value]) => value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (/** @type {number} */ share) => LEFT + (RIGHT - LEFT) * share;
  const y = (/** @type {number} */ value) =>
    BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low || 1);
  const line = points.map(([share, value]) => `${x(share)},${y(value)}`).join(" ");
  const [[start], [end]] = [points[0], points[points.length - 1]];

  /** @param {MouseEvent} event */
  function onclick(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    pick?.((((event.clientX - box.x) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT));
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
    rules.map(([value, name]) => [
      h("path.rule", { d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      h("text", { x: LEFT - 5, y: y(value) + 3 }, name),
    ]),
    h("polygon.area", { points: `${x(start)},${BOTTOM} ${line} ${x(end)},${BOTTOM}` }),
    h("polyline.line", { points: line }),
    now !== undefined && h("path.now", { d: `M${x(now)} ${TOP}V${BOTTOM}` }),
    flagged.map(([share, value]) =>
      h("path.costly", { d: `M${x(share)} ${y(value) + 5}l-5-9h10z` }),
    ),
  );
}
