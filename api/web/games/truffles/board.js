// The forest: a ring of spaces round six acorn slots, with an oak in each corner.

import { emblem } from "../../table/cast.js";
import { art } from "../../ui/art.js";
import { h, pictured, times } from "../../ui/dom.js";
import { counted, listed } from "../../ui/words.js";
import { facesOf, OAKS, SLOTS, spelled, truffleTile } from "./pieces.js";

const PATH_RADIUS = 44;
const SLOT_RADIUS = 24.5;
const CENTRE = 5;
const FULL_SET = 4;

/** Percent of the ring, for a share of a full turn from the top. @param {number} turn @param {number} radius */
const around = (turn, radius) => ({
  x: 50 + radius * Math.sin(2 * Math.PI * turn),
  y: 50 - radius * Math.cos(2 * Math.PI * turn),
});

/** The first leaf faces the top left oak. @param {Truffles.State} state @param {number} space */
const turnOf = ({ board }, space) => (space - board.leaves[0]) / board.spaces - 1 / 8;

/** @param {Truffles.State} state @param {number} space */
const onPath = (state, space) => around(turnOf(state, space), PATH_RADIUS);

/** What each slot was last seen to hold. @param {Truffles.Event[]} events */
function acornsSeen(events) {
  /** @type {(number | undefined)[]} */
  const seen = [];
  for (const { type, data } of events) {
    if (type === "acorn_revealed") seen[data.pile] = data.acorns;
    if (type === "move_made" && data.move.type === "swap_piles") {
      const { first, second } = data.move;
      [seen[first], seen[second]] = [seen[second], seen[first]];
    }
  }
  return seen;
}

/** @param {Truffles.Now} scene */
function slots({ state, picker, remembered, recent }) {
  const swapped = recent.flatMap(({ type, data }) =>
    type === "move_made" && data.move.type === "swap_piles"
      ? [data.move.first, data.move.second]
      : [],
  );
  const seen = acornsSeen(remembered);
  return SLOTS.map((name, slot) => {
    const vars = slot === CENTRE ? around(0, 0) : around(slot / CENTRE, SLOT_RADIUS);
    const acorns = state.open_acorns ?? 0;
    const known = seen[slot];
    const content =
      slot === state.open_slot
        ? h(
            "div.acorn-tile",
            pictured(`The ${name} tile lies open: ${counted(acorns, "acorn")}`),
            h(
              "span.acorns",
              { class: { few: acorns < 5, many: acorns > 6 } },
              times(acorns, () => art("acorn")),
            ),
            h("b", {}, acorns),
          )
        : picker.piece(
            `pile:${slot}`,
            "pile",
            { label: `The ${name} leaf pile${known ? `, hiding ${counted(known, "acorn")}` : ""}` },
            art("pile"),
            known && h("span.memo", {}, known),
          );
    const swap = { ...pictured("Just swapped"), title: "Just swapped" };
    const badge = swapped.includes(slot) && h("span.swapped", swap, art("swap", "icon"));
    return h("div.slot", { vars, "data-at": `slot:${slot}` }, content, badge);
  });
}

/** @param {Truffles.Now} scene */
function path({ state, picker }) {
  const { spaces, leaves, clovers } = state.board;
  return times(spaces, (space) => {
    const oak = leaves.indexOf(space);
    const leaf =
      oak >= 0 &&
      picker.piece(
        `leaf:${oak}`,
        "orange-leaf",
        { label: `The orange leaf by the ${OAKS[oak]} oak` },
        art("leaf"),
      );
    const isClover = clovers.includes(space);
    const props = {
      vars: onPath(state, space),
      "data-at": `space:${space}`,
      class: { green: isClover },
    };
    const heading = { turn: turnOf(state, space) };
    return h(
      "div.space",
      props,
      leaf || (isClover ? art("clover") : art("forward", "icon.way", heading)),
    );
  });
}

/** The next six free spaces in words, for those who cannot count them by eye. @param {Truffles.State} state @param {number} from */
function wayAhead({ board, pigs }, from) {
  const free = times(board.spaces - 1, (step) => (from + step + 1) % board.spaces).filter(
    (space) => !pigs.some((pig) => pig.space === space),
  );
  const marks = free.slice(0, 6).flatMap((space, index) => {
    const oak = OAKS[board.leaves.indexOf(space)];
    if (oak) return `the ${oak} oak’s leaf is ${index + 1} ahead`;
    return board.clovers.includes(space) ? `a clover is ${index + 1} ahead` : [];
  });
  return listed(marks) || "only bare spaces lie ahead";
}

/** @param {Truffles.Now} scene */
const pigs = ({ state, cast, view }) =>
  state.pigs.map(({ seat, space }) => {
    if (space === null) return null;
    const vars = onPath(state, space);
    return h(
      `div.pig.seat-${seat}`,
      {
        ...pictured(`${cast.whose(seat)} pig: ${wayAhead(state, space)}`, `pig:${seat}`),
        vars,
        class: { leftward: vars.y > 50, running: view.to_move === seat },
      },
      art("pig"),
      emblem(seat),
    );
  });

/** @param {Truffles.Now} scene */
const oaks = ({ state, picker, isSmall }) =>
  state.oaks.map((tiles, oak) =>
    h(
      `div.oak.oak-${oak}`,
      { role: "group", "aria-label": `The ${OAKS[oak]} oak`, "data-at": `oak:${oak}` },
      art("oak"),
      h(
        "div.roots",
        {},
        facesOf(tiles).map((dots, place) =>
          picker.piece(
            `tile:${oak}:${place}`,
            "tile",
            {
              label: dots ? `Truffle with ${counted(dots, "dot")}` : "Face-down truffle",
              class: { aside: isSmall },
            },
            truffleTile(dots),
          ),
        ),
      ),
    ),
  );

/** @param {Truffles.Now} scene */
const baskets = ({ state, cast, view }) =>
  state.pigs.map(({ seat, truffles }) => {
    const tiles = view.options.expert
      ? facesOf(truffles).map(truffleTile)
      : times(FULL_SET, (index) =>
          h(
            "span",
            { class: { lacking: !truffles.dots?.includes(index + 1) } },
            truffleTile(index + 1),
          ),
        );
    return cast.panel(
      seat,
      null,
      h(
        "div.basket",
        {},
        h("div.finds", pictured(spelled(truffles), `basket:${seat}`), tiles),
        seat === view.first_seat &&
          h("span.first", { ...pictured("Went first"), title: "Went first" }, art("salamander")),
      ),
    );
  });

/** @param {Truffles.Now} scene */
export const board = (scene) =>
  h(
    "div.glade",
    {},
    h("div.players", {}, baskets(scene)),
    h(
      "div.forest",
      {},
      h(
        "div.ring",
        { vars: { spaces: scene.state.board.spaces } },
        h("div.clearing"),
        slots(scene),
        path(scene),
        pigs(scene),
      ),
      oaks(scene),
      scene.state.last_round && !scene.view.ending && h("p.ribbon", {}, "Last round"),
    ),
  );
