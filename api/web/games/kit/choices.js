// The clicks that make a move: its cards where they lie, and its other fields from rows of choices.

import { button } from "../../table/picker.js";
import { h } from "../../ui/dom.js";
import { pieceOf, spelled, titled } from "./pieces.js";

const CHOICE = "choice:";
const MOST_BUTTONS = 3;

/** @param {string} row @param {string} label @param {unknown[]} [after] what was chosen before it */
export const choice = (row, label, after = []) => CHOICE + JSON.stringify([row, label, after]);

/** The referee's words for a legal move. @param {AnyMove} move @param {View} view */
export function labelOf(move, view) {
  const sought = JSON.stringify(move);
  const place = view.legal_moves.findIndex((legal) => JSON.stringify(legal) === sought);
  return view.text.moves[place] ?? titled(spelled(move));
}

/** The cards in sight that a field names, the viewer's own first. @param {string} field @param {unknown} value @param {Kit.Now} scene */
function cardsNamed(field, value, { state, view }) {
  // A number may be a bid or a seat, so it is a card only if its field says so.
  if (typeof value === "number" && !field.includes("card")) return [];
  const found = (/** @type {Kit.Pile[]} */ piles) =>
    piles.flatMap((pile) =>
      pile.faces.flatMap((face, at) =>
        face === value && face !== null ? pieceOf(pile, face, at) : [],
      ),
    );
  const piles = state.piles.filter(({ kind }) => kind !== "dice");
  const own = found(piles.filter(({ owner }) => owner === view.to_move));
  return own.length ? own : found(piles);
}

/** Each way to click a move's cards, and the fields that are left. @param {Kit.Move} move @param {Kit.Now} scene */
function parts({ type, ...fields }, scene) {
  /** @type {string[][]} */
  let ways = [[]];
  const left = Object.entries(fields).filter(([field, value]) => {
    const named = [value].flat().map((each) => cardsNamed(field, each, scene));
    if (!named.length || named.some((ids) => !ids.length)) return true;
    for (const ids of named) {
      const longer = ways.flatMap((way) =>
        ids.filter((id) => !way.includes(id)).map((id) => [...way, id]),
      );
      ways = longer.length ? longer : ways;
    }
    return false;
  });
  return { type, ways, left };
}

/** @param {Kit.Move} move @param {Kit.Now} scene @returns {string[][]} */
export function paths(move, scene) {
  const { view } = scene;
  const { type, ways, left } = parts(move, scene);
  const label = labelOf(move, view);
  const [cards] = ways;
  if (cards.length) {
    const isOnlyUse = view.legal_moves.every(
      (other) =>
        JSON.stringify(other) === JSON.stringify(move) ||
        !parts(other, scene).ways.some((way) => cards.every((id, at) => way[at] === id)),
    );
    return ways.map((way) => (isOnlyUse ? way : [...way, choice("Then", label, cards)]));
  }
  if (!left.length) {
    const bare = view.legal_moves.filter((legal) => Object.keys(legal).length === 1);
    return [[bare.length > MOST_BUTTONS ? choice("Choose", label) : button(label)]];
  }
  const values = left.map(([, value]) => value);
  const steps = left.map(([field, value], at) => {
    const isSeat = field === "seat" && typeof value === "number";
    const shown = isSeat ? view.text.names[value] : spelled(value);
    const row = left.length === 1 ? titled(type) : `${titled(type)}: ${field.replaceAll("_", " ")}`;
    return choice(row, at && at === left.length - 1 ? label : shown, values.slice(0, at));
  });
  return [steps];
}

/** What can be chosen now, and what has been so far. @param {Scene<any, any>} scene */
export function choices({ picker }) {
  const ids = new Set([
    ...picker.next([]),
    ...picker.picked,
    ...picker.next(),
    ...picker.marks.keys(),
  ]);
  /** @type {Map<string, Child[]>} */
  const rows = new Map();
  for (const id of [...ids].filter((each) => each.startsWith(CHOICE))) {
    const [row, label] = JSON.parse(id.slice(CHOICE.length));
    const piece = picker.piece(id, "option", { label: `${row}: ${label}`, key: id }, label);
    rows.set(row, [...(rows.get(row) ?? []), piece]);
  }
  return [...rows].map(([row, pieces]) =>
    h(
      "div.options",
      { key: row, role: "group", "aria-label": row },
      h("small", { "aria-hidden": "true" }, row),
      h("div", {}, pieces),
    ),
  );
}
