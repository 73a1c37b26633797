// Cards and dice, drawn from their faces alone.

import { h, times } from "../../ui/dom.js";

const FRENCH = /^(.{1,2})([♣♦♠♥])$/;
/** The cells of a three by three grid that hold a pip. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {Kit.Face | null} face */
function die(face) {
  const pips = typeof face === "number" && PIPS[face - 1];
  if (!pips) return h("span.die.plain", { class: { back: face === null } }, face ?? "?");
  return h(
    "span.die",
    {},
    times(9, (cell) => h("i", { class: { pip: pips.includes(`${cell}`) } })),
  );
}

/** @param {Kit.Face | null} face */
function card(face) {
  if (face === null) return h("span.playing-card.back");
  const [, rank, suit] = FRENCH.exec(`${face}`) ?? [];
  if (!suit) {
    const isLong = `${face}`.length > 3;
    return h("span.playing-card.plain", { class: { long: isLong } }, `${face}`);
  }
  const red = "♦♥".includes(suit);
  // The selector asks for the plain sign, where a phone would draw an emoji.
  const sign = `${suit}\ufe0e`;
  return h("span.playing-card", { class: { red } }, h("b", {}, rank), h("i", {}, sign));
}

/** @type {Kit.Picture} */
export const picture = (face, { kind }) => (kind === "dice" ? die(face) : card(face));

/** @param {Kit.PileName} pile */
export const placeOf = ({ owner, name }) => `place:${owner}:${name}`;

/** @param {Kit.PileName} pile @param {Kit.Face} face @param {number} place */
export const pieceOf = ({ owner, name }, face, place) => `card:${owner}:${name}:${place}:${face}`;

/** A name from a game's code, for people. @param {string} name */
export const titled = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {unknown} value @returns {string} */
export function spelled(value) {
  if (value === null) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return `${value}`;
  return Object.values(value).map(spelled).join(" ") || "–";
}

/** @param {string} name */
export const cover = (name) =>
  h(
    "div.cover.felt",
    { "aria-hidden": "true" },
    h("div.fan", {}, card(null), card(null), card(name.charAt(0))),
  );
