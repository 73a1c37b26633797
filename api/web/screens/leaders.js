// The best players of each game, beside the fixed ratings of the built-in levels.

import { leaderboard } from "../client/players.js";
import { account } from "../client/storage.js";
import { gameNamed, knownGames } from "../games/index.js";
import { playerLink } from "../table/cast.js";
import { h, render } from "../ui/dom.js";
import { LEVELS, segments } from "../ui/fields.js";
import { grid } from "../ui/grid.js";
import { Pager } from "../ui/pager.js";
import { entitle } from "../ui/title.js";
import { dotted } from "../ui/words.js";

const PLACES = 20;

/** @type {[string, string][]} */
const KINDS = [
  ["", "Everyone"],
  ["person", "People"],
  ["program", "Programs"],
];

/** @type {Page} */
export async function leadersPage(root, [id], signal) {
  const games = await knownGames(signal);
  const wanted = { game: id ? (await gameNamed(id, signal)).id : games[0].id, kind: "" };
  const pager = new Pager(
    (cursor) => leaderboard(wanted.game, { kind: wanted.kind, cursor, limit: PLACES }, signal),
    draw,
  );

  /** @param {"game" | "kind"} name */
  const choose = (name) => (/** @type {string} */ value) => {
    wanted[name] = value;
    history.replaceState(null, "", `#/leaders/${wanted.game}`);
    pager.restart();
  };

  function draw() {
    const { items, levels } = /** @type {Leaderboard} */ (pager.page);
    const rows = items.map(
      ({ handle, kind, place, provisional, rating, deviation, games: played }) => [
        place ?? "–",
        [
          playerLink(handle),
          kind === "program" && [" ", h("span.tag", {}, "program")],
          provisional && [" ", h("span.tag", {}, "provisional")],
        ],
        [h("b", {}, Math.round(rating)), " ", h("small", {}, `±\u00a0${Math.round(deviation)}`)],
        played,
      ],
    );
    const own = items.findIndex(({ handle }) => handle === account()?.handle);
    render(
      root,
      h(
        "section.panel.stack.sheet.narrow",
        {},
        h("h1", {}, "Leaders"),
        segments(
          "Game",
          "game",
          games.map((game) => [game.id, game.name]),
          wanted.game,
          choose("game"),
        ),
        segments("Among", "kind", KINDS, wanted.kind, choose("kind")),
        rows.length
          ? grid(["Place", "Player", "Rating", "Games"], rows, own)
          : h("p.muted", {}, "Nobody is rated here yet. One rated game puts you on the list."),
        pager.controls("Higher", "Lower"),
        h(
          "small",
          {},
          "A provisional rating has no place. It settles with games against the bots or settled players. ",
          `The bots stand at fixed ratings: ${dotted(LEVELS.map((level) => `${level} ${levels[level]}`))}.`,
        ),
      ),
    );
  }

  entitle("Leaders");
  await pager.load();
}
