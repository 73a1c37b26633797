// Drawings, each a symbol in an SVG sheet. They decorate: their meaning is always in text as well.

import { ALWAYS, get } from "../client/http.js";
import { byId, h } from "./dom.js";

/** Brings a sheet into the page, where its drawings are at hand even with the server away. @param {URL} url */
export async function loadSheet(url) {
  const source = await get(url.pathname, { signal: ALWAYS });
  byId("sheets").append(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
}

/** @param {string} id @param {string} classes @param {Record<string, string | number>} [vars] */
export const art = (id, classes = "art", vars) =>
  h(`svg.${classes}`, { "aria-hidden": "true", vars }, h("use", { href: `#${id}` }));

/** @param {string} id */
export const icon = (id) => art(id, "icon");

/** A drawing's place in a cover picture, in percent. @param {number} x @param {number} y @param {number} size @param {string} [color] */
export const placed = (x, y, size, color = "inherit") => ({ x, y, size, color });
