// A player's accuracy over time, the themes that cost most, their luck and their puzzles.

import { sleep } from "../client/http.js";
import { account } from "../client/storage.js";
import { knownGames } from "../games/index.js";
import { h, render, section, valueOf } from "../ui/dom.js";
import { select } from "../ui/fields.js";
import { plot } from "../ui/plot.js";
import { entitle } from "../ui/title.js";
import { counted, percent } from "../ui/words.js";
import { fetchInsights } from "./client.js";
import { figures, signedPoints } from "./figures.js";

const ASK_EVERY = 3000;

/** One value a game, oldest first. @param {number[]} values @returns {[number, number][]} */
const spread = (values) =>
  values.length === 1
    ? [0, 1].map((x) => [x, values[0]])
    : values.map((value, n) => [n / (values.length - 1), value]);

/** @param {Insights} insights */
function accuracyPanel({ games, accuracy }) {
  const values = games.map((game) => game.accuracy);
  const floor = Math.min(0.8, Math.floor(Math.min(...values) * 5) / 5);
  return section(
    "panel",
    "Accuracy",
    h("p", {}, `${percent(accuracy ?? 0)} over ${counted(games.length, "game")}.`),
    plot({
      label: `Accuracy goes from ${percent(values[0])} to ${percent(values[values.length - 1])}.`,
      points: spread(values),
      rules: [floor, (floor + 1) / 2, 1].map((value) => [value, percent(value)]),
    }),
    h(
      "small",
      {},
      "Game by game, oldest first. 100% is the best move every time, by what you knew.",
    ),
  );
}

/** @param {Insights} insights */
function luckPanel({ games, luck }) {
  const values = games.map((game) => game.luck);
  const reach = Math.max(0.5, ...values.map((value) => Math.ceil(Math.abs(value) * 2) / 2));
  return section(
    "panel",
    "Luck",
    h("p", {}, `${signedPoints(luck ?? 0)} points a game, on average.`),
    plot({
      label: `Luck lies between ${signedPoints(Math.min(...values))} and ${signedPoints(Math.max(...values))} points.`,
      points: spread(values),
      rules: [-reach, 0, reach].map((value) => [value, signedPoints(value)]),
    }),
    h(
      "small",
      {},
      "Game by game: what you gained or lost between your own moves. A win is worth 100.",
    ),
  );
}

/** @param {Insights} insights */
function themesPanel({ themes }) {
  const rows = themes.map(({ name, moves, cost }) =>
    h(
      "li",
      { vars: { share: cost / (themes[0].cost || 1) } },
      h("span", {}, name),
      h("small", {}, counted(moves, "move")),
      h("b.cost", {}, signedPoints(-cost)),
    ),
  );
  return section(
    "panel",
    "What costs you most",
    rows.length ? h("ol.themes", {}, rows) : h("p.muted", {}, "No mistakes so far."),
  );
}

/** @param {Insights} insights @param {string} game */
const puzzlesPanel = ({ puzzles }, game) =>
  section(
    "panel",
    "Puzzles",
    figures([
      ["Due", puzzles.due],
      ["Resting", puzzles.resting],
      ["Learnt", puzzles.learnt],
      ["Streak", puzzles.streak],
    ]),
    h(
      "small",
      {},
      "Your own mistakes come back after a day, then 3, 7 and 21, until they are learnt. ",
      puzzles.attempts > 0 &&
        `Right so far: ${puzzles.solved} of ${counted(puzzles.attempts, "answer")}.`,
    ),
    h("div.row", {}, h("a.button.primary", { href: `#/puzzle/next/${game}` }, "Practise")),
  );

/** @type {Page} */
export async function insightsPage(root, [game = ""], signal) {
  if (!account()) {
    location.replace("#/you");
    return;
  }
  entitle("Your insights");
  /** @type {[string, string][]} */
  const names = (await knownGames(signal)).map(({ id, name }) => [id, name]);
  const onchange = (/** @type {Event} */ event) => (location.hash = `#/insights/${valueOf(event)}`);
  for (;;) {
    const insights = await fetchInsights(game, signal);
    const { games, pending } = insights;
    const news = pending
      ? `A bot is still going through ${counted(pending, "game")}…`
      : !games.length && "Finish a game, rated or not, and it is reviewed here by itself.";
    render(
      root,
      h(
        "div.coaching",
        {},
        h(
          "div.heading",
          {},
          h("h1", {}, "Your insights"),
          select({ "aria-label": "Game", onchange }, [["", "All games"], ...names], game),
          h("p.muted", { role: "status" }, news),
        ),
        games.length > 0 && [accuracyPanel(insights), themesPanel(insights), luckPanel(insights)],
        puzzlesPanel(insights, game),
      ),
    );
    if (!pending) return;
    await sleep(ASK_EVERY, signal);
  }
}
