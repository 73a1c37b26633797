// What this browser keeps: who the player is, seats with their receipts, commands that are still
// on their way, the server as it was first met, and preferences.
//
// A token is forgotten only when it is known to be revoked or expired. Any other refusal may pass, as when the
// address serves another data folder during a restore, and the token may be its handle's only one.

/** @typedef {{token?: string, at: number, receipt?: string, over?: boolean, shared?: boolean, claimedBy?: string}} Ticket */
/** @typedef {{handle: string, token: string}} Account */
/** @typedef {{label: string, path: string, method?: string, body?: any, token?: string, key: string, at: number, effect?: string, table?: string, about?: any}} Letter */
/** @typedef {{keys: string[], checkpoint: string}} KnownServer */

const ACCOUNT = "drey.account";
const EARLIER_ACCOUNTS = "drey.accounts";
const RECOVERY_CODE = "drey.recovery.";
const SERVER = "drey.server";
const LETTER = "drey.unsent.";
const TICKET = "drey.table.";
const PREFERENCE = "drey.preference.";

const DEFAULTS = {
  name: "",
  theme: "",
  pace: "steady",
  /** For the games that have no switch of their own in `memoryAids` yet. */
  memoryAid: true,
  memoryAids: /** @type {Record<string, boolean>} */ ({}),
  lessons: true,
  learned: /** @type {string[]} */ ([]),
  checked: /** @type {string[]} */ ([]),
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

/** Why each token was refused that this visit does without. @type {Map<string | undefined, string>} */
const refusals = new Map();

/** As the browser tells every other tab. @param {string} key */
const tellThisTab = (key) => dispatchEvent(new StorageEvent("storage", { key }));

/** @returns {Account | null} */
export function account() {
  const player = read(ACCOUNT);
  return refusals.has(player?.token) ? null : player;
}

/** The handle that this browser keeps, while the server refuses it. @returns {(Account & {isBarred: boolean}) | null} */
export function refusedAccount() {
  const player = read(ACCOUNT);
  const code = refusals.get(player?.token);
  return code ? { ...player, isBarred: code === "player_barred" } : null;
}

/** Those whose place another handle has taken. @returns {Account[]} */
export const earlierAccounts = () => read(EARLIER_ACCOUNTS) ?? [];

/** @param {Account} player */
export function keepAccount(player) {
  const all = [read(ACCOUNT) ?? [], earlierAccounts()].flat();
  write(
    EARLIER_ACCOUNTS,
    all.filter(({ token }) => token !== player.token),
  );
  write(ACCOUNT, player);
  tellThisTab(ACCOUNT);
}

/** Only from when it is made until the player says that they have kept it. @param {string} handle @returns {string | null} */
export const recoveryCodeOf = (handle) => read(RECOVERY_CODE + handle);

/** @param {string} handle @param {string | null} code */
export function keepRecoveryCode(handle, code) {
  write(RECOVERY_CODE + handle, code);
  tellThisTab(RECOVERY_CODE + handle);
}

/** Whichever tab changed it. @param {() => void} listener @param {AbortSignal} signal */
export const onRecoveryCode = (listener, signal) =>
  addEventListener("storage", ({ key }) => key?.startsWith(RECOVERY_CODE) && listener(), {
    signal,
  });

/** Whether the browser has promised not to clear this storage by itself. */
export const isKeptForGood = async () => (await navigator.storage?.persisted()) === true;

/** Some browsers decide by themselves, and some ask the player. */
export const askToKeepForGood = async () => (await navigator.storage?.persist()) === true;

/** For a token that is revoked. @param {string | undefined} token @param {string} [table] where it may be a seat's */
export function forgetToken(token, table) {
  if (table && ticketFor(table)?.token === token) keepTicket(table, null);
  write(
    EARLIER_ACCOUNTS,
    earlierAccounts().filter((each) => each.token !== token),
  );
  if (!token || read(ACCOUNT)?.token !== token) return;
  keepRecoveryCode(read(ACCOUNT).handle, null);
  write(ACCOUNT, null);
  tellThisTab(ACCOUNT);
}

/** Does without a token that the server refused, and says whether it did. @param {string} token @param {{code: string}} problem @param {string} [table] */
export function noteRefusal(token, { code }, table) {
  if (code === "token_revoked" || code === "token_expired") forgetToken(token, table);
  else if (code === "invalid_token" || code === "player_barred") {
    const wasInUse = account()?.token === token;
    refusals.set(token, code);
    if (wasInUse) tellThisTab(ACCOUNT);
  } else return false;
  return true;
}

/** For a player's token that works again. @param {string} token */
export function takeBackToken(token) {
  refusals.clear();
  if (account()?.token === token) tellThisTab(ACCOUNT);
}

/** @returns {KnownServer | null} */
export const knownServer = () => read(SERVER);

/** @param {KnownServer} server */
export const keepKnownServer = (server) => write(SERVER, server);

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

/** @param {string} table @param {Partial<Ticket>} news */
export function amendTicket(table, news) {
  keepTicket(table, { at: 0, ...ticketFor(table), ...news });
  tellThisTab(TICKET + table);
}

/** Whether it holds a guest's seat, which is not the present player's by now. @param {Ticket} ticket */
export const isGuests = ({ token, claimedBy }) =>
  Boolean(token) && !(claimedBy && claimedBy === account()?.handle);

/** The seat's own, or else the player's. @param {string} table */
export function tokenFor(table) {
  const ticket = ticketFor(table);
  return ticket && isGuests(ticket) && !refusals.has(ticket.token)
    ? ticket.token
    : account()?.token;
}

/** The ids of those tables at which this browser has been, last played first. @param {(ticket: Ticket) => unknown} isWanted */
export function ticketedTables(isWanted) {
  const ids = namesUnder(TICKET).filter((id) => isWanted(ticketFor(id) ?? { at: 0 }));
  return ids.sort((a, b) => (ticketFor(b)?.at ?? 0) - (ticketFor(a)?.at ?? 0));
}

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @returns {(typeof DEFAULTS)[Name]} */
export const preference = (name) => read(PREFERENCE + name) ?? DEFAULTS[name];

/** @template {keyof typeof DEFAULTS} Name @param {Name} name @param {(typeof DEFAULTS)[Name]} value */
export const prefer = (name, value) => write(PREFERENCE + name, value);
