// Judges a finished table from its evidence alone. The page and `verify.js` both run this.

import { checkDealReceipt, judgeDeal, readCut } from "./cut.js";
import { checkChain, checkChance, checkSignature, readHistory } from "./history.js";
import { checkKept } from "./kept.js";
import { checkGrowth, checkProofs } from "./ledger.js";
import { demand, Fault } from "./notation.js";

export const UNCHECKED =
  "Not checked: the game’s rules, which also say what is in each pile and who gets which card, and the bots’ moves.";

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Evidence} evidence @returns {Promise<Verdict>} */
async function examine(evidence) {
  const {
    history,
    seat,
    keys = [],
    receipts = [],
    seen = [],
    moves = [],
    proofs,
    growth = [],
  } = evidence;
  demand(
    !evidence.withheld,
    "vanished",
    `the server withheld part of the record: ${evidence.withheld}`,
  );
  demand(typeof history === "string", "unreadable", "it holds no history");
  const events = readHistory(history);
  await checkChain(events);
  const cut = await readCut(events);
  const draws = await checkChance(events, cut.entropy);
  const signer = await checkSignature(events);
  checkKept(events, evidence);
  for (const receipt of receipts) if ("entropy" in receipt) await checkDealReceipt(cut, receipt);
  demand(
    !keys.length || keys.includes(signer),
    "key",
    `another key signed: ${signer}`,
    events.length,
  );

  const signers = keys.length ? keys : [signer];
  const isEntered = proofs && events.some(({ type }) => type === "table_started");
  const entry = isEntered ? await checkProofs(events, proofs, signers) : undefined;
  if (isEntered)
    for (const each of growth)
      await checkGrowth(each, proofs[proofs.length - 1].checkpoint, signers);

  const own = events.filter(
    ({ type, data }) => type === "move_made" && data.seat === seat && data.by === "human",
  );
  const checked = [
    `${counted(events.length, "event")} form one chain, signed by ${keys.length ? "the server’s known key" : `${signer}, which was not checked against a known key`}.`,
    `${counted(draws, "shuffle")} follow from the entropy, and from the secret that the server fixed at the start.`,
    seen.length && `${counted(seen.length, "event")} that you were shown are in the history.`,
    own.length &&
      `Your seat made ${counted(own.length, "move")}. ${moves.length === own.length ? "Each is" : `${moves.length} of them are`} on record as sent by this browser.`,
    isEntered && `Its end is entry ${entry} of the public ledger.`,
    isEntered && growth.length && "The ledger has only grown since you last saw it.",
  ];
  return {
    ...judgeDeal(events, cut, evidence),
    checked: checked.filter((line) => typeof line === "string"),
  };
}

/** @param {Evidence} evidence @returns {Promise<Verdict>} */
export async function check(evidence) {
  try {
    return await examine(evidence);
  } catch (error) {
    // All of it may come from a cheat, who must not get off by sending what trips a check up.
    const { kind, message } =
      error instanceof Fault
        ? error
        : new Fault("shape", `something in it is malformed (${error})`);
    return {
      fault: { kind, detail: message },
      deal: "unproved",
      reason: "A check failed.",
      checked: [],
    };
  }
}
