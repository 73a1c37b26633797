// The result of a table, and what can be done with it afterwards.

import { ticketFor } from "../client/storage.js";
import { art, icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h, times } from "../ui/dom.js";
import { copyable } from "../ui/fields.js";
import { emblem, isPerson } from "./cast.js";
import { verdict } from "./log.js";

const LEAVES = 20;

/** @param {View} view */
function historySheet({ id, game }) {
  const file = `${game}-${id}.jsonl`;
  const receipt = ticketFor(id)?.receipt;
  const href = `v1/tables/${encodeURIComponent(id)}/history`;
  return [
    h("p", {}, "The history holds every shuffle and every move, hidden ones too, and is signed."),
    h("p", {}, h("a.button.primary", { href, download: file }, icon("save"), "Download")),
    h(
      "p",
      {},
      "Anyone can audit it offline. ",
      receipt &&
        "The command has the receipt that this browser kept during play, so it also proves that the history is of the game that you saw.",
    ),
    copyable("Check it", `drey verify ${file}${receipt ? ` --receipt ${receipt}` : ""}`),
  ];
}

/** @param {View} view */
export const historyButton = (view) =>
  h(
    "button.button",
    { onclick: () => openDialog("The history", () => historySheet(view)) },
    icon("save"),
    "History",
  );

/** @param {AnyGame} game @param {View} view @param {Cast} cast @param {() => void} rematch */
export function resultPanel(game, view, cast, rematch) {
  const { result, you } = view;
  const scores = result?.scores.map((points, seat) => {
    const won = result.winners.includes(seat);
    return h(
      "li",
      { class: { won } },
      emblem(seat),
      h("b", {}, cast.name(seat)),
      game.score(points, view),
      won && [icon("crown"), h("span.unseen", {}, "winner")],
    );
  });
  const hasWon = you !== null && result?.winners.includes(you);
  return h(
    "section.prompt.result",
    { key: "result", tabindex: -1, class: { yours: hasWon } },
    hasWon &&
      h(
        "div.shower",
        {},
        times(LEAVES, (n) => art(n % 4 ? "leaf" : "acorn", "art", { n, lag: (n * 7) % 10 })),
      ),
    h(
      "div.prompt-text",
      {},
      h("h2", {}, verdict(result, cast)),
      scores && h("ul.scores", {}, scores),
      you !== null &&
        view.seats.filter(isPerson).length > 1 &&
        h("small", {}, "All who press Rematch meet at the same new table."),
    ),
    h(
      "div.prompt-actions",
      {},
      you !== null && h("button.button.primary", { onclick: rematch }, icon("again"), "Rematch"),
      view.state && h("a.button", { href: `#/replay/${view.id}` }, icon("play"), "Replay"),
      historyButton(view),
    ),
  );
}
