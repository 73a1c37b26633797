import { h, pictured, times } from "./dom.js";

/** "Moves ●●○": how many of something are left. @param {string} label @param {number} left @param {number} of */
export const pips = (label, left, of) =>
  h(
    "span.pips",
    pictured(`${label}: ${left}`),
    label,
    times(Math.max(of, left), (index) => h("i", { class: { full: index < left } })),
  );
