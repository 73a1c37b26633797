// What this browser keeps: who the player is, seats with their receipts, commands that are still
// on their way, and preferences.

/** @typedef {{token?: string, at: number, receipt?: string, over?: boolean, shared?: boolean}} Ticket */
/** @typedef {{handle: string, token: string}} Account */
/** @typedef {{label: string, path: string, body: any, token?: string, key: string, at: number}} Letter */

const ACCOUNT = "drey.account";
const LETTER = "drey.unsent.";
const TICKET = "drey.table.";
const PREFERENCE = "drey.preference.";

const DEFAULTS = {
  name: "",
  theme: "",
  pace: "steady",
  memoryAid: false,
  lessons: true,
  learned: /** @type {string[]} */ ([]),
  address: "",
  program: "./drey",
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

/** What follows the prefix in each key that has it. @param {string} prefix */
function namesUnder(prefix) {
  const keys = [...unsaved.keys()];
  try {
    keys.push(...Object.keys(localStorage));
  } catch {
    // All that there is, is unsaved.
  }
  return [...new Set(keys)].flatMap((key) =>
    key.startsWith(prefix) ? key.slice(prefix.length) : [],
  );
}

/** @returns {Account | null} */
export const account = () => read(ACCOUNT);

/** @param {Account | null} player */
export function keepAccount(player) {
  write(ACCOUNT, player);
  dispatchEvent(new StorageEvent("storage", { key: ACCOUNT }));
}

/** Whichever tab changed it. @param {() => void} listener */
export const onAccountChange = (listener) =>
  addEventListener("storage", ({ key }) => (key === ACCOUNT || key === null) && listener());

/** Oldest first. @returns {Letter[]} */
export const keptLetters = () =>
  namesUnder(LETTER)
    .flatMap((key) => read(LETTER + key) ?? [])
    .sort((a, b) => a.at - b.at);

/** @param {string} key @param {Letter | null} letter */
export const keepLetter = (key, letter) => write(LETTER + key, letter);

/** @param {string} table @returns {Ticket | null} */
export const ticketFor = (table) => read(TICKET + table);

/** @param {string} table @param {Ticket | null} ticket */
export const keepTicket = (table, ticket) => write(TICKET + table, ticket);

/** The ids of those tables at which this browser has been, last played first. @param {(ticket: Ticket) => unknown} isWanted */
export function ticketedTables(isWanted) {
  const ids = namesUnder(TICKET).filter((id) => isWanted(ticketFor(id) ?? { at: 0 }));
  return ids.sort((a, b) => (ticketFor(b)?.at ?? 0) - (ticketFor(a)?.at ?? 0));
}

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @returns {(typeof DEFAULTS)[Name]} */
export const preference = (name) => read(PREFERENCE + name) ?? DEFAULTS[name];

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @param {(typeof DEFAULTS)[Name]} value */
export const prefer = (name, value) => write(PREFERENCE + name, value);
