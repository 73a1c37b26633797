// The park with the woods along its edges, and beside it the season, the squirrels and the hand.

import { emblem } from "../../table/cast.js";
import { art } from "../../ui/art.js";
import { h, pictured, times } from "../../ui/dom.js";
import { pips } from "../../ui/pips.js";
import { capitalised, counted, listed } from "../../ui/words.js";
import { cellName, foodCard, foodLabel, foodPicture } from "./pieces.js";

/** @typedef {{card?: string, digger: Seat}} Note */

/** What is done in a cell: the verb, its picture, and its label. @type {Record<string, string[]>} */
export const DEEDS = {
  place_squirrel: ["start", "paw", "Start at"],
  step: ["go", "paw", "Go to"],
  dig: ["dig", "spade", "Dig at"],
};

/** What the viewer last buried in each cell, and who dug there last. @param {Squirrels.Event[]} events */
function burials(events) {
  /** @type {Map<string, Note>} */
  const notes = new Map();
  let hole = "";
  for (const { type, data } of events) {
    if (type === "food_dug") hole = cellName(data.cell);
    if (type === "move_made" && data.move.type === "bury") {
      notes.set(hole, { card: data.move.card ?? notes.get(hole)?.card, digger: data.seat });
    }
  }
  return notes;
}

/** @param {Squirrels.Now} scene @param {Note} note */
function memo({ state, view, cast }, { card, digger }) {
  const food = state.food.find(({ name }) => name === card);
  const isDisturbed = digger !== view.you;
  const facts = [
    food && `${food.name} was buried here`,
    isDisturbed && `${cast.name(digger)} dug here last`,
  ];
  const label = facts.filter(Boolean).join("; ");
  return h(
    "span.memo",
    { ...pictured(label), title: label },
    food && foodPicture(food),
    isDisturbed && emblem(digger),
  );
}

/** @param {Squirrels.Now} scene */
function cells(scene) {
  const { state, picker, cast, view } = scene;
  const notes = burials(scene.remembered);
  return state.park.map((cell) => {
    const name = cellName(cell);
    const isOpen = !cell.has_card || (state.hole !== null && cellName(state.hole) === name);
    const note = !isOpen && notes.get(name);
    const here = state.squirrels.filter(
      (squirrel) => squirrel.cell && cellName(squirrel.cell) === name,
    );
    /** @param {string} verb @param {string} picture @param {string} label */
    const offer = (verb, picture, label) =>
      picker.isWanted(`${verb}:${name}`) &&
      picker.piece(
        `${verb}:${name}`,
        `deed.${verb}`,
        { label },
        art(picture, "icon"),
        capitalised(verb),
      );
    const open = picker.routes
      .filter(({ path }) => path[0] === `ground:${name}`)
      .map(({ move }) => DEEDS[move.type]);
    const ground = picker.piece(
      `ground:${name}`,
      "turf",
      { label: open.length ? `${open.map(([, , label]) => label).join(" or ")} ${name}` : name },
      open.map(([verb, picture]) => art(picture, `icon.${verb}`)),
    );
    return h(
      "div.cell",
      {
        role: "group",
        "aria-label": `${name}${isOpen ? ", empty" : ""}${cell.fox_edge ? ", on the fox’s edge" : ""}`,
        "data-at": `cell:${name}`,
        class: { open: isOpen, barred: cell.fox_edge },
      },
      art(isOpen ? "hollow" : "tuft", "art.ground"),
      h("span.coordinate", { "aria-hidden": "true" }, name),
      h(
        "div.crowd",
        { class: { several: here.length > 1 } },
        here.map(({ seat }) =>
          h(
            `div.squirrel.seat-${seat}`,
            {
              ...pictured(`${cast.whose(seat)} squirrel`, `squirrel:${seat}`),
              key: seat,
              class: { running: view.to_move === seat },
            },
            art("squirrel"),
            emblem(seat),
          ),
        ),
      ),
      ground,
      h(
        "div.deeds",
        { class: { occupied: here.length > 0 } },
        Object.values(DEEDS).map(([verb, picture, label]) =>
          offer(verb, picture, `${label} ${name}`),
        ),
      ),
      note && memo(scene, note),
    );
  });
}

