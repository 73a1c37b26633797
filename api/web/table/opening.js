// The terms that a player last chose, and opening a table on some.

import { account, prefer, preference } from "../client/storage.js";
import { createTable } from "../client/tables.js";
import { seatName } from "../ui/fields.js";

/** Those for play against bots. @param {KnownGame} game @returns {Terms} */
export function usualTerms(game) {
  const { rated, ...terms } = preference("terms")[game.id] ?? {
    seats: game.usualSeats,
    bot_level: "easy",
    options: {},
  };
  return rated && account() ? { ...terms, rated } : terms;
}

/** Terms against bots become the usual ones, once the server has taken them. @param {KnownGame} game @param {Terms} terms @param {string} company "bots", "friends" or "watch" @param {AbortSignal} signal */
export async function openTable(game, terms, company, signal) {
  const name = company === "watch" ? null : seatName();
  const start = company === "friends" ? undefined : "now";
  const id = await createTable({ game: game.id, name, start, ...terms });
  if (company === "bots") {
    const { seats, bot_level, options, rated } = terms;
    prefer("terms", { ...preference("terms"), [game.id]: { seats, bot_level, options, rated } });
  }
  if (!signal.aborted) location.hash = `#/table/${id}`;
}
