// The tab's title, and a notification if they are allowed, say when it is the player's turn.

/** The newest view of each table that has been seen. @type {Map<string, View>} */
const tables = new Map();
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

/** @param {View} view @param {string} name of its game */
export function noteTurn(view, name) {
  const before = tables.get(view.id);
  if (before && before.version >= view.version) return;
  tables.set(view.id, view);
  draw();
  const isNew =
    before && view.legal_moves.length && (!before.legal_moves.length || before.ply < view.ply);
  if (isNew && !document.hasFocus()) tell(view, name);
}

/** Browsers offer them only at https addresses and on the server's own machine. */
export const notificationsAre = () =>
  isSecureContext && "Notification" in window ? Notification.permission : "unavailable";

/** @param {View} view @param {string} name */
function tell({ id, text }, name) {
  if (notificationsAre() !== "granted") return;
  try {
    // The tag makes one of those that several tabs send.
    new Notification(`Your move in ${name}`, { body: text.prompt, tag: id }).onclick = () => {
      focus();
      location.hash = `#/table/${id}`;
    };
  } catch {
    // A phone's browser may grant them, and still show none but a service worker's.
  }
}
