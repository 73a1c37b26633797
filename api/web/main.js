// The frame of the page, and which screen the address's fragment asks for.
//
// The page holds no rules. Each item of `legal_moves` is mapped to a short path of clicks, and
// whatever continues a path lights up. Its folders are:
//
// - client/: calls with retries, waiting commands, streams, and what the browser stores. A browser
//   gives all tabs six connections, so only the two that were used last hold streams.
// - check/: the checks, which need neither a browser nor a server, and the evidence's format.
// - account/: the recovery code, and what has access.
// - screens/: one module for each address, such as `#/table/ID`.
// - coach/: learning from a game, puzzles and insights.
// - table/: what all games share: pacing, picking, the prompt, the log, chat and the review.
// - games/GAME/: one game's board and drawings. Its words come from the API. It fills in `Game` of
//   `types.d.ts`, and `games/index.js` finds it by the game's id.
// - ui/, styles/: drawing to the DOM, controls, the guard against slips, and colours.
//
// The server joins this module and all that it imports into one answer. See `api/linking.py`.

import { ALWAYS, Problem } from "./client/http.js";
import { meetServer } from "./client/keys.js";
import { resend } from "./client/outbox.js";
import { lookAgain, openTables, own, watchOwnTables } from "./client/own.js";
import { account, onAccountChange, prefer, preference } from "./client/storage.js";
import { insightsPage } from "./coach/insights.js";
import { learnPage } from "./coach/learn.js";
import { puzzlePage } from "./coach/puzzle.js";
import { knownGames } from "./games/index.js";
import { approvePage } from "./screens/approve.js";
import { homePage } from "./screens/home.js";
import { leadersPage } from "./screens/leaders.js";
import { linkPage } from "./screens/link.js";
import { playerPage } from "./screens/player.js";
import { replayPage } from "./screens/replay.js";
import { setupPage } from "./screens/setup.js";
import { tablePage } from "./screens/table.js";
import { tournamentPage } from "./screens/tournament.js";
import { tournamentsPage } from "./screens/tournaments.js";
import { youPage } from "./screens/you.js";
import { drawCalls } from "./table/calls.js";
import { noteSeats, noteUnlisted } from "./table/news.js";
import { calls, ownTables } from "./table/rows.js";
import { art, icon } from "./ui/art.js";
import { byId, h, render } from "./ui/dom.js";
import { complain, inWords, isAbort, notify } from "./ui/notices.js";
import { guardAgainstSlips } from "./ui/slips.js";
import { entitle, keepTurns, noteTurn } from "./ui/title.js";

/** @type {Map<string, Page>} */
const PAGES = new Map([
  ["", homePage],
  ["new", setupPage],
  ["table", tablePage],
  ["replay", replayPage],
  ["learn", learnPage],
  ["puzzle", puzzlePage],
  ["insights", insightsPage],
  ["you", youPage],
  ["link", linkPage],
  ["approve", approvePage],
  ["player", playerPage],
  ["leaders", leadersPage],
  ["tournaments", tournamentsPage],
  ["tournament", tournamentPage],
]);

function drawMasthead() {
  const theme = preference("theme");
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const switchTheme = () => {
    prefer("theme", isDark ? "light" : "dark");
    drawMasthead();
  };
  const calling = ownTables().filter(
    (view) => calls(view) && !location.hash.includes(view.id),
  ).length;
  const player = account();
  document.documentElement.dataset.theme = theme;
  render(byId("masthead"), [
    h("a.brand", { href: "#/", "aria-label": "Drey" }, art("squirrel"), h("span", {}, "Drey")),
    h(
      "nav",
      { "aria-label": "Site" },
      h(
        "a.games",
        { href: "#/" },
        h("span.label", {}, "Games"),
        calling > 0 && h("span.badge", {}, calling, h("span.unseen", {}, " waiting for you")),
      ),
      h("a", { href: "#/leaders" }, "Leaders"),
      h("a", { href: "#/tournaments" }, "Tournaments"),
      h(
        "a.button.tool",
        { href: player ? `#/player/${player.handle}` : "#/you" },
        icon("person"),
        h("span.label", {}, player?.handle ?? "Choose a handle"),
      ),
      h(
        "button.button.round",
        { onclick: switchTheme, "aria-label": "Dark theme", "aria-pressed": String(isDark) },
        icon("shade"),
      ),
    ),
  ]);
}

/** @param {string} reason */
const deadEnd = (reason) =>
  h(
    "section.panel.dead-end",
    {},
    art("oak"),
    h("h1", {}, "Nothing buried here"),
    h("p", {}, reason),
    h("a.button.primary", { href: "#/" }, "Back to the games"),
  );

/** @type {KnownGame[]} */
let games = [];
let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const root = byId("screen");
  const [, name = "", ...subject] = location.hash.split("/");
  entitle("");
  drawMasthead();
  drawCalls(games);
  lookAgain();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  notify("");
  render(root, h("p.loading", {}, "Rustling…"));
  scrollTo(0, 0);
  try {
    const page = PAGES.get(name);
    if (!page) throw new Problem(404, "not_found", "there is no such page");
    await page(root, subject, signal);
  } catch (error) {
    if (isAbort(error) || signal.aborted) return;
    visit.abort();
    render(root, deadEnd(error instanceof Problem ? inWords(error) : "The page broke. Reload it."));
    if (!(error instanceof Problem)) throw error;
  }
}

async function noteTurns() {
  games = await knownGames(ALWAYS);
  const views = openTables();
  keepTurns((id) => views.some((view) => view.id === id) || location.hash.includes(id));
  for (const view of views) {
    const name = games.find(({ id }) => id === view.game)?.name ?? view.game;
    noteTurn(view, calls(view), name);
    noteSeats(view, name);
  }
  drawMasthead();
  drawCalls(games);
  await noteUnlisted(views);
  drawCalls(games);
}

addEventListener("hashchange", () => {
  byId("screen").focus();
  route();
});
onAccountChange(route);
own.addEventListener("change", noteTurns);
own.addEventListener("signed-out", () => notify("This browser has been signed out."));
guardAgainstSlips();
for (const answer of resend()) answer.then(lookAgain, complain);
meetServer().catch(complain);
watchOwnTables();
route();
