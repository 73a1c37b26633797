// The front page: what waits for the player, the games, and the lobby.

import { unlessRefused } from "../client/http.js";
import { finishedTables, showOwnTables } from "../client/own.js";
import { account } from "../client/storage.js";
import { listTables } from "../client/tables.js";
import { Today } from "../coach/today.js";
import { knownGames } from "../games/index.js";
import { gameBox, rulesButton, variantsOf } from "../table/box.js";
import { openTable, usualTerms } from "../table/opening.js";
import { offerPairing } from "../table/pairing.js";
import { ownTables, tableRows } from "../table/rows.js";
import { icon } from "../ui/art.js";
import { h, render, valueOf } from "../ui/dom.js";
import { select } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { Pager } from "../ui/pager.js";
import { counted, dotted } from "../ui/words.js";

const REFRESH = 5000;

/** @param {KnownGame} game @param {(game: KnownGame) => void} play @param {AbortSignal} signal */
function gameCard(game, play, signal) {
  const terms = usualTerms(game);
  const against = `Against ${counted(terms.seats - 1, `${terms.bot_level} bot`)}`;
  return gameBox(
    game,
    "h2",
    h("p.blurb", {}, game.blurb),
    h(
      "div.row.play",
      {},
      h(
        "button.button.primary.large",
        { onclick: () => play(game), "aria-label": `Play ${game.name}` },
        icon("play"),
        "Play",
      ),
      rulesButton(game),
    ),
    h(
      "small.terms",
      {},
      dotted(
        against,
        terms.rated && "Rated, an hour a turn",
        variantsOf(game, terms.options, terms.seats),
      ),
    ),
    h(
      "div.row.even",
      {},
      h("a.button.quiet", { href: `#/new/${game.id}` }, "Options and friends"),
      h("button.button.quiet", { onclick: () => offerPairing(game, signal) }, "Quick pairing"),
    ),
  );
}

/** @param {string} title @param {Child} filters @param {Child[]} content */
const listPanel = (title, filters, ...content) =>
  h(
    "section.panel",
    { key: title, "aria-label": title },
    h("div.heading", {}, h("h2", {}, title), filters),
    content,
  );

/** @type {Page} */
export async function homePage(root, _subject, signal) {
  const games = await knownGames(signal);
  const play = action((/** @type {KnownGame} */ game) =>
    openTable(game, usualTerms(game), "bots", signal),
  );
  const wanted = { game: "", status: "waiting" };
  const today = new Today();
  const lobby = new Pager((cursor) => listTables({ ...wanted, cursor }, signal), draw);
  const finished = new Pager((cursor) => finishedTables(cursor, signal), draw);

  /** @param {"game" | "status"} name @param {string} label @param {[string, string][]} options */
  function filter(name, label, options) {
    const onchange = (/** @type {Event} */ event) => {
      wanted[name] = valueOf(event);
      lobby.restart();
    };
    return select({ "aria-label": label, onchange }, options, wanted[name]);
  }

  function draw() {
    if (signal.aborted) return;
    const mine = ownTables();
    const others = lobby.page?.items.filter(({ id }) => !mine.some((view) => view.id === id));
    /** @type {[string, string][]} */
    const names = games.map(({ id, name }) => [id, name]);
    render(root, [
      h(
        "section.welcome",
        {},
        h("h1", {}, account() ? `Welcome back, ${account()?.handle}` : "Pull up a stump"),
        h("p", {}, "Tabletop games, against friends or against bots that cannot peek."),
      ),
      mine.length > 0 &&
        h("div.own-tables", {}, listPanel("Your tables", null, tableRows(mine, games, ""))),
      h(
        "div.game-cards",
        {},
        games.map((game) => gameCard(game, play, signal)),
      ),
      today.panel(games),
      h(
        "div.two-up",
        {},
        listPanel(
          "Lobby",
          [
            filter("status", "Tables to", [
              ["waiting", "To join"],
              ["playing", "To watch"],
            ]),
            filter("game", "Game", [["", "All games"], ...names]),
          ],
          tableRows(others, games, "No such tables now. You can list one when you invite friends."),
          lobby.controls(),
        ),
        listPanel(
          "Your past games",
          null,
          tableRows(
            finished.page?.items,
            games,
            "Games that you finish can be replayed from here.",
          ),
          finished.controls(),
        ),
      ),
      h(
        "footer",
        {},
        "Everything here is done through ",
        h("a", { href: "docs" }, "the public API"),
        ".",
      ),
    ]);
  }

  // The first drawing waits for the player's tables, which would push the games from under a finger.
  await new Promise((resolve) => showOwnTables(() => resolve(draw()), signal));
  await Promise.all([
    today.keepFresh(draw, signal).catch(unlessRefused),
    lobby.keepFresh(REFRESH, signal),
    finished.keepFresh(3 * REFRESH, signal),
  ]);
}
