// The cut as a history records it, and what that proves of the deal.

import { demand, sha256 } from "./notation.js";

/**
 * @typedef {object} Cut
 * @property {string[]} entropy all that feeds the shuffles, in order
 * @property {Seat[]} seats those that asked to cut
 * @property {Map<Seat, string>} pledges
 * @property {Map<Seat, {entropy: string, version: number}>} reveals
 * @property {number} pledgedAt the version at which the step of pledges ended, or 0
 * @property {number} revealedAt the same for the step of reveals
 */

/** Holds the events before the deal to their order, on which the proof rests. @param {RecordedEvent[]} events */
export async function readCut(events) {
  /** @type {Cut} */
  const cut = {
    entropy: [],
    seats: [],
    pledges: new Map(),
    reveals: new Map(),
    pledgedAt: 0,
    revealedAt: 0,
  };
  const { pledges, reveals } = cut;
  const asking = new Set();
  let step = "seating";
  for (const { version, type, data } of events) {
    /** @param {boolean} holds */
    const inOrder = (holds) => demand(holds, "rule", `this ${type} is out of order`, version);
    if (type === "seat_taken" || type === "seat_vacated" || type === "table_started") {
      inOrder(step === "seating");
      if (typeof data.entropy === "string") cut.entropy.push(data.entropy);
      if (data.cut) asking.add(data.seat);
      else asking.delete(data.seat);
      if (type === "table_started")
        [step, cut.seats] = ["pledge", [...asking].sort((a, b) => a - b)];
    } else if (type === "cut_pledged") {
      inOrder(step === "pledge" && asking.has(data.seat) && !pledges.has(data.seat));
      pledges.set(data.seat, data.pledge);
    } else if (type === "cut_revealed") {
      inOrder(step === "reveal" && pledges.has(data.seat) && !reveals.has(data.seat));
      const fits = (await sha256(data.entropy)) === pledges.get(data.seat);
      demand(fits, "rule", "the reveal does not fit its pledge", version);
      reveals.set(data.seat, { entropy: data.entropy, version });
    } else if (type === "cut_timed_out") {
      inOrder(step === data.step);
    } else if (type === "pile_shuffled" || type === "play_began") {
      inOrder(step === "dealt");
    }
    const expired = type === "cut_timed_out" && data.step;
    if (step === "pledge" && (expired === step || pledges.size === asking.size))
      [step, cut.pledgedAt] = ["reveal", version];
    if (step === "reveal" && (expired === step || reveals.size === pledges.size))
      [step, cut.revealedAt] = ["dealt", version];
  }
  cut.entropy.push(...cut.seats.flatMap((seat) => reveals.get(seat)?.entropy ?? []));
  return cut;
}

/** A receipt's head is checked with the others. This is the rest: it was given when all else was bound. @param {Cut} cut @param {DealReceipt} receipt */
export async function checkDealReceipt(cut, { seat, version, entropy }) {
  const isOwn = cut.pledges.get(seat) === (await sha256(entropy));
  demand(
    isOwn,
    "receipt",
    `the pledge of seat ${seat} is not of the entropy that it gave`,
    version,
  );
  const until = cut.reveals.get(seat)?.version ?? (cut.revealedAt || Infinity);
  const wasDue = cut.pledgedAt > 0 && cut.pledgedAt <= version && version < until;
  demand(wasDue, "receipt", `seat ${seat} was asked to reveal when that was not due`, version);
}

/**
 * @param {RecordedEvent[]} events @param {Cut} cut @param {Evidence} evidence whose receipts hold
 * @returns {Pick<Verdict, "deal" | "reason">}
 */
export function judgeDeal(events, cut, { receipts = [], seat, lost = [] }) {
  const unproved = (/** @type {string} */ reason) => ({
    deal: /** @type {const} */ ("unproved"),
    reason,
  });
  /** @param {Seat[]} seats */
  const named = (seats) =>
    new Intl.ListFormat("en-GB").format(
      seats.map((each) => {
        const taken = events.findLast(
          ({ type, data }) => type === "seat_taken" && data.seat === each,
        );
        return each === seat ? "your seat" : `\u2068${taken?.data.name}\u2069`;
      }),
    );
  const unrevealed = [...cut.pledges.keys()].filter((each) => !cut.reveals.has(each));
  const unpledged = cut.seats.filter((each) => !cut.pledges.has(each));
  if (!events.some(({ type }) => type === "play_began")) return unproved("Nothing was dealt.");
  if (!cut.seats.length) return unproved("Nobody cut, so the server could have picked it.");
  if (unrevealed.length) {
    return unproved(
      `The history has a pledge and no reveal from ${named(unrevealed)}. Holding one back changes the deal.`,
    );
  }
  if (lost.length) {
    return unproved(
      `It may have been dealt in place of an earlier one. You had cut at table ${lost[0].table}, and ${lost[0].why}.`,
    );
  }
  if (receipts.some((receipt) => "entropy" in receipt))
    return { deal: "proved", reason: "You cut it after all else that feeds a shuffle was fixed." };
  if (unpledged.length) return unproved(`The history has no pledge from ${named(unpledged)}.`);
  return {
    deal: "cut",
    reason: cut.seats.some((each) => each === seat)
      ? "Your seat’s cut was not made in this browser. Only the device that made it can prove the deal."
      : "The history shows a whole cut, which only those who made it can vouch for.",
  };
}
