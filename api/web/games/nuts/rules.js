import { rule } from "../../ui/rule.js";
import { drawing } from "./cards.js";

export const rules = () => [
  rule(
    drawing("golden_nut"),
    "Hide enough nuts",
    "End a turn with enough nuts hidden and you win: 15 with two or three players and 10 with more, unless the table agreed on another goal.",
  ),
  rule(
    drawing("trade_cards"),
    "Your turn",
    "You draw up to six cards, play up to five, and end the turn by discarding one. Each card says what it does.",
  ),
  rule(
    drawing("nutsack"),
    "Nuts need a hiding spot",
    "Play a nut card first. Then put its nuts, one by one, into spots on the table, or into new ones from your hand. Laying a spot counts as a play, and a spot that is emptied is lost.",
  ),
  rule(
    drawing("guardian_squirrel"),
    "Guard what is full",
    "A Guardian Squirrel keeps a full spot safe from Nutcracker, Chipmunk and weather. A Raccoon or a Dog can drive it off, unless a Second Defense stands behind it.",
  ),
  rule(
    drawing("hard_shell_shield"),
    "Attacks and shields",
    "A Hard Shell Shield blocks an action card, but not weather. You are asked whether or not you hold one, so that nobody can tell.",
  ),
];
