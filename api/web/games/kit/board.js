// Any kit game: the others along the top, the shared piles on the felt, and the viewer below.

import { emblem } from "../../table/cast.js";
import { h, pictured } from "../../ui/dom.js";
import { choices } from "./choices.js";
import { pieceOf, placeOf, spelled, titled } from "./pieces.js";

/** A longer pile shows its top card alone. */
const MOST_SPREAD = 7;
const MOST_IN_A_ROW = 4;
const NEWS = ["faces_shown", "announced", "scores_changed"];

/** @param {Kit.Pile} pile @param {Kit.Now} scene @param {Kit.Picture} picture */
function pileOf(pile, { picker, cast }, picture) {
  const { kind, name, owner, faces } = pile;
  const hidden = faces.filter((face) => face === null).length;
  const ids = faces.map((face, at) => (face === null ? "" : pieceOf(pile, face, at)));
  const isLong = faces.length > MOST_SPREAD && (kind === "pile" || hidden === faces.length);
  const isStack = isLong || (kind === "pile" && hidden === faces.length);
  const shown = faces.flatMap((face, at) => {
    const isWanted = picker.isWanted(ids[at]);
    if (isStack && at < faces.length - 1 && !isWanted) return [];
    return face !== null && (isWanted || (kind === "hand" && owner === cast.you))
      ? picker.piece(ids[at], "held", { label: `${face}`, key: ids[at] }, picture(face, pile))
      : h("span.held", { "aria-hidden": "true" }, picture(face, pile));
  });
  const seen = [...faces.filter((face) => face !== null), ...(hidden ? [`${hidden} hidden`] : [])];
  const label = `${owner === null ? "The" : cast.whose(owner)} ${name}: ${seen.join(", ") || "empty"}`;
  return h(
    `div.heap.of-${kind}`,
    { key: name, role: "group", "aria-label": label },
    h(
      "div.spread",
      {
        class: { several: shown.length > 1 },
        "data-at": placeOf(pile),
        vars: { under: Math.max(shown.length - 1, 1) },
      },
      shown.length ? shown : kind === "pile" && h("span.held", {}, h("span.playing-card.gap")),
    ),
    h(
      "small",
      { "aria-hidden": "true" },
      titled(name),
      isStack && faces.length > 1 && ` ${faces.length}`,
    ),
  );
}

/** @param {[string, unknown][]} entries */
function counters(entries) {
  const items = entries
    .filter(([, value]) => value !== null && value !== false)
    .map(([name, value]) =>
      h("li", {}, `${titled(name)} `, value !== true && h("b", {}, spelled(value))),
    );
  return items.length > 0 && h("ul.tallies", {}, items);
}

/** @param {Seat} seat @param {Kit.Now} scene @param {Kit.Picture} picture */
function panel(seat, scene, picture) {
  const { state, cast } = scene;
  const score = state.scores[seat];
  const piles = state.piles.filter(({ owner }) => owner === seat);
  return cast.panel(
    seat,
    h("b.points", pictured(`Score ${score}`), score),
    h(
      "div.belongings",
      { class: { single: piles.length === 1 } },
      counters(Object.entries(state.seat_counters).map(([name, all]) => [name, all[seat]])),
      piles.map((pile) => pileOf(pile, scene, picture)),
    ),
  );
}

/** What was shown and cleared away within one move, which the piles no longer tell. @param {Kit.Now} scene @param {Kit.Picture} picture */
function news({ recent, latest }, picture) {
  const events = recent.length > latest.length ? recent : latest;
  const last = events.findLastIndex(({ type }) => NEWS.includes(type));
  const start = events.slice(0, last + 1).findLastIndex(({ type }) => type === "move_made");
  const step = events.slice(start + 1, last + 1);
  const cleared = events
    .slice(start + 1, last + 2)
    .find(
      ({ type, data }) =>
        type === "cards_moved" && data.source.owner === null && data.target.owner === null,
    );
  const sights = [...step, ...(cleared && !step.includes(cleared) ? [cleared] : [])].flatMap(
    (event) => {
      if (event.type === "faces_shown") return { ...event.data, from: event.data.pile };
      return event === cleared && event.type === "cards_moved"
        ? { ...event.data, from: event.data.source }
        : [];
    },
  );
  const said = step.filter(({ type }) => type !== "faces_shown" && NEWS.includes(type));
  return (
    last >= 0 &&
    h(
      "div.news",
      { "aria-hidden": "true" },
      sights.map(
        ({ from, faces = [] }) =>
          faces.length > 0 &&
          faces.length <= MOST_SPREAD &&
          h(
            "span.sight",
            {},
            from.owner !== null && emblem(from.owner),
            faces.map((face) => picture(face, from)),
          ),
      ),
      h("p", {}, said.map(({ text }) => text).join(" ")),
    )
  );
}

/** @param {Kit.Now} scene @param {Kit.Picture} picture */
export function board(scene, picture) {
  const { state, view } = scene;
  const seats = state.scores.length;
  const round = state.scores.map((_, step) => ((view.you ?? -1) + 1 + step) % seats);
  const shared = state.piles.filter(({ owner }) => owner === null);
  const others = round.filter((seat) => seat !== view.you);
  return h(
    "div.card-table",
    {},
    h(
      "div.players",
      { class: { crowd: others.length > 2 } },
      others.map((seat) => panel(seat, scene, picture)),
    ),
    h(
      "div.felt",
      {},
      h(
        "div.heaps",
        { class: { many: shared.length > MOST_IN_A_ROW } },
        shared.map((pile) => pileOf(pile, scene, picture)),
      ),
      counters(Object.entries(state.counters)),
      news(scene, picture),
    ),
    h(
      "div.near-edge",
      {},
      h("div.move-rows", {}, choices(scene)),
      view.you !== null && h("div.own-seat", {}, panel(view.you, scene, picture)),
    ),
  );
}
