// A player's profile: each rating and its course, the record against each level, and past games.

import { serverNow } from "../client/http.js";
import { finishedTables } from "../client/own.js";
import { leaderboard, profileOf, publicTablesOf } from "../client/players.js";
import { account } from "../client/storage.js";
import { knownGames } from "../games/index.js";
import { coverOf } from "../table/box.js";
import { courseOf } from "../table/progress.js";
import { tableRows } from "../table/rows.js";
import { art } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { LEVELS } from "../ui/fields.js";
import { grid } from "../ui/grid.js";
import { Pager } from "../ui/pager.js";
import { plot } from "../ui/plot.js";
import { entitle } from "../ui/title.js";
import { ago, capitalised, counted, dotted } from "../ui/words.js";

/** Its ends and the levels next to it are its scale. @param {Rating} rating @param {Record<Level, number>} levels */
function course(rating, levels) {
  const ratings = courseOf(rating).map(Math.round);
  const [first, last] = [ratings[0], ratings[ratings.length - 1]];
  const below = LEVELS.findLastIndex((level) => levels[level] <= Math.min(...ratings));
  const above = LEVELS.findIndex((level) => levels[level] >= Math.max(...ratings));
  const near = LEVELS.slice(Math.max(below, 0), above < 0 ? undefined : above + 1);
  return plot({
    label: `The rating goes from ${first} to ${last} in ${counted(ratings.length - 1, "game")}.`,
    points: ratings.map((each, n) => [n / (ratings.length - 1), each]),
    rules: [
      [last, `now ${last}`],
      [first, `from ${first}`],
      ...near.map(
        (level) => /** @type {[number, string]} */ ([levels[level], `${level} ${levels[level]}`]),
      ),
    ],
  });
}

/** @param {Rating} rating */
function record(rating) {
  const rows = LEVELS.flatMap((level) => {
    const met = rating.record[level];
    return met ? [[capitalised(level), met.wins, met.ties, met.losses]] : [];
  });
  return rows.length > 0 && grid(["Against", "Won", "Tied", "Lost"], rows);
}

/** @param {KnownGame} game @param {Rating | undefined} rating @param {Record<Level, number>} levels @param {Child} offer */
const ratingCard = (game, rating, levels, offer) =>
  h(
    "section.panel.rating",
    { "aria-label": game.name },
    h(
      "div.crest",
      {},
      coverOf(game),
      h(
        "div",
        {},
        h("h2", {}, game.name),
        rating
          ? h(
              "p",
              {},
              h("b.figure", {}, Math.round(rating.rating)),
              h(
                "small",
                {},
                ` ± ${Math.round(rating.deviation)} · ${counted(rating.games, "game")}`,
              ),
              " ",
              rating.provisional && h("span.tag", {}, "provisional"),
            )
          : h("p.muted", {}, "No rated game yet"),
      ),
    ),
    rating && [course(rating, levels), record(rating)],
    h("div.row.even", {}, offer, h("a.button.quiet", { href: `#/leaders/${game.id}` }, "Leaders")),
  );

/** @type {Page} */
export async function playerPage(root, [name = ""], signal) {
  if (!name) return location.replace(account() ? `#/player/${account()?.handle}` : "#/leaders");
  const [games, player] = await Promise.all([knownGames(signal), profileOf(name, signal)]);
  const boards = await Promise.all(games.map(({ id }) => leaderboard(id, { limit: 1 }, signal)));
  const { handle, kind } = player;
  const isOwn = handle === account()?.handle;
  const tables = new Pager(
    (cursor) => (isOwn ? finishedTables(cursor, signal) : publicTablesOf(handle, cursor, signal)),
    draw,
  );

  /** @param {KnownGame} game */
  const offer = ({ id }) =>
    account() &&
    h(
      "a.button",
      { href: isOwn ? `#/new/${id}` : `#/new/${id}/${handle}` },
      isOwn ? "Play" : "Invite",
    );

  function draw() {
    render(
      root,
      h(
        "div.stack.sheet",
        {},
        h(
          "div.crest",
          {},
          art("squirrel"),
          h(
            "div",
            {},
            h("h1", {}, handle),
            h(
              "small",
              {},
              dotted(
                kind === "program" && "A program",
                `Joined ${ago(serverNow() - player.created_at)}`,
              ),
            ),
          ),
          isOwn && h("a.button", { href: "#/you" }, "Devices and settings"),
        ),
        h(
          "div.game-cards",
          {},
          games.map((game, n) =>
            ratingCard(game, player.ratings[game.id], boards[n].levels, offer(game)),
          ),
        ),
        h(
          "section.panel",
          {},
          h("h2", {}, "Games"),
          tableRows(
            tables.page?.items,
            games,
            isOwn ? "No finished games yet." : "No listed or rated games yet.",
          ),
          tables.controls(),
        ),
      ),
    );
  }

  entitle(handle);
  await tables.load();
}
