// The routes of puzzles, insights and second tries.

import { command, get, withQuery } from "../client/http.js";
import { send } from "../client/outbox.js";
import { asPlayer } from "../client/players.js";
import { account } from "../client/storage.js";
import { seatName } from "../ui/fields.js";

/** @param {string} which "daily", "next" or a puzzle's id @param {string | undefined} game @param {AbortSignal} signal @returns {Promise<Puzzle>} */
export function fetchPuzzle(which, game, signal) {
  const path = which === "next" ? "v1/me/puzzles/next" : `v1/puzzles/${encodeURIComponent(which)}`;
  return get(withQuery(path, { game, text: true }), asPlayer(signal));
}

/** @param {Puzzle} puzzle @param {AnyMove} move @param {AbortSignal} signal @returns {Promise<JudgedAnswer>} */
export const answerPuzzle = ({ id }, move, signal) =>
  command("Your answer", `v1/puzzles/${id}/answers`, { ...asPlayer(signal), body: { move } });

/** @param {string | undefined} game @param {AbortSignal} signal @returns {Promise<Insights>} */
export const fetchInsights = (game, signal) =>
  get(withQuery("v1/me/insights", { game }), asPlayer(signal));

/** Every move that was legal at a decision of a finished game. @param {TableClient} table @param {number} ply @returns {Promise<RankedMove[]>} */
export async function analyse({ path, signal, token }, ply) {
  return (await get(`${path}/analysis/${ply}`, { signal, token })).moves;
}

/** Opens a table against bots at that decision, and goes there. @param {TableClient} table @param {Seat} seat @param {number} ply */
export async function playOn({ id, signal }, seat, ply) {
  const body = { from: { table: id, seat, ply }, name: seatName() };
  const letter = { label: "Play on", path: "v1/tables", body, effect: "seated" };
  const { table } = await send({ ...letter, token: account()?.token });
  if (!signal.aborted) location.hash = `#/table/${table.id}`;
}
