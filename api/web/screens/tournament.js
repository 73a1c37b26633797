// One tournament: entering it, its standings, and its tables.

import { sleep } from "../client/http.js";
import { showOwnTables } from "../client/own.js";
import { account } from "../client/storage.js";
import { askTournament, getTournament, listFixtures } from "../client/tournaments.js";
import { gameNamed } from "../games/index.js";
import { coverOf, termsOf, variantsOf } from "../table/box.js";
import { playerLink } from "../table/cast.js";
import { ownTables, tableRows } from "../table/rows.js";
import { h, render, section } from "../ui/dom.js";
import { handleNeeded } from "../ui/fields.js";
import { grid } from "../ui/grid.js";
import { action } from "../ui/notices.js";
import { Pager } from "../ui/pager.js";
import { shareable } from "../ui/share.js";
import { confirmed } from "../ui/slips.js";
import { entitle } from "../ui/title.js";
import { counted, dotted, listed, percent } from "../ui/words.js";

const REFRESH = 3000;

export const STAGES = { waiting: "Open for entries", playing: "In play", finished: "Finished" };

/** @param {Tournament} tournament */
export function progressOf(tournament) {
  const { status, called_off: isOff, tables, tables_played: played } = tournament;
  if (tournament.ended_by_operator) return "Ended by the operator";
  if (isOff) return "Called off";
  return status === "playing" ? `${played} of ${counted(tables, "game")} played` : STAGES[status];
}

/** @param {number} points */
const figure = (points) => String(Math.round(points * 100) / 100);

/** @param {Tournament} tournament */
function standingsOf({ standings, status }) {
  const own = standings.findIndex(({ handle }) => handle === account()?.handle);
  const rows = standings.map(({ handle, rank, points, games, interval, kind, level }) => [
    status === "waiting" ? "–" : rank,
    [
      level ? handle : playerLink(handle),
      " ",
      kind !== "person" && h("span.tag", {}, kind ?? "bot"),
    ],
    h("b", {}, figure(points)),
    games,
    games ? h("small", {}, interval.map(percent).join("–")) : "",
  ]);
  return rows.length
    ? grid(["Place", "Entrant", "Points", "Games", "Likely share"], rows, own)
    : h("p.muted", {}, "Nobody has entered yet.");
}

/** @param {Fixture} fixture */
function fixtureRow({ id, round, status, entrants, points }) {
  const score =
    status === "finished"
      ? points.map(figure).join(" : ")
      : status === "playing"
        ? "In play"
        : "Abandoned";
  const [screen, label] = status === "playing" ? ["table", "Watch"] : ["replay", "Replay"];
  return h(
    "li",
    { key: id },
    h("div", {}, h("b", {}, listed(entrants)), h("small", {}, dotted(`Round ${round}`, score))),
    h("a.button", { href: `#/${screen}/${id}` }, label),
  );
}

/** @type {Page} */
export async function tournamentPage(root, [id = ""], signal) {
  let tournament = await getTournament(id, signal);
  const game = await gameNamed(tournament.game, signal);
  const fixtures = new Pager((cursor) => listFixtures(id, cursor, signal), draw);

  const ask = action(
    async (
      /** @type {string} */ route,
      /** @type {string} */ label,
      /** @type {string | undefined} */ warning,
    ) => {
      if (warning && !(await confirmed(label, warning))) return;
      tournament = await askTournament(id, route, label);
      await fixtures.load();
    },
  );

  /** @param {string} classes @param {string} route @param {string} label @param {string} [warning] */
  const offer = (classes, route, label, warning) =>
    h(`button.${classes}`, { key: route, onclick: () => ask(route, label, warning) }, label);

  function offers() {
    const { status, organiser, standings } = tournament;
    const handle = account()?.handle;
    const isIn = standings.some((each) => each.handle === handle);
    if (!handle) return status === "waiting" && handleNeeded("Entering");
    return h(
      "div.row",
      {},
      status === "waiting" &&
        (isIn
          ? offer("button", "withdraw", "Withdraw")
          : offer("button.primary", "entries", "Enter")),
      handle === organiser && [
        status === "waiting" &&
          offer(
            "button.primary",
            "start",
            "Start",
            "Entries close, and the first games begin at once, on the clock.",
          ),
        status !== "finished" &&
          offer("button.quiet", "call-off", "Call it off", "No further game is begun."),
      ],
    );
  }

  function draw() {
    const { name, organiser, seats, rounds, status } = tournament;
    const mine = ownTables().filter((view) => view.tournament === id);
    const tables = (fixtures.page?.items ?? [])
      .toReversed()
      .toSorted((a, b) => Number(b.status === "playing") - Number(a.status === "playing"));
    const terms = dotted(
      game.name,
      `${seats} a table`,
      counted(rounds, "round"),
      variantsOf(game, tournament.options, seats),
      termsOf({ rated: tournament.rated, turn_seconds: tournament.turn_seconds }),
    );
    render(
      root,
      h(
        "div.stack.sheet",
        {},
        h(
          "section.panel.crest",
          {},
          coverOf(game),
          h(
            "div",
            {},
            h("h1", {}, h("bdi", {}, name)),
            h("p", {}, h("b", { role: "status" }, progressOf(tournament))),
            h("small", {}, terms, " · by ", playerLink(organiser)),
          ),
          offers(),
        ),
        mine.length > 0 && section("panel", "Your games", tableRows(mine, [game], "")),
        h(
          "div.two-up",
          {},
          section(
            "panel.stack",
            "Standings",
            standingsOf(tournament),
            h(
              "small",
              {},
              "A game gives the share of the others that you beat. The last column holds an entrant’s true share, 19 times in 20.",
            ),
          ),
          section(
            "panel.stack",
            "Tables",
            tables.length
              ? h("ul.tables", {}, tables.map(fixtureRow))
              : h(
                  "p.muted",
                  {},
                  "Tables open by themselves. Whoever lets their clock run out loses that game.",
                ),
            fixtures.controls("Earlier", "Later"),
            status === "waiting" && shareable("Link for entrants", `#/tournament/${id}`, draw),
          ),
        ),
      ),
    );
  }

  entitle(tournament.name);
  showOwnTables(draw, signal);
  await fixtures.load();
  while (tournament.status !== "finished") {
    await sleep(REFRESH, signal);
    tournament = await getTournament(id, signal);
    await fixtures.load();
  }
}
