// A browser opens six connections to one server, for all of its tabs together. So only the tabs
// that were used last keep lines open for news, and the others ask from time to time.

import { randomHex } from "./http.js";

// Each may hold two: a table's stream, and the player's feed.
const TABS_WITH_LINES = 2;

const tab = randomHex();
const others = new BroadcastChannel("drey.lines");
/** The tabs that have been used since this one. @type {Set<string>} */
const usedSince = new Set();
let right = new AbortController();

function reconsider() {
  if (usedSince.size >= TABS_WITH_LINES) right.abort();
  else if (right.signal.aborted) right = new AbortController();
}

function claim() {
  usedSince.clear();
  reconsider();
  others.postMessage({ tab, isUsed: true });
}

others.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data.isUsed) usedSince.add(data.tab);
  else usedSince.delete(data.tab);
  reconsider();
};
for (const type of ["focus", "pointerdown", "keydown"]) {
  addEventListener(type, () => usedSince.size && claim());
}
addEventListener("pagehide", () => others.postMessage({ tab, isUsed: false }));
claim();

export const hasLine = () => !right.signal.aborted;

/**
 * Runs what keeps a connection open, until it is done or this tab must give the line up.
 * @param {AbortSignal} signal @param {(signal: AbortSignal) => Promise<unknown>} listen
 */
export async function onLine(signal, listen) {
  const held = right.signal;
  try {
    await listen(AbortSignal.any([signal, held]));
  } catch (error) {
    if (signal.aborted || !held.aborted) throw error;
  }
}
