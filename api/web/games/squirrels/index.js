import { button } from "../../table/picker.js";
import { a, listed } from "../../ui/words.js";
import { board } from "./board.js";
import { deed, tell } from "./log.js";
import { cellName, cover, foodCard } from "./pieces.js";
import { rules } from "./rules.js";

/** @type {Record<string, string>} */
const OFFERS = { step: "go to a cell", dig: "dig", forage: "forage", end_turn: "end your turn" };
const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** The pieces in the viewer's hand that are this card. @param {Squirrels.Now} scene @param {string} [name] */
function held({ state, view }, name) {
  const cards = state.squirrels[view.you ?? 0].hand.cards ?? [];
  return cards.flatMap((card, index) => (card.name === name ? [`hand:${index}`] : []));
}

/** What the last move put into the viewer's hand. @param {Squirrels.Now} scene */
function justFound({ latest }) {
  const cards = latest.flatMap(({ type, data }) => {
    if (type === "food_dug") return data.card ?? [];
    return type === "food_foraged" ? (data.cards ?? []) : [];
  });
  return `You found ${listed(cards.map(({ name }) => a(name)))}.`;
}

/** @type {Game<Squirrels.State, Squirrels.Move, Squirrels.Event>} */
export const squirrels = {
  id: "squirrels",
  blurb: "Bury food in the fall, dodge the fox, and hope it is still there when the snow comes.",
  usualSeats: 3,
  variants: { shorter_fall: "Shorter Fall" },
  testsMemory: true,
  cover,
  rules,
  board,
  deed,
  tell,

  goal: () => "Bury food now, and eat 6 nutrition in winter.",

  score: (points) => `ate ${points}`,

  paths(move, scene) {
    switch (move.type) {
      case "place_squirrel":
        return [[`start:${cellName(move)}`]];
      case "step":
        return [[`go:${cellName(move)}`]];
      case "dig":
        return [[`dig:${cellName(move)}`]];
      case "forage":
        return [[`forage:${move.woods}`]];
      case "bury":
        return held(scene, move.card).map((card) => [card]);
      case "discard_food": {
        const [ones, others] = (move.cards ?? []).map((name) => held(scene, name));
        const pairs = ones.flatMap((one) =>
          others.filter((other) => other !== one).map((other) => [one, other]),
        );
        return [...pairs, ...pairs.map((pair) => pair.toReversed())];
      }
      case "end_turn":
        return [[button("End turn")]];
    }
  },

  ask(scene) {
    const { state, view, picker } = scene;
    if (state.phase === "place") return "Pick a cell for your squirrel to start on.";
    if (state.phase === "bury")
      return `${justFound(scene)} Pick a card from your hand to bury there.`;
    if (state.phase === "discard") {
      return picker.picked.length
        ? "Pick one more card to discard."
        : `${justFound(scene)} Pick two cards to discard.`;
    }
    const offers = Object.keys(OFFERS).filter((kind) =>
      view.legal_moves.some(({ type }) => type === kind),
    );
    if (offers.join() === "end_turn") return "There is nothing left to do but end your turn.";
    return `You can ${EITHER.format(offers.map((kind) => OFFERS[kind]))}.`;
  },

  animate({ type, data }, stage, before) {
    if (type === "move_made") {
      const { seat, move } = data;
      const from = before.squirrels[seat].cell;
      if (move.type === "place_squirrel") stage.glide(`squirrel:${seat}`, `seat:${seat}`);
      if (move.type === "step" && from) stage.glide(`squirrel:${seat}`, `cell:${cellName(from)}`);
      if (move.type === "bury" && before.hole)
        stage.fly(foodCard(), `squirrel:${seat}`, `cell:${cellName(before.hole)}`);
    } else if (type === "food_dug") {
      stage.shake(`cell:${cellName(data.cell)}`);
      stage
        .meanwhile()
        .fly(foodCard(data.card), `cell:${cellName(data.cell)}`, `squirrel:${data.seat}`);
    } else if (type === "food_foraged") {
      stage.fly(foodCard(), `woods:${data.woods}`, `squirrel:${data.seat}`);
    } else if (type === "food_eaten") {
      stage.fly(foodCard(data.card), `cell:${cellName(data.cell)}`, `seat:${data.seat}`);
    } else if (type === "fox_moved") {
      stage.glide("fox", `woods:${data.start}`);
    } else if (type === "squirrel_pushed") {
      stage.glide(`squirrel:${data.seat}`, `cell:${cellName(data.start)}`);
    }
  },
};
