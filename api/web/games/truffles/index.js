import { button } from "../../table/picker.js";
import { art } from "../../ui/art.js";
import { h, times } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { board } from "./board.js";
import { cover, facesOf, truffleTile } from "./pieces.js";

/** The tiles with these dots on the oak where the viewer's pig stands. @param {Truffles.Now} scene @param {number | null} dots */
function tilesAtHand({ state, view, isSmall }, dots) {
  const oak = state.board.leaves.findIndex((leaf) => leaf === state.pigs[view.you ?? 0].space);
  const tiles = facesOf(state.oaks[oak]).flatMap((face, place) =>
    face === dots ? [[`tile:${oak}:${place}`]] : [],
  );
  // On a small screen they are too small for a finger.
  return isSmall ? [...tiles, [button(dots ? `Take ${dots}` : "Take a truffle")]] : tiles;
}

/** @type {Game<Truffles.State, Truffles.Move, Truffles.Event>} */
export const truffles = {
  id: "truffles",
  blurb:
    "Race your pig round the oaks. Remember what the leaves hide, and land right on the truffles.",
  usualSeats: 3,
  variants: { expert: "Expert", clever: "Clever" },
  cover,
  board,

  memory: {
    covers: ({ type, data }) =>
      type === "acorn_revealed" || (type === "move_made" && data.move.type === "lift_pile"),
    legend: () => [h("span.memo", {}, 3), "the acorns last seen under that pile"],
  },

  pictures: () => ({
    "Four truffles": truffleTile(4),
    "Lift a pile, and run": art("pile"),
    Clover: art("clover"),
    "Orange leaf": art("leaf", "art", { color: "#ee8420" }),
    Variants: truffleTile(null),
  }),

  score: (points, { options }) => counted(points, options.expert ? "dot" : "truffle"),

  paths(move, scene) {
    switch (move.type) {
      case "place_pig":
        return [[`leaf:${move.oak}`]];
      case "lift_pile":
        return [[`pile:${move.pile}`]];
      case "take_truffle":
        return tilesAtHand(scene, move.dots);
      case "take_hidden_truffle":
        return tilesAtHand(scene, null);
      case "go_again":
        return [[button("Go again")]];
      case "swap_piles": {
        const piles = [`pile:${move.first}`, `pile:${move.second}`];
        return [piles, piles.toReversed()];
      }
      case "keep_piles":
        return [[button("Swap nothing")]];
    }
  },

  ask: ({ picker }) => (picker.picked.length ? "Pick the pile to swap it with." : null),

  animate({ type, data }, stage, before) {
    if (type === "move_made" && data.move.type === "lift_pile") {
      stage.glide(`pile:${before.open_slot}`, `slot:${data.move.pile}`);
    } else if (type === "move_made" && data.move.type === "swap_piles") {
      stage.glide(`pile:${data.move.first}`, `slot:${data.move.second}`);
      stage.meanwhile().glide(`pile:${data.move.second}`, `slot:${data.move.first}`);
    } else if (type === "move_made" && data.move.type === "place_pig") {
      stage.glide(`pig:${data.seat}`, `seat:${data.seat}`);
    } else if (type === "pig_moved") {
      const { spaces } = before.board;
      const run = (data.end - data.start + spaces) % spaces;
      stage.glide(
        `pig:${data.seat}`,
        ...times(run, (step) => `space:${(data.start + step) % spaces}`),
      );
    } else if (type === "truffle_taken") {
      stage.fly(truffleTile(data.dots), `oak:${data.oak}`, `basket:${data.seat}`);
    }
  },
};
