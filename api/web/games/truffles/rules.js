import { art } from "../../ui/art.js";
import { rule } from "../../ui/rule.js";
import { drawing, truffleTile } from "./pieces.js";

export const rules = () => [
  rule(
    truffleTile(4),
    "Four truffles",
    "Collect one truffle each with 1, 2, 3 and 4 gold dots. When someone has, the round is played out, and all who hold a full set win.",
  ),
  rule(
    drawing("pile"),
    "Lift a pile, and run",
    "Five of the six acorn tiles lie under leaves. Move a pile onto the open tile, and your pig runs clockwise as many spaces as the uncovered tile shows. It jumps other pigs without counting them. The tiles stay where they are, so remember them.",
  ),
  rule(drawing("clover"), "Clover", "Stop on a clover and you go again."),
  rule(
    art("leaf", "art", { color: "#ee8420" }),
    "Orange leaf",
    "Stop here, and either take a truffle that you lack from the oak beside you, or go again.",
  ),
  rule(
    truffleTile(null),
    "Variants",
    "Expert: truffles lie face down, you may take any number, and when the oaks are bare the most dots win. Clever: after taking a truffle you may swap two piles, with the tiles below them.",
  ),
];
