// A server that dislikes a deal could drop that table, and seat the player at another whose own cut
// is flawless. So every reveal must be accounted for by a game that is really played.

import { ALWAYS, get, sleep, tablePath, unlessRefused } from "./http.js";
import { amend, recordOf } from "./records.js";
import { account, ticketFor, tokenFor } from "./storage.js";

/** @typedef {import("./records.js").TableRecord} TableRecord */

// Longer than both steps of a cut.
const SECONDS_TO_DEAL = 12;
const DAY = 86_400_000;

/** It casts doubt on the next deal, but is no cause for alarm: another device may have asked. */
export const ENDED_EARLY = "it was ended early, which this browser had not asked for";

/** Null if the server will not show it. @param {string} id @param {string} [query] @returns {Promise<View | null>} */
export async function lookAt(id, query = "text=true") {
  /** @param {string} [token] */
  const look = (token) =>
    get(`${tablePath(id)}?${query}`, { signal: ALWAYS, token }).catch(unlessRefused);
  return (await look(tokenFor(id))) ?? (tokenFor(id) ? look() : null);
}

/** @param {TableRecord} record @param {DealReceipt} receipt */
async function whyLost({ id, handle, gaveUp, moves, revealedAt = 0 }, { seat, version, head }) {
  let view = await lookAt(id);
  for (let waited = 0; view?.cut && waited < SECONDS_TO_DEAL; waited++) {
    await sleep(1000, ALWAYS);
    view = await lookAt(id);
  }
  if (!view) return "the server no longer shows it";
  if (view.cut) return "it was never dealt";
  if ((await lookAt(id, `at=${version}`))?.head !== head) return "its past has changed since";
  const isSameHolder = ticketFor(id)?.token || (handle && handle === account()?.handle);
  if (!view.ending && isSameHolder && view.you !== seat) return "your seat there is gone";
  const layIdle = view.ending === "idle" && Date.now() - revealedAt > DAY;
  const wasResigned = !moves && ["asked", "left"].includes(view.seats[seat].resignation ?? "");
  if (!gaveUp && ((view.status === "abandoned" && !layIdle) || wasResigned)) return ENDED_EARLY;
  return undefined;
}

/** The table's record, which says if it is `lost`. @param {string} id */
export async function accountFor(id) {
  const record = await recordOf(id);
  const why = record.open && record.receipt && (await whyLost(record, record.receipt));
  if (!why) return record;
  const alarm = why === ENDED_EARLY ? undefined : 1;
  return amend(id, ({ lost }) =>
    lost ? { open: undefined } : { lost: why, open: undefined, alarm, owed: 1 },
  );
}
