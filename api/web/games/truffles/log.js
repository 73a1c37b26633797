// Trüffeln Schnüffeln in words. Without `recall`, nothing ties a pile to what it hides.

import { counted } from "../../ui/words.js";
import { OAKS, SLOTS } from "./pieces.js";

const GROUNDS = { bare: "along the path", clover: "to a clover", leaf: "to an orange leaf" };

/** @param {Truffles.Move} move */
export function deed(move) {
  switch (move.type) {
    case "place_pig":
      return `start by the ${OAKS[move.oak]} oak`;
    case "lift_pile":
      return `lift the ${SLOTS[move.pile]} pile`;
    case "take_truffle":
      return `take the ${move.dots}-dot truffle`;
    case "take_hidden_truffle":
      return "take a truffle";
    case "go_again":
      return "leave the truffles for another go";
    case "swap_piles":
      return `swap the ${SLOTS[move.first]} and ${SLOTS[move.second]} piles`;
    case "keep_piles":
      return "leave the piles as they are";
  }
}

/** @param {Truffles.Event} event @param {Cast} cast @param {boolean} recall */
export function tell({ type, data }, cast, recall) {
  switch (type) {
    case "move_made":
      // A lift and a take are told by what comes of them.
      return /^(lift|take)_/.test(data.move.type) ? null : cast.does(data.seat, deed(data.move));
    case "acorn_revealed":
      return recall ? `The ${SLOTS[data.pile]} tile shows ${counted(data.acorns, "acorn")}.` : null;
    case "pig_moved":
      return cast.does(
        data.seat,
        `trot ${GROUNDS[data.ground]}${data.again ? ", for another go" : ""}`,
      );
    case "truffle_taken":
      return cast.does(data.seat, `take a ${data.dots ? `${data.dots}-dot` : "face-down"} truffle`);
    case "last_round_began":
      return `${cast.does(data.seat, "have all four truffles")} This round is the last.`;
    case "truffles_shown":
      return "All truffles are turned over.";
    default:
      return null;
  }
}
