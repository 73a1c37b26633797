// Hide Your Nuts in words.

import { counted, listed, titled } from "../../ui/words.js";
import { aCard } from "./cards.js";

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");

/** @param {number} spot */
const nthSpot = (spot) => `${ORDINALS[spot] ?? `no. ${spot + 1}`} spot`;

/** @param {Nuts.Move} move @param {Cast} cast */
export function deed(move, cast) {
  switch (move.type) {
    case "play_nut_card":
      return `play ${aCard(move.card)}`;
    case "play_weather":
      return `unleash the ${titled(move.card)}`;
    case "hide_nut":
      return `hide a nut in the ${nthSpot(move.spot)}`;
    case "lay_spot":
      return `lay ${aCard(move.card)} with a nut in it`;
    case "drop_nuts":
      return "hide no more";
    case "defend":
      return `post ${aCard(move.card)} at the ${nthSpot(move.spot)}`;
    case "attack":
      return `play ${aCard(move.card)} on ${cast.whose(move.target)} ${nthSpot(move.spot)}`;
    case "trade":
      return `play Trade Cards on ${cast.whom(move.target)}${move.give ? `, to give ${aCard(move.give)}` : ""}`;
    case "shield":
      return "block it with a Hard Shell Shield";
    case "allow":
      return "let it happen";
    case "discard":
      return `discard ${aCard(move.card)}`;
  }
}

/** @param {Nuts.Event} event @param {Cast} cast */
export function tell({ type, data }, cast) {
  switch (type) {
    case "move_made":
      return data.move.type === "drop_nuts" ? null : cast.does(data.seat, deed(data.move, cast));
    case "cards_drawn":
      return cast.does(
        data.seat,
        `draw ${data.cards ? listed(data.cards.map(aCard)) : counted(data.count, "card")}`,
      );
    case "cards_traded": {
      const swap =
        data.given && data.taken ? `${aCard(data.given)} for ${aCard(data.taken)}` : "a card";
      return cast.does(data.seat, `swap ${swap} with ${cast.whom(data.target)}`);
    }
    case "nut_lost":
      return `A nut in ${cast.whose(data.seat)} ${titled(data.spot_card)} is ${data.stolen ? "stolen" : "cracked"}.`;
    case "defense_lost":
      return cast.does(data.seat, `lose the ${titled(data.card)} of ${aCard(data.spot_card)}`);
    case "spot_lost": {
      const spot = data.nuts
        ? `${aCard(data.spot_card)} with ${counted(data.nuts, "nut")}`
        : `the empty ${titled(data.spot_card)}`;
      return cast.does(data.seat, `lose ${spot}`);
    }
    case "nuts_dropped":
      return cast.does(data.seat, `put ${counted(data.nuts, "nut")} back`);
    default:
      return null;
  }
}
