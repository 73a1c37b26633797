// The faces of the cards of Hide Your Nuts.

import { art, placed } from "../../ui/art.js";
import { h } from "../../ui/dom.js";
import { titled } from "../../ui/words.js";

/** @param {string} suit @param {string} text @param {number} [corner] */
const face = (suit, text, corner) => ({ suit, text, corner });

export const CARDS = {
  nutsack: face("spot", "Holds 2 nuts. Lay it as you hide one.", 2),
  hole: face("spot", "Holds 4 nuts. Lay it as you hide one.", 4),
  bush: face("spot", "Holds 6 nuts. Lay it as you hide one.", 6),
  baby_nut: face("nut", "Hide 1 nut in a hiding spot.", 1),
  shriveled_nut: face("nut", "Hide 1 nut in a hiding spot.", 1),
  hairy_nut: face("nut", "Hide 2 nuts in your hiding spots.", 2),
  mustachio_nut: face("nut", "Hide 2 nuts in your hiding spots.", 2),
  tough_nut: face("nut", "Hide 3 nuts in your hiding spots.", 3),
  golden_nut: face("nut", "Hide 5 nuts in your hiding spots.", 5),
  guardian_squirrel: face("defense", "Guards a full spot from thieves and weather."),
  second_defense: face("defense", "Backs a Guardian against Raccoon and Dog."),
  hard_shell_shield: face("defense", "Blocks an action card played on you."),
  nutcracker: face("action", "Destroy a rival’s unguarded nut."),
  trade_cards: face("action", "Swap a card for a random one of a rival’s."),
  sneaky_chipmunk: face("action", "Steal a rival’s unguarded nut."),
  rotten_raccoon: face("action", "Oust a lone Guardian and steal a nut."),
  rabid_dog: face("action", "Chase off a spot’s outer defense."),
  tornado: face("weather", "Wrecks rivals’ unguarded Nutsacks."),
  flood: face("weather", "Wrecks rivals’ unguarded Holes."),
  fire: face("weather", "Wrecks rivals’ unguarded Bushes."),
};

/** @param {Nuts.Card} [card] none for the back of one */
export function cardFace(card) {
  if (!card) return h("span.card.back", {}, art("acorn"));
  const { suit, text, corner } = CARDS[card];
  return h(
    `span.card.${suit}-suit`,
    {},
    h("span.suit", {}, suit, corner && h("b", {}, corner)),
    h("span.picture", {}, art(card)),
    h("span.title", {}, titled(card)),
    h("span.text", {}, text),
  );
}

export const cover = () => [
  art("hills", "hills"),
  art("bush", "art", placed(66, 22, 32)),
  art("rotten_raccoon", "art", placed(71, 8, 20)),
  art("bush", "art", placed(70, 34, 30)),
  art("nutsack", "art", placed(3, 40, 28)),
  art("squirrel", "art", placed(27, 26, 40, "#c8682e")),
  art("golden_nut", "art", placed(65, 66, 17)),
  art("acorn", "art", placed(22, 78, 10)),
];
