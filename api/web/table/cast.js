// Who is at the table, in words and in emblems.

import { art } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { thirdPerson } from "../ui/words.js";

const EMBLEMS = "heart star flower drop moon diamond bolt ring peak cross".split(" ");
const BOT_NAMES = "Alder Birch Cedar Elm Fir Holly Larch Maple Rowan Willow".split(" ");

/** Keeps a name in a right-to-left script from reordering the sentence around it. @param {string} name */
export const isolated = (name) =>
  `\u2068${name.replace(/[\u202a-\u202e\u2066-\u2069]/g, "")}\u2069`;

/** @param {Seat | null} seat null leaves a gap of the same size */
export const emblem = (seat) =>
  seat === null
    ? h("span.emblem.blank")
    : h(`span.emblem.seat-${seat}`, {}, art(EMBLEMS[seat], "shape"));

/** Whether a seat is a person's, even if a bot is minding it. @param {SeatView} seat */
export const isPerson = ({ controller, away }) => controller === "human" || away;

export class Cast {
  /** @param {Listing & Partial<View>} view @param {Seat | null} you the seat that is called "you" */
  constructor(view, you = view.you ?? null) {
    this.view = view;
    this.you = you;
  }

  /** @param {Seat} seat */
  properName(seat) {
    const { name } = this.view.seats[seat];
    if (name === null || !isPerson(this.view.seats[seat])) return BOT_NAMES[seat];
    const isShared = this.view.seats.some((other) => other.name === name && other.seat !== seat);
    return isolated(name) + (isShared ? ` (${EMBLEMS[seat]})` : "");
  }

  /** @param {Seat} seat */
  name(seat) {
    return seat === this.you ? "You" : this.properName(seat);
  }

  /** @param {Seat} seat */
  whom(seat) {
    return seat === this.you ? "you" : this.properName(seat);
  }

  /** @param {Seat} seat */
  whose(seat) {
    return seat === this.you ? "your" : `${this.properName(seat)}’s`;
  }

  /** "You lift a pile." or "Birch lifts a pile." @param {Seat} seat @param {string} phrase */
  does(seat, phrase) {
    return `${this.name(seat)} ${seat === this.you ? phrase : thirdPerson(phrase)}.`;
  }

  /** @param {Seat} seat */
  role(seat) {
    const { controller, level, away, timed_out } = this.view.seats[seat];
    if (away) return "away, bot plays";
    if (timed_out) return "out of time";
    return controller === "bot" ? `${level} bot` : "";
  }

  /** A seat's panel on a board. @param {Seat} seat @param {Child} aside @param {Child[]} content */
  panel(seat, aside, ...content) {
    const isToMove = this.view.to_move === seat;
    return h(
      `div.player.seat-${seat}`,
      { key: seat, class: { "to-move": isToMove }, "data-at": `seat:${seat}` },
      h(
        "div.nameplate",
        {},
        emblem(seat),
        h("span.who", {}, h("b", {}, this.name(seat)), h("small", {}, this.role(seat))),
        isToMove && h("span.turn-flag", {}, "to move"),
        aside,
      ),
      content,
    );
  }
}
