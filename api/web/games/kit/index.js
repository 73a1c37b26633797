// The look of a game that the page has no folder for: from its piles, or else from its text.

import { button } from "../../table/picker.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { board } from "./board.js";
import { choice, choices, labelOf, paths } from "./choices.js";
import { cover, picture, placeOf, titled } from "./pieces.js";

/** @param {GameInfo} info @param {string} blurb @returns {AnyGame} */
export const textGame = ({ id, name, min_seats, options }, blurb) => ({
  id,
  blurb,
  usualSeats: min_seats,
  variants: Object.fromEntries(
    Object.entries(options.properties)
      .filter(([, { type, enum: values }]) => values || type === "boolean" || type === "integer")
      .map(([option]) => [option, titled(option)]),
  ),
  usualOptions: () =>
    Object.fromEntries(
      Object.entries(options.properties).map(([key, each]) => [key, each.default]),
    ),
  cover: () => cover(name),
  pictures: () => ({}),
  score: (points) => counted(points, "point"),
  board: (scene) =>
    h(
      "div.card-table.in-words",
      {},
      h("pre.felt", {}, scene.view.text.board),
      h("div.move-rows", {}, choices(scene)),
    ),
  paths: (move, { view }) => [[choice("Choose", labelOf(move, view))]],
  ask: () => null,
  animate() {},
});

/**
 * What a game's own module returns replaces these parts. Its `picture` replaces single faces.
 * @param {GameInfo} info @param {string} blurb @returns {Promise<AnyGame>}
 */
export async function kitGame(info, blurb) {
  const own = await ownParts(info);
  /** @type {Kit.Picture} */
  const drawn = (face, pile) => own.picture?.(face, pile) ?? picture(face, pile);
  /** @type {Game<Kit.State, Kit.Move, Kit.Event>} */
  const game = {
    ...textGame(info, blurb),
    board: (scene) => board(scene, drawn),
    paths,
    ask: ({ picker }) => (picker.picked.length ? "Finish your move, or cancel." : null),
    animate({ type, data }, stage) {
      if (type === "dice_rolled") stage.meanwhile().shake(placeOf(data.pile));
      if (type !== "cards_moved") return;
      const flier = h("div.card-flier", {}, drawn(data.faces?.at(-1) ?? null, data.source));
      // A deal to many hands takes no longer than one card.
      const isDeal = data.target.kind === "hand";
      (isDeal ? stage.meanwhile() : stage).fly(flier, placeOf(data.source), placeOf(data.target));
    },
  };
  return { ...game, ...own };
}

/** @param {GameInfo} info */
async function ownParts({ name, board_module: path }) {
  if (!path) return {};
  try {
    const parts = (await import(path)).default({ h, button, board, picture, choices, paths });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(parts.styles ?? "");
    document.adoptedStyleSheets.push(sheet);
    return parts;
  } catch (error) {
    console.error(`The board of ${name} does not load, so its piles are drawn instead.`, error);
    return {};
  }
}
