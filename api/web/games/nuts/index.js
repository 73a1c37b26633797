import { button } from "../../table/picker.js";
import { art } from "../../ui/art.js";
import { counted, titled } from "../../ui/words.js";
import { board } from "./board.js";
import { aCard, cardFace, cover } from "./cards.js";
import { deed, tell } from "./log.js";
import { rules } from "./rules.js";

const PLAY = button("Play it");
const DISCARDING = [button("Discard and end turn"), "discards"];

/** @param {Nuts.Now} scene */
const handOf = ({ state, view }) => state.players[view.you ?? 0].hand ?? [];

/** The pieces in the viewer's hand that are this card. @param {Nuts.Now} scene @param {Nuts.Card} [name] */
const held = (scene, name) =>
  handOf(scene).flatMap((card, index) => (card === name ? [`hand:${index}`] : []));

/** @param {Nuts.Now} scene */
function askAboutCard(scene) {
  const { picker } = scene;
  const title = titled(handOf(scene)[Number(picker.picked[0].split(":")[1])]);
  const [use] = picker.next().filter((step) => !DISCARDING.includes(step));
  if (!use) return `${title} cannot be played now, but you can discard it.`;
  if (use.startsWith("spot:")) return `${title}: pick a hiding spot to play it on.`;
  if (use.startsWith("fan:")) return "Pick the hand of the rival to trade with.";
  return use === PLAY ? `${title}: play it, or discard it?` : "Pick the card to give away.";
}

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
  testsMemory: false,
  cover,
  rules,
  board,
  deed,
  tell,

  goal: ({ options }) => `End a turn with ${counted(Number(options.goal), "nut")} hidden.`,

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
    const { state, view, cast, picker } = scene;
    const may = (/** @type {Nuts.Move["type"]} */ kind) =>
      view.legal_moves.some(({ type }) => type === kind);
    if (state.attack) {
      const threat = cast.does(state.attack.attacker, `play ${aCard(state.attack.card)} on you`);
      return `${threat} ${may("shield") ? "Block it with your shield?" : "You have no shield, though only you know that."}`;
    }
    if (state.loose_nuts) {
      const ways = [
        may("hide_nut") && "one of your spots",
        may("lay_spot") && "a new spot from your hand",
      ].filter(Boolean);
      const left = counted(state.loose_nuts.nuts, "nut");
      return ways.length
        ? `${left} to hide. Pick ${ways.join(", or ")}.`
        : `There is no room for ${left}.`;
    }
    if (picker.picked.length) return askAboutCard(scene);
    return view.legal_moves.every(({ type }) => type === "discard")
      ? "Nothing more can be played. Pick a card to discard."
      : "Pick a card to play, or one to discard to end your turn.";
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
