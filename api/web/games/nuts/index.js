import { button, lastResort } from "../../table/picker.js";
import { art } from "../../ui/art.js";
import { counted, titled } from "../../ui/words.js";
import { board } from "./board.js";
import { cardFace, CARDS, cover } from "./cards.js";

const PLAY = button("Play it");
const DISCARDING = [lastResort("Discard and end turn"), "discards"];

/** @param {Nuts.Now} scene */
const handOf = ({ state, view }) => state.players[view.you ?? 0].hand ?? [];

/** The pieces in the viewer's hand that are this card. @param {Nuts.Now} scene @param {Nuts.Card} [name] */
const held = (scene, name) =>
  handOf(scene).flatMap((card, index) => (card === name ? [`hand:${index}`] : []));

/** @param {Nuts.Move} move @param {Seat} seat @param {Stage} stage */
function animateMove(move, seat, stage) {
  const from = `seat:${seat}`;
  switch (move.type) {
    case "hide_nut":
      return stage.fly(art("acorn"), "middle", `spot:${seat}:${move.spot}`);
    case "lay_spot":
      return stage.fly(cardFace(move.card), "middle", `yard:${seat}`);
    case "defend":
      return stage.fly(cardFace(move.card), "middle", `spot:${seat}:${move.spot}`);
    case "attack":
      return stage.fly(cardFace(move.card), from, `yard:${move.target}`);
    case "trade":
      return stage.fly(cardFace("trade_cards"), from, `seat:${move.target}`);
    case "shield":
      return stage.fly(cardFace("hard_shell_shield"), from, "middle");
    case "play_nut_card":
    case "play_weather":
      return stage.fly(cardFace(move.card), from, "middle");
    case "discard":
      return stage.fly(cardFace(move.card), from, "discards");
  }
}

/** @type {Game<Nuts.State, Nuts.Move, Nuts.Event>} */
export const nuts = {
  id: "nuts",
  blurb:
    "Stash nuts in sacks, holes and bushes, guard them well, and send a raccoon after everyone else’s.",
  usualSeats: 3,
  variants: { goal: "Nuts needed to win" },
  usualOptions: (seats) => ({ goal: seats > 3 ? 10 : 15 }),
  repeats: "hide_nut",
  cover,
  board,

  pictures: () => ({
    "Hide enough nuts": art("golden_nut"),
    "Your turn": art("trade_cards"),
    "Nuts need a hiding spot": art("nutsack"),
    "Guard what is full": art("guardian_squirrel"),
    "Attacks and shields": art("hard_shell_shield"),
  }),

  score: (points) => counted(points, "nut"),

  paths(move, scene) {
    /** @param {Nuts.Card} card @param {string[]} rest */
    const playing = (card, ...rest) => held(scene, card).map((piece) => [piece, ...rest]);
    const { you } = scene.view;
    switch (move.type) {
      case "play_nut_card":
      case "play_weather":
        return playing(move.card, PLAY);
      case "hide_nut":
        return [[`spot:${you}:${move.spot}`]];
      case "lay_spot":
        return playing(move.card);
      case "drop_nuts":
        return [[button("Hide no more")]];
      case "defend":
        return playing(move.card, `spot:${you}:${move.spot}`);
      case "attack":
        return playing(move.card, `spot:${move.target}:${move.spot}`);
      case "trade":
        return held(scene, move.give)
          .flatMap((gift) => playing("trade_cards", `fan:${move.target}`, gift))
          .filter((path) => path[0] !== path[2]);
      case "shield":
        return [[button("Block it")], ...playing("hard_shell_shield")];
      case "allow":
        return [[button("Let it happen")]];
      case "discard":
        return DISCARDING.flatMap((step) => playing(move.card, step));
    }
  },

  ask(scene) {
    const { picker } = scene;
    if (!picker.picked.length) return null;
    const card = handOf(scene)[Number(picker.picked[0].split(":")[1])];
    const use = picker.next().find((step) => !DISCARDING.includes(step));
    const about = `${titled(card)}: ${CARDS[card].text}`;
    if (use?.startsWith("spot:")) return `${about} Pick the spot.`;
    if (use?.startsWith("fan:")) return `${about} Pick the rival’s hand.`;
    return use?.startsWith("hand:") ? "Pick the card to give away." : about;
  },

  animate({ type, data }, stage) {
    if (type === "move_made") animateMove(data.move, data.seat, stage);
    if (type === "cards_drawn") stage.fly(cardFace(), "draw", `seat:${data.seat}`);
    if (type === "cards_traded")
      stage.fly(cardFace(data.taken), `seat:${data.target}`, `seat:${data.seat}`);
    if (type === "nut_lost") stage.fly(art("acorn"), `yard:${data.seat}`, "middle");
    if (type === "defense_lost") stage.fly(cardFace(data.card), `yard:${data.seat}`, "discards");
    if (type === "spot_lost") stage.fly(cardFace(data.spot_card), `yard:${data.seat}`, "discards");
  },
};
