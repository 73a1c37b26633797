// Tables in a list, each with enough to tell it from the next.

import { serverNow } from "../client/http.js";
import { openTables, rematches } from "../client/own.js";
import { seatHeld } from "../client/players.js";
import { h } from "../ui/dom.js";
import { ago, counted, dotted, listed } from "../ui/words.js";
import { coverOf, termsOf, variantsOf } from "./box.js";
import { Cast, isPerson } from "./cast.js";
import { whoseTurn } from "./prompt.js";
import { freeSeats } from "./waiting.js";

/** @param {View} view */
const isRematched = (view) => [...rematches.values()].includes(view);

/** The open tables, and those whose rematch is not among them yet. Those that call come first. */
export function ownTables() {
  const open = openTables ?? [];
  const over = [...rematches].flatMap(([id, old]) =>
    open.some((view) => view.id === id) ? [] : old,
  );
  return [...open, ...over].sort(
    (a, b) => Number(calls(b)) - Number(calls(a)) || b.created_at - a.created_at,
  );
}

/** Whether the table waits for whoever uses this browser. @param {View} view */
export const calls = (view) =>
  view.legal_moves.length > 0 ||
  isRematched(view) ||
  (view.status === "waiting" && Boolean(seatHeld(view)));

/** What a row says of a table, and its link's label and screen. @param {Listing | View} table @returns {string[]} */
export function standing(table) {
  const free = table.status === "waiting" ? freeSeats(table) : 0;
  const onlookers = free
    ? [counted(free, "free seat"), "Join"]
    : [table.status === "waiting" ? "About to start" : "In play", "Watch"];
  if (!("you" in table)) return onlookers;
  if (isRematched(table)) return ["A rematch is offered", "Answer"];
  if (table.ending)
    return table.state ? [table.text.prompt, "Replay", "replay"] : [table.text.prompt, "Look back"];
  if (table.status === "waiting" && seatHeld(table)) {
    return [
      `${table.host_player?.handle ?? "Somebody"} ${rematches.has(table.id) ? "offers a rematch" : "invites you"}`,
      "Answer",
    ];
  }
  if (table.you === null && !table.host) return onlookers;
  return [
    table.status === "waiting" ? "Waiting to start" : whoseTurn(table) || "Being dealt",
    "Continue",
  ];
}

/** @param {Listing | View} table @param {KnownGame} game */
function tableRow(table, game) {
  const cast = new Cast(table);
  const people = cast.names(table.seats.filter(isPerson));
  const bots = table.seats.filter((seat) => seat.controller === "bot" && !isPerson(seat));
  const levels = [...new Set(bots.map(({ level }) => level))].join(" and ");
  const who = listed(bots.length ? [...people, counted(bots.length, `${levels} bot`)] : people);
  const [state, label, screen = "table"] = standing(table);
  const isCalling = "you" in table && calls(table);
  const when = ago(serverNow() - ("updated_at" in table ? table.updated_at : table.created_at));
  return h(
    "li",
    { key: table.id, class: { calling: isCalling } },
    coverOf(game),
    h(
      "div",
      {},
      h("span", {}, h("b", {}, game.name), " ", h("span.state", {}, state)),
      h(
        "small",
        {},
        dotted(
          who,
          "ply" in table && table.ply > 0 && counted(table.ply, "move"),
          variantsOf(game, table.options, table.seats.length),
          termsOf(table),
          when,
        ),
      ),
    ),
    h("a.button", { href: `#/${screen}/${table.id}`, class: { primary: isCalling } }, label),
  );
}

/** @param {(Listing | View)[] | null | undefined} tables none while they are being fetched @param {KnownGame[]} games @param {string} ifNone */
export function tableRows(tables, games, ifNone) {
  const rows = (tables ?? []).flatMap((table) =>
    games.filter(({ id }) => id === table.game).map((game) => tableRow(table, game)),
  );
  return rows.length ? h("ul.tables", {}, rows) : h("p.muted", {}, tables ? ifNone : "Rustling…");
}
