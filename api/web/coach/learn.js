// What a finished game has to teach one seat: #/learn/TABLE/SEAT, and with /PLY one mistake to solve.

import { Problem } from "../client/http.js";
import { account } from "../client/storage.js";
import { TableClient } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { tool } from "../table/box.js";
import { isolated } from "../table/cast.js";
import { lessonsIn, prospects } from "../table/review.js";
import { placeOf } from "../table/turn.js";
import { icon } from "../ui/art.js";
import { h, render, section } from "../ui/dom.js";
import { action } from "../ui/notices.js";
import { entitle } from "../ui/title.js";
import { percent } from "../ui/words.js";
import { analyse, playOn } from "./client.js";
import { figures, signedPoints } from "./figures.js";
import { solve } from "./solving.js";

/** @typedef {{game: KnownGame, table: TableClient, final: View, review: Review}} Reviewed */

/** @type {Page} */
export async function learnPage(root, [id, seatText, plyText], signal) {
  const table = new TableClient(id, signal);
  const final = await table.open();
  if (!final.result) {
    location.replace(`#/table/${id}`);
    return;
  }
  const game = await gameNamed(final.game, signal);
  const seat = final.seats.find((each) => String(each.seat) === seatText)?.seat ?? final.you ?? 0;
  entitle(`Learn · ${game.name}`);
  render(root, h("p.loading", { role: "status" }, "A bot is going through the moves…"));
  const reviewed = { game, table, final, review: await table.review(seat) };
  if (plyText) await solveMistake(root, reviewed, Number(plyText));
  else render(root, overview(reviewed));
}

/** @param {Reviewed} reviewed @param {ReviewedMove} [mistake] */
const addressOf = ({ table, review }, mistake) =>
  `#/learn/${table.id}/${review.seat}${mistake ? `/${mistake.ply}` : ""}`;

/** @param {Reviewed} reviewed @param {ReviewedMove} mistake */
const playOnButton = ({ table, review }, { ply }) =>
  h("button.button", { onclick: action(() => playOn(table, review.seat, ply)) }, "Play on");

/** It leaves the better move unsaid, so that it can still be found. @param {Reviewed} reviewed @param {ReviewedMove} mistake */
function mistakeRow(reviewed, mistake) {
  const { table, review } = reviewed;
  const name = `Move ${mistake.ply + 1}`;
  return h(
    "li",
    { "aria-label": name },
    h(
      "p",
      {},
      h("b", {}, name),
      h("span", {}, mistake.played.text),
      mistake.costly && h("b.cost", {}, signedPoints(-mistake.cost)),
    ),
    h(
      "div.row",
      {},
      h("a.button.primary", { href: addressOf(reviewed, mistake) }, "Solve it"),
      playOnButton(reviewed, mistake),
      h(
        "a.button.quiet",
        { href: `#/replay/${table.id}/${review.seat}/${mistake.ply}` },
        "Show me",
      ),
    ),
  );
}

/** @param {Reviewed} reviewed */
function overview(reviewed) {
  const { game, table, final, review } = reviewed;
  const { summary, moves, seat } = review;
  const mistakes = lessonsIn(moves);
  const whose = seat === final.you ? "" : `, as ${isolated(final.text.names[seat])} played it`;
  return h(
    "div.coaching",
    {},
    h(
      "section.panel",
      { "aria-label": "Summary" },
      h("h1", {}, "Learn from this game"),
      h("p.muted", {}, game.name + whose),
      summary && [
        h("p", {}, summary.text),
        figures([
          ["Accuracy", percent(summary.accuracy)],
          ["Moves", signedPoints(summary.skill)],
          ["Luck", signedPoints(summary.luck)],
          summary.rivals !== 0 && ["Rivals", signedPoints(summary.rivals)],
        ]),
      ],
      moves.length ? prospects(review, final.ply) : h("p", {}, "There was no choice to make."),
    ),
    section(
      "panel",
      "Mistakes",
      mistakes.length
        ? [
            h(
              "ol.lessons",
              {},
              mistakes.map((mistake) => mistakeRow(reviewed, mistake)),
            ),
            h(
              "small",
              {},
              "When you play on, bots take the other seats, and all that you had not seen is dealt again.",
            ),
          ]
        : h("p.muted", {}, "None, by what you knew at the time."),
      h(
        "div.row",
        {},
        h("a.button.quiet", { href: `#/table/${table.id}` }, icon("crown"), "Result"),
        account()
          ? h("a.button.quiet", { href: `#/insights/${game.id}` }, icon("plot"), "Your insights")
          : h("a.button.quiet", { href: "#/you" }, "Get a handle to practise these later"),
      ),
    ),
  );
}

/** @param {HTMLElement} root @param {Reviewed} reviewed @param {number} ply */
async function solveMistake(root, reviewed, ply) {
  const { game, table, review } = reviewed;
  const mistakes = lessonsIn(review.moves);
  const mistake = mistakes.find((each) => each.ply === ply);
  if (!mistake) throw new Problem(404, "not_found", "the review finds no mistake at that move");
  const { seat } = review;
  const at = mistake.version - 1;
  const [view, events] = await Promise.all([table.view({ at, seat }), table.events({ seat })]);
  const later = mistakes.find((each) => each.ply > ply);

  /** The review has judged two of the moves. Any other is held against all the rest. @param {AnyMove} move */
  async function judge(move) {
    const isIt = (/** @type {RankedMove} */ ranked) =>
      placeOf(view, ranked.move) === placeOf(view, move);
    const { best, played, reason } = /** @type {ReviewedMove} */ (mistake);
    const solved =
      isIt(best) || (!isIt(played) && (await analyse(table, ply)).find(isIt)?.as_good === true);
    return { solved, best: best.move, reason };
  }

  const onward = (/** @type {boolean} */ solved) => [
    playOnButton(reviewed, mistake),
    h(
      "a.button",
      { href: addressOf(reviewed, later), class: { primary: solved } },
      later ? "Next" : "Done",
    ),
  ];
  const task = {
    game,
    decision: { view, events: events.slice(0, at) },
    about: `Move ${ply + 1}. What was played: ${mistake.played.text}.`,
    judge,
    tools: tool("plot", "Mistakes", { href: addressOf(reviewed) }),
    onward,
  };
  solve(root, task, table.signal);
}
