// The server's keys and its ledger as this browser first met them, which later games are held to.

import { ALWAYS, get } from "./http.js";
import { keepKnownServer, knownServer } from "./storage.js";

const PUBLIC = { signal: ALWAYS };

/** @returns {Promise<string[]>} */
export const presentKeys = async () =>
  (await get("v1/keys", PUBLIC)).items.map((/** @type {any} */ key) => key.public_key);

/** Holds the server to its keys and its ledger as they are now, and no longer to an earlier ledger. */
export async function trustServer() {
  const [keys, checkpoint] = await Promise.all([
    presentKeys(),
    get("v1/ledger/checkpoint", PUBLIC),
  ]);
  keepKnownServer({ keys: [...new Set([...(knownServer()?.keys ?? []), ...keys])], checkpoint });
}

/** At the first visit, which is before any game. */
export async function meetServer() {
  if (!knownServer()) await trustServer();
}