/** @param {Squirrels.Now} scene */
const woods = ({ state, picker, isSmall }) =>
  state.woods.map(({ side, cards }) => {
    const id = `forage:${side}`;
    const hasFox = state.fox.side === side;
    const pile =
      state.season === "fall"
        ? picker.piece(
            id,
            "woodpile",
            {
              label: `Forage in the ${side} woods, ${counted(cards, "card")}`,
              class: { spent: cards === 0, aside: isSmall },
            },
            h("b", {}, cards),
            h("span.label", {}, picker.isTarget(id) ? "Forage" : "cards"),
          )
        : art("pine");
    const fox = h("div.fox", pictured(`The fox is in the ${side} woods`, "fox"), art("fox"));
    return h(
      `div.woods.${side}`,
      { "data-at": `woods:${side}` },
      art("pine"),
      hasFox ? fox : art("oak"),
      pile,
      art("oak"),
      art("pine"),
    );
  });

/** @param {Squirrels.Now} scene */
function calendar({ state, view }) {
  const isFall = state.season === "fall";
  const isTurn = view.to_move !== null && state.round > 0;
  return h(
    "div.calendar",
    {},
    isFall ? art("leaf") : art("flake", "icon"),
    h(
      "p",
      {},
      h("b", {}, capitalised(state.season)),
      state.round > 0 && ` round ${state.round} of ${state.rounds}`,
    ),
    isTurn && [
      pips("Steps", state.moves_left, 2),
      isFall ? pips("Actions", state.actions_left, 2) : pips("Dig", state.actions_left, 1),
    ],
  );
}

/** @param {Squirrels.Now} scene */
const larders = ({ state, cast }) =>
  state.squirrels.map(({ seat, eaten, nutrition, survived }) => {
    const label = `Has eaten ${listed(eaten.map(foodLabel)) || "nothing"}: ${nutrition} of ${state.goal}`;
    return cast.panel(
      seat,
      survived && h("span.tag", {}, "survived"),
      state.season === "winter" &&
        h(
          "div.larder",
          pictured(label),
          h("span.eaten", {}, eaten.map(foodPicture)),
          h(
            "span.meter",
            {},
            times(state.goal, (index) => h("i", { class: { full: index < nutrition } })),
          ),
          h("b", {}, `${nutrition}/${state.goal}`),
        ),
    );
  });

/** @param {Squirrels.Now} scene */
function hand({ state, view, picker, cast }) {
  const cards = view.you !== null && state.squirrels[view.you].hand.cards;
  if (view.you === null || !cards || state.season === "winter") return null;
  return h(
    "div.paws",
    {},
    h("h2", {}, `${capitalised(cast.whose(view.you))} hand`),
    cards.map((food, index) =>
      picker.piece(`hand:${index}`, "held", { label: foodLabel(food) }, foodCard(food)),
    ),
  );
}

/** @param {Squirrels.Now} scene */
const deck = ({ state }) =>
  h(
    "p.deck",
    {},
    "In this game",
    state.food.map((food) =>
      h(
        "span",
        { ...pictured(`${food.count} of ${foodLabel(food)}`), title: foodLabel(food) },
        foodPicture(food),
        `×${food.count}`,
      ),
    ),
  );

/** @param {Squirrels.Now} scene */
export const board = (scene) =>
  h(
    `div.spread.${scene.state.season}`,
    { vars: { rows: scene.state.rows, columns: scene.state.columns } },
    calendar(scene),
    h("div.land", {}, h("div.grounds", {}, h("div.park", {}, cells(scene)), woods(scene))),
    hand(scene),
    h("div.players", {}, larders(scene)),
    deck(scene),
  );
