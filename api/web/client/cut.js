// This browser's part in the cut. Every view that the page gets passes through `answerCut`, on
// whatever screen and in whatever tab. Both steps are safe to repeat, so tabs need not agree.

import { checkOpened } from "../check/ledger.js";
import { hasWebCrypto } from "../check/notation.js";
import { sha256 } from "../check/sha256.js";
import { ALWAYS, get, randomHex, request, tablePath, unlessRefused } from "./http.js";
import { presentKeys } from "./keys.js";
import { amend, recordOf, recordsWith } from "./records.js";
import { account, knownServer, tokenFor } from "./storage.js";

/** The steps that this tab is taking. @type {Map<string, Promise<void>>} */
const steps = new Map();

/** Null if it is refused. @param {string} id @param {object} body @returns {Promise<View | null>} */
const post = (id, body) =>
  request(`${tablePath(id)}/cut`, {
    signal: ALWAYS,
    token: tokenFor(id),
    method: "POST",
    body,
  }).then(({ data }) => data, unlessRefused);

/** A new key is for the check at the end to object to. @param {View} view @param {Proof} proof */
async function showsOpening(view, proof) {
  const holdsUnder = (/** @type {string[]} */ keys) =>
    checkOpened(view, proof, keys).catch(() => false);
  if (!(await hasWebCrypto())) return Boolean(proof.opened);
  return (await holdsUnder(knownServer()?.keys ?? [])) || holdsUnder(await presentKeys());
}

/** The server's signed word that the table was opened, in case it is denied later. @param {View} view */
async function keepProof(view) {
  const proof = await get(`${tablePath(view.id)}/proof`, { signal: ALWAYS }).catch(unlessRefused);
  if (proof && (await showsOpening(view, proof)))
    await amend(view.id, (record) => !record.proof && { proof });
}

/** Refused where another of the player's devices was first, which then makes the cut. @param {View} view @param {string} entropy */
async function pledge(view, entropy) {
  const body = { pledge: sha256(entropy) };
  const [answer] = await Promise.all([post(view.id, body), keepProof(view)]);
  if (answer) await amend(view.id, () => body);
  return answer;
}

/** @param {View} view @param {Seat} seat */
async function beginCut(view, seat) {
  const { id } = view;
  const fresh = {
    entropy: randomHex(),
    seat,
    handle: account()?.handle,
    open: /** @type {const} */ (1),
  };
  const { entropy } = await amend(id, (record) => !record.entropy && fresh);
  const next = await pledge(view, String(entropy));
  if (next?.id === id && next.cut?.step === "reveal") await answerCut(next);
}

/** @param {View} view @param {Seat} seat */
async function reveal(view, seat) {
  const { id, version, head } = view;
  const { entropy, pledge: taken, proof } = await recordOf(id);
  // A reload may have lost the answer to the pledge.
  if (!entropy || !((taken && proof) || (await pledge(view, entropy)))) return;
  // A table that is in no ledger could be dropped with no trace, once its deal is known.
  if (!(await recordOf(id)).proof) return;
  const earlier = [...(await recordsWith("open")), ...(await recordsWith("owed"))];
  const after = earlier.flatMap((each) => (each.receipt && each.id !== id ? each.id : []));
  const receipt = { table: id, seat, version, head, entropy };
  // The first receipt stands. A server that asks again after another history has rewound the table.
  await amend(id, (record) => !record.receipt && { receipt, after, revealedAt: Date.now() });
  await post(id, { entropy });
}

/** Takes the step of the cut that the view asks of its viewer, if any. @param {View} view @returns {Promise<void>} */
export async function answerCut(view) {
  const { id, cut, you } = view;
  if (you === null || !cut?.awaited.includes(you)) return;
  // A program's cut is its own to make, though its owner looks on.
  if (view.seats[you].player?.kind === "program") return;
  const key = `${id} ${cut.step}`;
  const step = cut.step === "pledge" ? beginCut : reveal;
  if (!steps.has(key))
    steps.set(
      key,
      step(view, you).finally(() => steps.delete(key)),
    );
  await steps.get(key);
}
