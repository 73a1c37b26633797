// Tables in a list, each with enough to tell it from the next.

import { serverNow } from "../client/http.js";
import { openTables } from "../client/own.js";
import { seatHeld } from "../client/rematches.js";
import { h } from "../ui/dom.js";
import { ago, counted, dotted, listed } from "../ui/words.js";
import { coverOf, termsOf, variantsOf } from "./box.js";
import { awaitedAt, Cast, isolated, isPerson } from "./cast.js";
import { whoseTurn } from "./prompt.js";

/** Those that call come first. */
export const ownTables = () =>
  openTables().toSorted(
    (a, b) => Number(calls(b) !== "") - Number(calls(a) !== "") || b.created_at - a.created_at,
  );

/** Whether others sit there, and wait only for the viewer to start it. @param {View} view */
const awaitsStart = (view) =>
  view.status === "waiting" &&
  (view.host || (view.you !== null && view.follows.length > 0)) &&
  !awaitedAt(view).length &&
  !view.starts_when_full &&
  view.seats.some((place) => isPerson(place) && place.seat !== view.you);

/** What the table wants of whoever uses this browser, if anything. @param {View} view */
export function calls(view) {
  if (view.legal_moves.length) return "Your move";
  if (awaitsStart(view)) return "Ready for you to start";
  if (view.you !== null || !seatHeld(view)) return "";
  const host = view.host_name ? isolated(view.host_name) : "Somebody";
  return `${host} ${view.follows.length ? "offers a rematch" : "invites you"}`;
}

/** @param {View} view */
function waitingFor(view) {
  const missing = awaitedAt(view);
  if (missing.length) return `Waiting for ${listed(missing)}`;
  const isHosts = !view.host && !view.starts_when_full && view.host_name;
  return isHosts ? `Waiting for ${isolated(isHosts)} to start` : "Waiting for players";
}

/** What a row says of a table, and its link's label and screen. @param {Listing | View} table @returns {string[]} */
function standing(table) {
  const isWaiting = table.status === "waiting";
  const onlookers =
    isWaiting && table.free_seats.length
      ? [counted(table.free_seats.length, "free seat"), "Join"]
      : [isWaiting ? "No free seat" : "In play", "Watch"];
  if (!("you" in table)) return onlookers;
  if (table.ending)
    return table.state ? [table.text.prompt, "Replay", "replay"] : [table.text.prompt, "Look back"];
  if (calls(table)) return [calls(table), seatHeld(table) ? "Answer" : "Continue"];
  if (table.you === null && !table.host) return onlookers;
  return [isWaiting ? waitingFor(table) : whoseTurn(table) || "Being dealt", "Continue"];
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
          table.status === "waiting" &&
            !("you" in table) &&
            table.host_name &&
            `hosted by ${isolated(table.host_name)}`,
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
