// The table's story, in the referee's sentences.

import { h } from "../ui/dom.js";
import { emblem } from "./cast.js";
import { scroll } from "./scroll.js";

const UNTOLD = ["table_created", "cut_pledged", "cut_revealed", "pile_shuffled", "chat_sent"];

/** Without `recall`, those that tell of what is covered again are left out. @param {TableEvent[]} events @param {AnyGame} game @param {boolean} recall */
const told = (events, game, recall) =>
  events.filter(
    (event) =>
      event.text && !UNTOLD.includes(event.type) && (recall || !game.memory?.covers(event)),
  );

/** @param {TableEvent[]} events @param {AnyGame} game @param {boolean} recall */
export const retold = (events, game, recall) =>
  told(events, game, recall)
    .map(({ text }) => text)
    .join(" ");

/** @param {AnyGame} game @param {() => void} redraw */
export function logPanel(game, redraw) {
  const lines = scroll(redraw);
  /** @param {TableEvent[]} events @param {boolean} recall */
  return (events, recall) => {
    /** @type {{key: number, seat: Seat | null, text: string, repeats: number}[]} */
    const story = [];
    for (const { version: key, data, text } of told(events, game, recall)) {
      const last = story.at(-1);
      if (last?.text === text) last.repeats += 1;
      else story.push({ key, seat: "seat" in data ? data.seat : null, text, repeats: 1 });
    }
    return h(
      "section.panel.log",
      { key: "log" },
      h("h2", {}, "What happened"),
      lines({ role: "group", "aria-label": "Log" }, story, ({ key, seat, text, repeats }) =>
        h(
          "li",
          { key },
          emblem(seat),
          h("span", {}, text, repeats > 1 && h("small", {}, ` ×${repeats}`)),
        ),
      ),
    );
  };
}
