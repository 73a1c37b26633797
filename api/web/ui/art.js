// Drawings, each a symbol in an SVG sheet. They decorate: their meaning is always in text as well.

import { h } from "./dom.js";

/** @param {URL} url */
export function sheet(url) {
  /** @param {string} id @param {string} classes @param {Record<string, string | number>} [vars] */
  return (id, classes = "art", vars) =>
    h(
      `svg.${classes}`,
      { "aria-hidden": "true", vars },
      h("use", { href: `${url.pathname}#${id}` }),
    );
}

export const art = sheet(new URL("../art.svg", import.meta.url));

/** @param {string} id */
export const icon = (id) => art(id, "icon");

/** A drawing's place in a cover picture, in percent. @param {number} x @param {number} y @param {number} size @param {string} [color] */
export const placed = (x, y, size, color = "inherit") => ({ x, y, size, color });
