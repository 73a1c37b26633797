// Who is at the table, in the referee's names and in emblems.

import { art, icon } from "../ui/art.js";
import { h } from "../ui/dom.js";

const EMBLEMS = "heart star flower drop moon diamond bolt ring peak cross".split(" ");

/** @type {Record<string, string>} */
const RESIGNATIONS = {
  asked: "resigned",
  left: "left",
  timeout: "lost on time",
  idle: "lost on time",
};

/** Keeps a name in a right-to-left script from reordering the sentence around it. @param {string} name */
export const isolated = (name) =>
  `\u2068${name.replace(/[\u202a-\u202e\u2066-\u2069]/g, "")}\u2069`;

/** @param {Seat | null} seat null leaves a gap of the same size */
export const emblem = (seat) =>
  seat === null
    ? h("span.emblem.blank")
    : h(`span.emblem.seat-${seat}`, {}, art(EMBLEMS[seat], "shape"));

/** Whether a seat is a person's, even if a bot is minding it. @param {SeatView} seat */
export const isPerson = ({ controller, away, resigned }) =>
  controller === "human" || away || resigned;

/** The names of those for whom seats are held. @param {Listing} table */
export const awaitedAt = ({ seats }) =>
  seats.flatMap(({ held, held_for: name }) => (held ? isolated(name ?? "") : []));

/** A handle that leads to its profile. @param {string} handle */
export const playerLink = (handle) => h("a", { href: `#/player/${handle}` }, handle);

export class Cast {
  /** @param {Listing & Partial<Pick<View, "you" | "to_move">>} view */
  constructor(view) {
    this.view = view;
    this.you = view.you ?? null;
  }

  /** @param {Seat} seat */
  properName(seat) {
    return isolated(this.view.text.names[seat]);
  }

  /** @param {Seat} seat */
  name(seat) {
    return seat === this.you ? "You" : this.properName(seat);
  }

  /** For a list, in which the viewer comes first. @param {SeatView[]} seats */
  names(seats) {
    const isOwn = (/** @type {SeatView} */ { seat }) => Number(seat === this.you);
    return seats.toSorted((a, b) => isOwn(b) - isOwn(a)).map(({ seat }) => this.name(seat));
  }

  /** @param {Seat} seat */
  whose(seat) {
    return seat === this.you ? "your" : `${this.properName(seat)}’s`;
  }

  /** @param {Seat} seat */
  role(seat) {
    const { controller, level, away, timed_out, resigned, resignation, player } =
      this.view.seats[seat];
    if (resigned) return RESIGNATIONS[resignation ?? "asked"] ?? "resigned";
    if (away) return "away, bot plays";
    if (timed_out) return "out of time";
    if (player?.kind === "program") return "program";
    return controller === "bot" && seat !== this.you ? `${level} bot` : "";
  }

  /** A seat's panel on a board. @param {Seat} seat @param {Child} aside @param {Child[]} content */
  panel(seat, aside, ...content) {
    const isToMove = this.view.to_move === seat;
    const { controller, player } = this.view.seats[seat];
    // A bot's own seat says so in its name.
    const isMachine =
      (controller === "bot" && isPerson(this.view.seats[seat])) || player?.kind === "program";
    return h(
      `div.player.seat-${seat}`,
      { key: seat, class: { "to-move": isToMove }, "data-at": `seat:${seat}` },
      h(
        "div.nameplate",
        {},
        emblem(seat),
        h("span.who", {}, h("b", {}, this.name(seat)), h("small", {}, this.role(seat))),
        isMachine && icon("cog"),
        isToMove && h("span.turn-flag", {}, "to move"),
        aside,
      ),
      content,
    );
  }
}
