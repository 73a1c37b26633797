// What this browser keeps: its seats with their receipts, and the player's preferences.

/** @typedef {{token: string, at: number, receipt?: string, over?: boolean}} Ticket */

const TICKET = "drey.table.";
const PREFERENCE = "drey.preference.";

const DEFAULTS = {
  name: "",
  theme: "",
  pace: "steady",
  memoryAid: false,
  terms: /** @type {Record<string, Terms>} */ ({}),
};

// A browser may refuse storage. Then seats last until the page is closed.
/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @param {string} key @returns {any} */
function read(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
function write(key, value) {
  unsaved.delete(key);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    if (value !== null) unsaved.set(key, value);
  }
}

function keys() {
  try {
    return [...new Set([...Object.keys(localStorage), ...unsaved.keys()])];
  } catch {
    return [...unsaved.keys()];
  }
}

/** @param {string} table @returns {Ticket | null} */
export const ticketFor = (table) => read(TICKET + table);

/** @param {string} table @param {Ticket | null} ticket */
export const keepTicket = (table, ticket) => write(TICKET + table, ticket);

/** The ids of the tables that this browser has a token for, last played first. @param {boolean} over */
export function ticketedTables(over) {
  const ids = keys()
    .filter((key) => key.startsWith(TICKET))
    .map((key) => key.slice(TICKET.length))
    .filter((id) => Boolean(ticketFor(id)?.over) === over);
  return ids.sort((a, b) => (ticketFor(b)?.at ?? 0) - (ticketFor(a)?.at ?? 0));
}

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @returns {(typeof DEFAULTS)[Name]} */
export const preference = (name) => read(PREFERENCE + name) ?? DEFAULTS[name];

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @param {(typeof DEFAULTS)[Name]} value */
export const prefer = (name, value) => write(PREFERENCE + name, value);
