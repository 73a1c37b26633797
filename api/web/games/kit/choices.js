// The clicks that make a move: its cards where they lie, and its other fields from rows of choices.

import { begins, button } from "../../table/picker.js";
import { h } from "../../ui/dom.js";
import { pieceOf, spelled, titled } from "./pieces.js";

const CHOICE = "choice:";
const MOST_BUTTONS = 3;

/** @param {string} row @param {string} label @param {string[]} [after] the cards that were picked before it */
export const choice = (row, label, after = []) => CHOICE + JSON.stringify([row, label, after]);

/** The cards in sight that a field names, the mover's own first. @param {unknown} value @param {Kit.Now} scene */
function cardsNamed(value, { state, view }) {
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
    // Any other field may be a bid or a guess that only looks like a card.
    const named = field.includes("card")
      ? [value].flat().map((each) => cardsNamed(each, scene))
      : [];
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

/** @type {WeakMap<View, Map<string, ReturnType<typeof parts> & {label: string}>>} */
const offers = new WeakMap();

/** The parts and the words of each legal move, by its JSON. @param {Kit.Now} scene */
function offered(scene) {
  const { view } = scene;
  const known =
    offers.get(view) ??
    new Map(
      view.legal_moves.map((move, at) => [
        JSON.stringify(move),
        { ...parts(/** @type {Kit.Move} */ (move), scene), label: view.text.moves[at] },
      ]),
    );
  offers.set(view, known);
  return known;
}

/** The referee's words for a legal move. @param {AnyMove} move @param {View} view */
export function labelOf(move, view) {
  const sought = JSON.stringify(move);
  const place = view.legal_moves.findIndex((legal) => JSON.stringify(legal) === sought);
  return view.text.moves[place] ?? titled(spelled(move));
}

/** @param {Kit.Move} move @param {Kit.Now} scene @returns {string[][]} */
export function paths(move, scene) {
  const all = offered(scene);
  const own = all.get(JSON.stringify(move));
  const { type, ways, left } = own ?? parts(move, scene);
  const label = own?.label ?? labelOf(move, scene.view);
  const [cards] = ways;
  const others = [...all.values()].filter(
    (other) => other !== own && other.ways.some((way) => begins(way, cards)),
  );
  if (!cards.length && !left.length) {
    const bare = others.filter((other) => !other.left.length && !other.ways[0].length);
    return [[bare.length < MOST_BUTTONS ? button(label) : choice("Choose", label)]];
  }
  const alike = others.filter(
    (other) => other.type === type && other.ways[0].length === cards.length,
  );
  // After its cards, only what tells a move from the others is asked.
  const asked = left.filter(
    ([, value], at) =>
      !cards.length ||
      alike.some((other) => JSON.stringify(other.left[at]?.[1]) !== JSON.stringify(value)),
  );
  const shown = asked.map(([field, value]) =>
    field === "seat" && typeof value === "number" ? scene.view.text.names[value] : spelled(value),
  );
  const steps = asked.map(([field], at) => {
    const sofar = [titled(type), ...shown.slice(0, at)].join(" ");
    const name = asked.length === 1 && !cards.length ? "" : `: ${field.replaceAll("_", " ")}`;
    return choice(sofar + name, shown[at], cards);
  });
  const needsVerb = cards.length > 0 && others.length > alike.length && !steps.length;
  return ways.map((way) => [...way, ...(needsVerb ? [button(label)] : steps)]);
}

/** What can be chosen now. @param {Scene<any, any>} scene */
export function choices({ picker }) {
  // A phone has room for one row, so the next choice takes the place of the last.
  const ids = new Set([...picker.next(), ...picker.marks.keys()]);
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
