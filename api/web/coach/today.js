// The front page's panel: today's puzzles, what is due, and the streak.

import { sleep } from "../client/http.js";
import { account } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { counted, dotted } from "../ui/words.js";
import { fetchInsights } from "./client.js";

const ASK_EVERY = 5000;

export class Today {
  /** @type {Insights["puzzles"] | null} */
  #puzzles = null;

  /** Until no game waits for its review. @param {() => void} redraw @param {AbortSignal} signal */
  async keepFresh(redraw, signal) {
    while (account()) {
      const { puzzles, pending } = await fetchInsights(undefined, signal);
      this.#puzzles = puzzles;
      redraw();
      if (!pending) return;
      await sleep(ASK_EVERY, signal);
    }
  }

  /** Only built-in games have a stock. @param {KnownGame[]} games */
  panel(games) {
    const { due = 0, streak = 0, daily_solved: solved = [] } = this.#puzzles ?? {};
    const standing = account()
      ? dotted(
          due ? `${counted(due, "mistake")} of yours to practise` : "Nothing is due",
          streak > 0 && `${streak}-day streak`,
        )
      : "With a handle, your own mistakes come back as puzzles, and you keep a streak.";
    const daily = (/** @type {KnownGame} */ { id, name }) =>
      h(
        "a.button",
        {
          href: `#/puzzle/daily/${id}`,
          "aria-label": `Today’s puzzle: ${name}${solved.includes(id) ? ", solved" : ""}`,
        },
        icon(solved.includes(id) ? "tick" : "bulb"),
        name,
      );
    return h(
      "section.panel.today",
      { key: "today", "aria-label": "Puzzles" },
      h("h2", {}, "Today’s puzzles"),
      h("div.row", {}, games.filter((game) => !game.package).map(daily)),
      h(
        "div.row",
        {},
        h("p", {}, standing),
        account() && [
          h("a.button", { href: "#/puzzle/next", class: { primary: due > 0 } }, "Practise"),
          h("a.button.quiet", { href: "#/insights" }, icon("plot"), "Insights"),
        ],
      ),
    );
  }
}
