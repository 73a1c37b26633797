// The front page: the games, the player's own tables, and the lobby.

import { Problem, sleep } from "../client/http.js";
import { ticketedTables } from "../client/storage.js";
import { listTables, TableClient } from "../client/tables.js";
import { knownGames } from "../games/index.js";
import { coverOf, gameBox, rulesButton } from "../table/box.js";
import { Cast, isPerson } from "../table/cast.js";
import { verdict } from "../table/log.js";
import { whoseTurn } from "../table/prompt.js";

import { icon } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { action } from "../ui/notices.js";
import { counted, listed } from "../ui/words.js";
import { openTable, usualTerms } from "./setup.js";

const REFRESH = 10_000;

const FINISHED_SHOWN = 3;

/** @param {KnownGame} game @param {(game: KnownGame) => void} play */
function gameCard(game, play) {
  const terms = usualTerms(game);
  const variants = Object.keys(game.variants).filter((name) => terms.options[name] === true);
  const against = `Against ${counted(terms.seats - 1, `${terms.bot_level} bot`)}`;
  return gameBox(
    game,
    "h2",
    h("p", {}, game.blurb),
    h(
      "button.button.primary.large",
      { onclick: () => play(game), "aria-label": `Play ${game.name}` },
      icon("play"),
      "Play",
    ),
    h("small.centred", {}, [against, ...variants.map((name) => game.variants[name])].join(" · ")),
    h(
      "div.row.even",
      {},
      h("a.button", { href: `#/new/${game.id}` }, "Options and friends"),
      rulesButton(game),
    ),
  );
}

/** What a row says of a table, and its link's label. @param {Listing | View} table @returns {[string, string]} */
function standing(table) {
  const free = table.seats.filter(({ controller }) => controller === "empty").length;
  if (!("you" in table)) return free ? [counted(free, "free seat"), "Join"] : ["", "Watch"];
  if (table.ending) return [verdict(table.result, new Cast(table)), "Look back"];
  return [whoseTurn(table, new Cast(table)) || "Waiting to start", "Continue"];
}

/** @param {string} title @param {(Listing | View)[]} tables @param {KnownGame[]} games @param {string} ifNone */
function tableList(title, tables, games, ifNone) {
  const rows = tables.flatMap((table) => {
    const game = games.find(({ id }) => id === table.game);
    if (!game) return [];
    const cast = new Cast(table);
    const people = table.seats.filter(isPerson).map(({ seat }) => cast.name(seat));
    const bots = table.seats.filter(({ controller, away }) => controller === "bot" && !away).length;
    const who = listed(bots ? [...people, counted(bots, "bot")] : people);
    const [state, label] = standing(table);
    return h(
      "li",
      { key: table.id },
      coverOf(game),
      h("div", {}, h("b", {}, game.name), h("small", {}, [who, state].filter(Boolean).join(" · "))),
      h("a.button", { href: `#/table/${table.id}` }, label),
    );
  });
  const body = rows.length ? h("ul.tables", {}, rows) : h("p.muted", {}, ifNone);
  return h("section.panel", {}, h("h2", {}, title), body);
}

/** @param {AbortSignal} signal */
async function ownTables(signal) {
  const ids = [...ticketedTables(false), ...ticketedTables(true).slice(0, FINISHED_SHOWN)];
  const looks = ids.map(async (id) => {
    const table = new TableClient(id, signal);
    try {
      const view = await table.view();
      if (view.ending) table.noteSeen(view);
      return [view];
    } catch (error) {
      // The token is kept: its table may only be on another server that had this address.
      if (error instanceof Problem) return [];
      throw error;
    }
  });
  const views = (await Promise.all(looks)).flat();
  const finished = views.filter(({ status }) => status === "finished").slice(0, FINISHED_SHOWN);
  return [...views.filter(({ ending }) => !ending), ...finished];
}

/** @type {Page} */
export async function homePage(root, _subject, signal) {
  const games = await knownGames(signal);
  const play = action((/** @type {KnownGame} */ game) =>
    openTable(game, usualTerms(game), "bots", signal),
  );

  /** @param {Child} lists */
  const draw = (lists) =>
    render(root, [
      h(
        "section.welcome",
        {},
        h("h1", {}, "Pull up a stump"),
        h("p", {}, "Three woodland games, against friends or against bots that cannot peek."),
      ),
      h(
        "div.game-cards",
        {},
        games.map((game) => gameCard(game, play)),
      ),
      lists,
    ]);

  draw(null);
  const own = await ownTables(signal);
  for (;;) {
    const open = [
      ...(await listTables("waiting", signal)),
      ...(await listTables("playing", signal)),
    ];
    const others = open.filter(({ id }) => !own.some((view) => view.id === id));
    draw(
      h(
        "div.two-up",
        {},
        tableList("Your tables", own, games, "Games that you begin wait for you here."),
        tableList(
          "Lobby",
          others,
          games,
          "No open tables now. You can list one when you invite friends.",
        ),
      ),
    );
    await sleep(REFRESH, signal);
  }
}
