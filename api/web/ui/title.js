// The tab's title, and a notification if they are allowed, say what waits for the player.

import { serverNow } from "../client/http.js";

/** The newest view of each table that has been seen. @type {Map<string, {view: View, call: string}>} */
const tables = new Map();
/** @type {Map<string, Notification>} */
const notifications = new Map();
let subject = "";

function draw() {
  const all = [...tables.values()];
  const turns = all.filter(({ view }) => view.legal_moves.length).length;
  const other = all.find((each) => each.call)?.call;
  const call = turns > 1 ? `Your move at ${turns} tables` : turns ? "Your move" : other;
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

/** @param {View} view @param {string} call what it wants of the player, if anything @param {string} game its name */
export function noteTurn(view, call, game) {
  const before = tables.get(view.id);
  if (before && before.view.version >= view.version) return;
  tables.set(view.id, { view, call });
  draw();
  // What was waiting before the page was opened is no news.
  const isNew = before
    ? before.call !== call || before.view.ply < view.ply
    : view.updated_at > serverNow() - performance.now();
  if (!isNew) return;
  if (call) tell(view, `${call} · ${game}`);
  else notifications.get(view.id)?.close();
}

/** Browsers offer them only at https addresses and on the server's own machine. */
export const notificationsAre = () =>
  isSecureContext && "Notification" in window ? Notification.permission : "unavailable";

/** If the player is looking elsewhere. @param {View} view @param {string} call */
export function tell({ id, status, ply, text }, call) {
  notifications.get(id)?.close();
  if (document.hasFocus() || notificationsAre() !== "granted") return;
  try {
    // The tag makes one of those that several tabs send. One that repeats a tag would come silently.
    const notification = new Notification(call, {
      body: text.prompt,
      tag: `${id} ${status} ${ply} ${call}`,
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
