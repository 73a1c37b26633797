// The table's story in plain sentences.

import { h } from "../ui/dom.js";
import { listed } from "../ui/words.js";
import { emblem } from "./cast.js";

const EVENTS_SHOWN = 300;

/** @param {Result | null} result @param {Cast} cast */
export function verdict(result, cast) {
  if (!result) return "The table was abandoned.";
  const { winners } = result;
  if (winners.length === 0) return "Nobody wins.";
  if (winners.length === 1) return cast.does(winners[0], "win");
  const youFirst = winners.toSorted((a, b) => Number(b === cast.you) - Number(a === cast.you));
  return `${listed(youFirst.map((seat) => cast.name(seat)))} win.`;
}

/** @param {TableEvent} event @param {AnyGame} game @param {Cast} cast @param {boolean} recall */
export function sentence(event, game, cast, recall) {
  switch (event.type) {
    case "play_began":
      return cast.does(event.data.first_seat, "go first");
    case "hint_asked":
      return cast.does(event.data.seat, "ask for a hint");
    case "turn_timed_out":
      return `${cast.does(event.data.seat, "run out of time")} A bot finishes the turn.`;
    case "seat_handed_over": {
      const why = event.data.reason === "left" ? "step away" : "keep running out of time";
      return `${cast.does(event.data.seat, why)} A bot takes over.`;
    }
    case "seat_taken_back":
      return cast.does(event.data.seat, "are back");
    case "abandon_asked":
      return cast.does(event.data.seat, "ask to abandon the game");
    case "table_ended":
      return verdict(event.data.result, cast);
    default:
      return game.tell(event, cast, recall);
  }
}

/** @param {TableEvent[]} events @param {AnyGame} game @param {Cast} cast @param {boolean} recall */
export const retold = (events, game, cast, recall) =>
  events.flatMap((event) => sentence(event, game, cast, recall) ?? []).join(" ");

/** @param {TableEvent[]} events @param {AnyGame} game @param {Cast} cast @param {boolean} recall */
export function logPanel(events, game, cast, recall) {
  /** @type {{key: number, seat: Seat | null, text: string, repeats: number}[]} */
  const told = [];
  for (const event of events.slice(-EVENTS_SHOWN)) {
    const text = sentence(event, game, cast, recall);
    const seat = "seat" in event.data ? event.data.seat : null;
    const last = told.at(-1);
    if (last?.text === text) last.repeats += 1;
    else if (text) told.push({ key: event.version, seat, text, repeats: 1 });
  }
  const lines = told.map(({ key, seat, text, repeats }) =>
    h(
      "li",
      { key },
      emblem(seat),
      h("span", {}, text, repeats > 1 && h("small", {}, ` ×${repeats}`)),
    ),
  );
  return h(
    "section.panel.log",
    {},
    h("h2", {}, "What happened"),
    h("div.scroll", { tabindex: 0, role: "group", "aria-label": "Log" }, h("ol", {}, lines)),
  );
}
