import { button, lastResort } from "../../table/picker.js";
import { emblem } from "../../table/cast.js";
import { art } from "../../ui/art.js";
import { board, DEEDS } from "./board.js";
import { cellName, cover, foodCard } from "./pieces.js";

/** The pieces in the viewer's hand that are this card. @param {Squirrels.Now} scene @param {string} [name] */
function held({ state, view }, name) {
  const cards = state.squirrels[view.you ?? 0].hand.cards ?? [];
  return cards.flatMap((card, index) => (card.name === name ? [`hand:${index}`] : []));
}

/**
 * On a small screen a cell has no room for two buttons, so the cell is picked first and then the deed.
 * @param {Squirrels.Now} scene @param {Squirrels.Cell & AnyMove} deed
 */
function deedAt({ view, isSmall }, deed) {
  const [name, [verb, , label]] = [cellName(deed), DEEDS[deed.type]];
  if (!isSmall) return [[`${verb}:${name}`]];
  const deeds = view.legal_moves.filter(
    (move) => "row" in move && cellName(/** @type {any} */ (move)) === name,
  );
  return [deeds.length > 1 ? [`ground:${name}`, button(`${label} ${name}`)] : [`ground:${name}`]];
}

/** @type {Game<Squirrels.State, Squirrels.Move, Squirrels.Event>} */
export const squirrels = {
  id: "squirrels",
  blurb: "Bury food in the fall, dodge the fox, and hope it is still there when the snow comes.",
  usualSeats: 3,
  variants: { shorter_fall: "Shorter Fall" },
  cover,
  board,

  memory: {
    covers: ({ type, data }) =>
      type === "food_dug" ||
      type === "food_foraged" ||
      (type === "move_made" && ("card" in data.move || "cards" in data.move)),
    legend: () => [art("acorn"), "your burial", emblem(1), "who dug there last"],
  },

  pictures: () => ({
    "Eat 6 to survive": art("walnut"),
    "Setting up": art("rock"),
    "A turn in the fall": art("squirrel", "art", { color: "#8f8f96" }),
    "Action: dig and bury": art("hollow"),
    "Action: forage": art("pine"),
    "The fox": art("fox"),
    Winter: art("flake", "icon"),
  }),

  score: (points) => `ate ${points}`,

  paths(move, scene) {
    switch (move.type) {
      case "place_squirrel":
      case "step":
      case "dig":
        return deedAt(scene, move);
      case "forage":
        return [
          [`forage:${move.woods}`],
          ...(scene.isSmall ? [[button(`Forage ${move.woods}`)]] : []),
        ];
      case "bury":
        return held(scene, move.card).map((card) => [card]);
      case "discard_food": {
        const [ones, others] = (move.cards ?? []).map((name) => held(scene, name));
        const pairs = ones.flatMap((one) =>
          others.filter((other) => other !== one).map((other) => [one, other]),
        );
        return [...pairs, ...pairs.map((pair) => pair.toReversed())];
      }
      case "end_turn":
        return [[lastResort("End turn")]];
    }
  },

  ask({ state, view, picker, latest }) {
    if (picker.picked.length)
      return state.phase === "act" ? "Go there, or dig there?" : "Pick one more card to discard.";
    const found = latest.find(({ type }) => type === "food_dug" || type === "food_foraged");
    return found && state.phase !== "act" ? `${found.text} ${view.text.prompt}` : null;
  },

  animate({ type, data }, stage, before) {
    if (type === "move_made") {
      const { seat, move } = data;
      const from = before.squirrels[seat].cell;
      if (move.type === "place_squirrel") stage.glide(`squirrel:${seat}`, `seat:${seat}`);
      if (move.type === "step" && from) stage.glide(`squirrel:${seat}`, `cell:${cellName(from)}`);
      if (move.type === "bury" && before.hole)
        stage.fly(foodCard(), `squirrel:${seat}`, `cell:${cellName(before.hole)}`);
    } else if (type === "food_dug") {
      stage.shake(`cell:${cellName(data.cell)}`);
      stage
        .meanwhile()
        .fly(foodCard(data.card), `cell:${cellName(data.cell)}`, `squirrel:${data.seat}`);
    } else if (type === "food_foraged") {
      stage.fly(foodCard(), `woods:${data.woods}`, `squirrel:${data.seat}`);
    } else if (type === "food_eaten") {
      stage.fly(foodCard(data.card), `cell:${cellName(data.cell)}`, `seat:${data.seat}`);
    } else if (type === "fox_moved") {
      stage.glide("fox", `woods:${data.start}`);
    } else if (type === "squirrel_pushed") {
      stage.glide(`squirrel:${data.seat}`, `cell:${cellName(data.start)}`);
    }
  },
};
