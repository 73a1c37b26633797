import { art } from "../../ui/art.js";
import { rule } from "../../ui/rule.js";
import { drawing } from "./pieces.js";

export const rules = () => [
  rule(
    drawing("walnut"),
    "Eat 6 to survive",
    "Bury good food in the fall, remember where, and dig it up in winter. Every squirrel that eats 6 nutrition wins. Unless a table has its own deck, rocks are worth 0, acorns 1, hazelnuts 2 and walnuts 3.",
  ),
  rule(
    art("squirrel", "art", { color: "#8f8f96" }),
    "A turn in the fall",
    "You have two moves and two actions, in any order, and need not use them all. A move is one step up, down, left or right.",
  ),
  rule(
    drawing("hollow"),
    "Action: dig and bury",
    "Take the card from a cell next to you where no squirrel stands. Then bury any of your three cards there. Others see where you dug, but not what you left.",
  ),
  rule(
    art("pine"),
    "Action: forage",
    "From the edge of the park, take two cards from the woods on that side, then discard any two.",
  ),
  rule(
    drawing("fox"),
    "The fox",
    "Nobody may enter, dig or forage on the fox’s edge. It moves between rounds, and chases squirrels one step inward.",
  ),
  rule(
    drawing("flake", "icon"),
    "Winter",
    "After five rounds (four with Shorter Fall) your hand is lost. For four rounds you then have two moves and one dig, and eat what you find. Talk and bluff as you like.",
  ),
];
