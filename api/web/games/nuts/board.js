// The table: rivals above, the piles and the turn in the middle, and the viewer's side below.

import { art } from "../../ui/art.js";
import { openDialog } from "../../ui/dialog.js";
import { h, pictured, times } from "../../ui/dom.js";
import { pips } from "../../ui/pips.js";
import { capitalised, counted, titled } from "../../ui/words.js";
import { cardFace, CARDS } from "./cards.js";

const PLAYS = 5;

/** @param {Nuts.Now} scene @param {Seat} seat @param {Nuts.Spot} spot */
function hidingSpot(
  { state, picker, cast },
  seat,
  { spot, card, capacity, nuts, guardian, second_defense },
) {
  const defenses = `${guardian ? ", Guardian" : ", unguarded"}${second_defense ? " and Second Defense" : ""}`;
  const isAttacked = state.attack?.target === seat && state.attack.spot === spot;
  return picker.piece(
    `spot:${seat}:${spot}`,
    "spot",
    {
      label: `${cast.whose(seat)} ${titled(card)}, ${nuts} of ${capacity} nuts${defenses}${isAttacked ? ", under attack" : ""}`,
      class: { attacked: isAttacked },
    },
    art(card),
    h(
      "span.hoard",
      { vars: { across: capacity > 4 ? 3 : 2 } },
      times(capacity, (index) => (index < nuts ? art("acorn") : h("i"))),
    ),
    h(
      "span.guards",
      {},
      guardian && art("guardian_squirrel"),
      second_defense && art("second_defense"),
    ),
  );
}

/** @param {Nuts.Now} scene @param {Nuts.Player} player */
function side(scene, { seat, nuts, spots, hand_size: cards }) {
  const { state, picker, cast, view } = scene;
  const tally = h(
    "span.tally",
    pictured(`${nuts} of ${state.goal} nuts`),
    art("acorn"),
    h("b", {}, nuts),
    `/${state.goal}`,
  );
  const fan =
    seat !== view.you &&
    picker.piece(
      `fan:${seat}`,
      "fan",
      { label: `${cast.whose(seat)} hand of ${counted(cards, "card")}` },
      h("b", {}, cards),
    );
  const row = spots.length
    ? spots.map((spot) => hidingSpot(scene, seat, spot))
    : h("small", {}, "No hiding spots");
  return cast.panel(
    seat,
    tally,
    h("div.yard", { "data-at": `yard:${seat}` }, fan, h("div.spots", {}, row)),
  );
}

/** @param {Nuts.Card[]} pile */
function showDiscards(pile) {
  const kinds = [...new Set(pile.toReversed())];
  const count = (/** @type {Nuts.Card} */ kind) => pile.filter((card) => card === kind).length;
  openDialog("The discard pile", () =>
    h(
      "ul.card-list",
      {},
      kinds.map((kind) => h("li", {}, cardFace(kind), h("b", {}, `×${count(kind)}`))),
    ),
  );
}

/** @param {Nuts.Now} scene */
function piles({ state, picker }) {
  const discards = state.discard_pile;
  const top = discards.at(-1);
  const label = `Discard pile${top ? `, ${titled(top)} on top` : ", empty"}`;
  return [
    h(
      "div.stock",
      {},
      h("div.pile", pictured("Draw pile", "draw"), state.draw_pile > 0 && cardFace()),
      h("small", {}, `Draw ${state.draw_pile}`),
    ),
    h(
      "div.stock",
      {},
      picker.piece("discards", "pile.aside", { label }, top && cardFace(top)),
      h(
        "button.link",
        { onclick: () => showDiscards(discards), disabled: !top },
        `Discards ${discards.length}`,
      ),
    ),
  ];
}

/** What is going on in this turn. @param {Nuts.Now} scene */
function turn({ state, cast, view, latest }) {
  const { attack, loose_nuts: loose } = state;
  if (view.to_move === null) return null;
  if (attack) {
    return h(
      "div.turn.clash",
      {},
      art(attack.card),
      h("p", {}, h("b", {}, latest[0]?.text), h("small", {}, CARDS[attack.card].text)),
    );
  }
  return h(
    "div.turn",
    {},
    h(
      "p",
      {},
      h("b", {}, `${capitalised(cast.whose(state.active))} turn`),
      pips("Plays left", state.plays_left, PLAYS),
    ),
    loose &&
      h(
        "div.loose",
        pictured(`${counted(loose.nuts, "nut")} to hide`),
        times(loose.nuts, () => art("acorn")),
      ),
  );
}

/** @param {Nuts.Now} scene @param {Seat} seat */
function hand({ state, picker, cast }, seat) {
  // While some cards can be played, those that can only be discarded stand back.
  const playable = picker.routes
    .filter(({ move }) => move.type !== "discard")
    .map(({ path }) => path[0]);
  const isChoosing = state.phase === "play" && playable.length > 0 && picker.picked.length < 2;
  const cards = (state.players[seat].hand ?? []).map((card, index) => {
    const id = `hand:${index}`;
    const isIdle = isChoosing && !playable.includes(id);
    const label = `${titled(card)}. ${CARDS[card].text}${isIdle ? " Can only be discarded now." : ""}`;
    return picker.piece(id, "held", { label, class: { idle: isIdle } }, cardFace(card));
  });
  return h("div.hand", { role: "group", "aria-label": `${cast.whose(seat)} hand` }, cards);
}

/** @param {Nuts.Now} scene */
export function board(scene) {
  const { players } = scene.state;
  const { you } = scene.view;
  // Rivals stand in the order in which they play after the viewer.
  const rivals = you === null ? players : [...players.slice(you + 1), ...players.slice(0, you)];
  return h(
    "div.felt",
    { class: { crowded: rivals.length > 3 } },
    h(
      "div.players.rivals",
      { tabindex: 0, role: "group", "aria-label": "Rivals" },
      rivals.map((player) => side(scene, player)),
    ),
    h("div.middle", { "data-at": "middle" }, piles(scene), turn(scene)),
    you !== null && [h("div.own", {}, side(scene, players[you])), hand(scene, you)],
  );
}
