// Sneaky Squirrels in words. Without `recall`, nothing says what was buried, or where.

import { a, capitalised, listed } from "../../ui/words.js";
import { cellName } from "./pieces.js";

/** @param {Squirrels.Move} move */
export function deed(move) {
  switch (move.type) {
    case "place_squirrel":
      return `start at ${cellName(move)}`;
    case "step":
      return `go to ${cellName(move)}`;
    case "dig":
      return `dig at ${cellName(move)}`;
    case "bury":
      return `bury ${move.card ? a(move.card) : "a card"}`;
    case "forage":
      return `forage in the ${move.woods} woods`;
    case "discard_food":
      return `discard ${move.cards ? listed(move.cards.map(a)) : "two cards"}`;
    case "end_turn":
      return "end the turn";
  }
}

/** @param {Squirrels.Event} event @param {Cast} cast @param {boolean} recall */
export function tell({ type, data }, cast, recall) {
  switch (type) {
    case "move_made": {
      const { seat, move } = data;
      if (move.type === "dig") return null;
      const isCovered = !recall && (move.type === "bury" || move.type === "discard_food");
      return cast.does(seat, deed(isCovered ? { type: move.type } : move));
    }
    case "food_dug":
      if (!recall) return cast.does(data.seat, "dig up a card");
      return cast.does(
        data.seat,
        `dig up ${a(data.card?.name ?? "card")} at ${cellName(data.cell)}`,
      );
    case "food_foraged":
      if (!recall || !data.cards) return null;
      return cast.does(data.seat, `find ${listed(data.cards.map(({ name }) => a(name)))}`);
    case "round_began":
      return `${capitalised(data.season)}, round ${data.round} of ${data.rounds}.`;
    case "fox_moved":
      return `The fox slinks to the ${data.end} woods.`;
    case "squirrel_pushed":
      return cast.does(data.seat, "scurry away from the fox");
    case "fall_ended":
      return "Snow falls. Hands are lost, and the fox is gone.";
    case "food_eaten": {
      const worth = data.card.nutrition ? `, making ${data.nutrition}` : ", worth nothing";
      return cast.does(data.seat, `dig up ${a(data.card.name)} at ${cellName(data.cell)}${worth}`);
    }
    case "squirrel_survived":
      return cast.does(data.seat, "have enough to survive the winter");
    default:
      return null;
  }
}
