// The tab's title, and a notification if they are allowed, say when it is the player's turn.

import { serverNow } from "../client/http.js";
import { seatHeld } from "../client/players.js";

/** The newest view of each table that has been seen. @type {Map<string, View>} */
const tables = new Map();
/** @type {Map<string, Notification>} */
const notifications = new Map();
let subject = "";

function draw() {
  const turns = [...tables.values()].filter((view) => view.legal_moves.length).length;
  const call = turns > 1 ? `Your move at ${turns} tables` : turns && "Your move";
  document.title = [call, subject, "Drey"].filter(Boolean).join(" · ");
}

/** @param {string} text what the screen is about */
export function entitle(text) {
  subject = text;
  draw();
}

/** Forgets every table but these. @param {(id: string) => boolean} isKept */
export function keepTurns(isKept) {
  for (const id of tables.keys()) if (!isKept(id)) tables.delete(id);
  draw();
}

/** What a notification would say of a table that waits for the player. @param {View} view @param {string} name */
function callOf(view, name) {
  if (view.legal_moves.length) return `Your move in ${name}`;
  return view.status === "waiting" && seatHeld(view) ? `You are invited to ${name}` : "";
}

/** @param {View} view @param {string} name of its game */
export function noteTurn(view, name) {
  const before = tables.get(view.id);
  if (before && before.version >= view.version) return;
  tables.set(view.id, view);
  draw();
  const call = callOf(view, name);
  // What was waiting before the page was opened is no news.
  const isNew = before
    ? callOf(before, name) !== call || before.ply < view.ply
    : view.updated_at > serverNow() - performance.now();
  if (call && !isNew) return;
  notifications.get(view.id)?.close();
  notifications.delete(view.id);
  if (call && !document.hasFocus()) tell(view, call);
}

/** Browsers offer them only at https addresses and on the server's own machine. */
export const notificationsAre = () =>
  isSecureContext && "Notification" in window ? Notification.permission : "unavailable";

/** @param {View} view @param {string} call */
function tell({ id, status, ply, text }, call) {
  if (notificationsAre() !== "granted") return;
  try {
    // The tag makes one of those that several tabs send. One that repeats a tag would come silently.
    const notification = new Notification(call, {
      body: text.prompt,
      tag: `${id} ${status} ${ply}`,
    });
    notifications.set(id, notification);
    notification.onclick = () => {
      focus();
      location.hash = `#/table/${id}`;
    };
  } catch {
    // A phone's browser may grant them, and still show none but a service worker's.
  }
}
