// What this browser did and saw at each table, to hold its history to. It is in IndexedDB, where a
// change is atomic across tabs, and there is room for every event.

/**
 * Each flag is 1 or absent, and has an index.
 * @typedef {object} TableRecord
 * @property {string} id
 * @property {Seat} [seat]
 * @property {string} [handle] of whoever cut, unless a guest
 * @property {string} [entropy]
 * @property {string} [pledge] once the server has taken it
 * @property {DealReceipt} [receipt]
 * @property {number} [revealedAt]
 * @property {Proof} [proof] from before the reveal
 * @property {string[]} [after] the tables that were not accounted for at the reveal
 * @property {LostTable[]} [doubts] those of them that had been lost by the first check
 * @property {{ply: number, move: AnyMove}[]} [moves] that the server accepted
 * @property {boolean} [gaveUp] whether this browser asked to leave, resign or abandon
 * @property {string} [lost] why this table's reveal is not accounted for
 * @property {Evidence} [evidence] of a check that failed
 * @property {1} [open] it has yet to be checked
 * @property {1} [alarm] something is wrong, and the player has not put that away
 * @property {1} [owed] it is lost, and no later deal has been doubted for that yet
 */

const FLAGS = /** @type {const} */ (["open", "alarm", "owed"]);

/** A browser may refuse storage. Then records last until the page is closed, with no events. @type {Map<string, TableRecord>} */
const unsaved = new Map();

/** @type {Promise<IDBDatabase | null>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("drey", 1);
  opening.onupgradeneeded = () => {
    const tables = opening.result.createObjectStore("tables", { keyPath: "id" });
    for (const flag of FLAGS) tables.createIndex(flag, flag);
    opening.result.createObjectStore("seen");
  };
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = reject;
}).catch(() => null);

/**
 * Gives the result of `work`'s request once all is stored, or undefined if storage is refused.
 * @param {"tables" | "seen"} name @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest | void} work
 */
async function transact(name, mode, work) {
  const opened = await database;
  if (!opened) return undefined;
  return new Promise((resolve, reject) => {
    const transaction = opened.transaction(name, mode);
    const request = work(transaction.objectStore(name));
    transaction.oncomplete = () => resolve(request?.result ?? null);
    transaction.onabort = reject;
  }).catch(() => undefined);
}

/** @param {string} id @returns {Promise<TableRecord>} */
export const recordOf = async (id) =>
  unsaved.get(id) ?? (await transact("tables", "readonly", (store) => store.get(id))) ?? { id };

/** @param {(typeof FLAGS)[number]} flag @returns {Promise<TableRecord[]>} */
export async function recordsWith(flag) {
  /** @type {TableRecord[]} */
  const saved = (await transact("tables", "readonly", (store) => store.index(flag).getAll())) ?? [];
  return [...saved.filter(({ id }) => !unsaved.has(id)), ...unsaved.values()].filter(
    (each) => each[flag],
  );
}

/** Gives the record as it then stands. @param {string} id @param {(record: TableRecord) => Partial<TableRecord> | false | undefined} change */
export async function amend(id, change) {
  /** @type {TableRecord} */
  let record = { id };
  const isSaved =
    !unsaved.has(id) &&
    undefined !==
      (await transact("tables", "readwrite", (store) => {
        const reading = store.get(id);
        reading.onsuccess = () => {
          record = reading.result ?? record;
          const news = change(record);
          if (news) store.put((record = { ...record, ...news }));
        };
      }));
  if (isSaved) return record;
  record = unsaved.get(id) ?? record;
  unsaved.set(id, (record = { ...record, ...change(record) }));
  return record;
}

/** @param {string} id */
const eventsOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** An event is its own key, so that two that differ at one version are both kept. @param {string} id @param {TableEvent[]} events */
export const keepSeen = (id, events) =>
  transact("seen", "readwrite", (store) => {
    for (const event of events)
      store.put(0, [id, event.version, JSON.stringify({ ...event, text: undefined })]);
  });

/** @param {string} id @returns {Promise<TableEvent[]>} */
export async function seenAt(id) {
  const keys =
    (await transact("seen", "readonly", (store) => store.getAllKeys(eventsOf(id)))) ?? [];
  return keys.map((/** @type {string[]} */ key) => JSON.parse(key[2]));
}

/** @param {string} id */
export const forgetSeen = (id) =>
  transact("seen", "readwrite", (store) => store.delete(eventsOf(id)));
