import { h } from "./dom.js";

/** One illustrated paragraph of a game's short rules. @param {Child} picture @param {string} heading @param {string} text */
export const rule = (picture, heading, text) =>
  h(
    "section.rule",
    {},
    h("div", { "aria-hidden": "true" }, picture),
    h("h3", {}, heading),
    h("p", {}, text),
  );
