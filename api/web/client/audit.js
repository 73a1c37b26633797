// Gathers the evidence of a table that is over, and has it checked.

import { sizeOf } from "../check/ledger.js";
import { pathFromTiles } from "../check/merkle.js";
import { hasWebCrypto } from "../check/notation.js";
import { accountFor, ENDED_EARLY } from "./accounting.js";
import { ALWAYS, get, Problem, tablePath } from "./http.js";
import { meetServer } from "./keys.js";
import { amend, forgetSeen, seenAt } from "./records.js";
import { keepKnownServer, knownServer, prefer, preference, ticketFor } from "./storage.js";

/** @typedef {{evidence: Evidence, verdict: Verdict | null, lost?: string}} Finding no verdict if this browser cannot check */

const TABLES_WITH_EVENTS = 20;
const PUBLIC = { signal: ALWAYS };

/** @param {string} earlier @param {string} latest two checkpoints @returns {Promise<Growth>} */
async function growthSince(earlier, latest) {
  const [then, now] = [sizeOf(earlier), sizeOf(latest)];
  if (!then || then > now) return { checkpoint: earlier };
  const tile = (/** @type {string} */ path) => get(`v1/ledger/${path}`, { ...PUBLIC, as: "bytes" });
  return { checkpoint: earlier, ...(await pathFromTiles(then - 1, now, tile)) };
}

/** The earlier tables in whose place this one may have been dealt. They are settled once. @param {import("./records.js").TableRecord} record */
async function doubtsAbout({ id, after = [], doubts }) {
  if (doubts || !after.length) return doubts ?? [];
  const earlier = await Promise.all(after.map(accountFor));
  const found = earlier.flatMap(({ id: table, lost: why, receipt, proof }) =>
    why ? { table, why, receipt, proof } : [],
  );
  await amend(id, () => ({ doubts: found }));
  for (const { table } of found) await amend(table, () => ({ owed: undefined }));
  return found;
}

/** @param {import("./records.js").TableRecord} record @param {View} [view] the last one shown @returns {Promise<Evidence>} */
async function gather(record, view) {
  const { id, pledge, receipt, proof, moves } = record;
  const path = tablePath(id);
  await meetServer();
  // Read before the new proof is fetched, so that no other check can have kept a later one.
  const known = knownServer();
  const [version, head] = ticketFor(id)?.receipt?.split(":") ?? [];
  /** @type {Evidence} */
  const evidence = {
    drey_evidence: 1,
    table: id,
    seat: record.seat ?? view?.you ?? undefined,
    keys: known?.keys,
    receipts: [receipt ?? [], head ? { version: Number(version), head } : []].flat(),
    pledge,
    moves,
    shown: view && { game: view.game, commitment: view.commitment, result: view.result },
    lost: await doubtsAbout(record),
    proofs: proof ? [proof] : [],
    seen: await seenAt(id),
  };
  try {
    evidence.history = await get(`${path}/history`, { ...PUBLIC, as: "text" });
    if (!evidence.history?.includes('"table_started"')) return evidence;
    const latest = await get(`${path}/proof`, PUBLIC);
    evidence.proofs?.push(latest);
    const earlier = [known?.checkpoint ?? [], proof?.checkpoint ?? []].flat();
    // A path is worked out from tiles by hashing.
    if (!(await hasWebCrypto())) return evidence;
    evidence.growth = await Promise.all(
      earlier.map((each) => growthSince(each, latest.checkpoint)),
    );
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    evidence.withheld = error.message;
  }
  return evidence;
}

/** @param {Evidence} evidence @returns {Promise<Verdict | null>} */
async function judge(evidence) {
  if (!(await hasWebCrypto())) return null;
  const worker = new Worker(new URL("../check/worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    // Its files could not be loaded.
    worker.onerror = () => resolve(null);
    worker.postMessage(evidence);
  }).finally(() => worker.terminate());
}

/** Only the last few tables keep all their events. @param {string} id */
function forgetOlderThan(id) {
  const ids = [id, ...preference("checked").filter((other) => other !== id)];
  prefer("checked", ids.slice(0, TABLES_WITH_EVENTS));
  ids.slice(TABLES_WITH_EVENTS).forEach(forgetSeen);
}

/** @param {string} id @param {View} [view] @returns {Promise<Finding>} */
async function examine(id, view) {
  const record = await accountFor(id);
  const evidence = record.evidence ?? (await gather(record, view));
  const verdict = await judge(evidence);
  if (verdict?.fault) {
    // A failure stands whatever the server shows later, unless it may only have been a mishap.
    const stands = !evidence.withheld && verdict.fault.kind !== "key";
    const alarm = record.evidence ? record.alarm : 1;
    await amend(id, () => ({ open: undefined, alarm, evidence: stands ? evidence : undefined }));
  } else {
    const [known, checkpoint] = [knownServer(), evidence.proofs?.at(-1)?.checkpoint];
    if (verdict && known && checkpoint && sizeOf(checkpoint) > sizeOf(known.checkpoint))
      keepKnownServer({ ...known, checkpoint });
    await amend(
      id,
      ({ open, alarm, lost }) =>
        (open || alarm) && { open: undefined, alarm: lost ? alarm : undefined },
    );
    if (evidence.seen?.length) forgetOlderThan(id);
  }
  return { evidence, verdict, lost: record.lost === ENDED_EARLY ? undefined : record.lost };
}

/** One at a time, as each may move the known checkpoint on. @type {Promise<unknown>} */
let last = Promise.resolve();

/** @param {string} id @param {View} [view] the last one shown, if the server still shows one */
export function audit(id, view) {
  const finding = last.then(() => examine(id, view));
  last = finding.catch(() => {});
  return finding;
}
