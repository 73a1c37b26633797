// What has become of the seats at the player's waiting tables, while they were on another screen.

import { lookAt } from "../client/accounting.js";
import { tell } from "../ui/title.js";
import { isolated, isPerson } from "./cast.js";

/** The last view of each table at which the player waits. @type {Map<string, {view: View, game: string}>} */
const waiting = new Map();

/** By table, until the player goes there or hides it. @type {Map<string, string>} */
export const news = new Map();

/** @param {string} id */
export const isOnScreen = (id) => location.hash === `#/table/${id}`;

/** @param {SeatView} was @param {SeatView} is */
function changeOf(was, is) {
  if (isPerson(is) && is.name !== was.name) return `${isolated(is.name ?? "")} has sat down`;
  if (isPerson(was) && !isPerson(is)) return `${isolated(was.name ?? "")} has left`;
  return was.held && !is.held && !isPerson(is)
    ? `${isolated(was.held_for ?? "")} is not coming`
    : "";
}

/** @param {View} before @param {View} view */
function newsOf(before, view) {
  if (view.ending) return view.state ? "" : "Your table was called off";
  if (view.you === null && !view.host) return "You no longer have a seat";
  const changes = view.seats.map(
    (is) => is.seat !== view.you && changeOf(before.seats[is.seat], is),
  );
  return view.status === "waiting" ? changes.filter(Boolean).join(", and ") : "";
}

/** @param {View} view @param {string} game its name */
export function noteSeats(view, game) {
  const { id, status, version, you, host } = view;
  const before = waiting.get(id)?.view;
  if (isOnScreen(id) || status === "playing") news.delete(id);
  if (before && before.version >= version) return;
  if (status === "waiting" && (host || you !== null)) waiting.set(id, { view, game });
  else waiting.delete(id);
  const text = before && newsOf(before, view);
  if (!text) return;
  if (!isOnScreen(id)) news.set(id, `${text} · ${game}`);
  tell(view, `${text} · ${game}`);
}

/** A table at which the player has lost their seat is in none of their lists. @param {View[]} listed */
export async function noteUnlisted(listed) {
  for (const [id, { game }] of waiting) {
    if (isOnScreen(id) || listed.some((view) => view.id === id)) continue;
    const view = await lookAt(id);
    if (view) noteSeats(view, game);
    waiting.delete(id);
  }
}
