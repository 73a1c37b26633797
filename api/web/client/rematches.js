// Which seat at a rematch is this browser's. A guest's is known only to the table before it.

import { sha256 } from "../check/sha256.js";
import { ALWAYS, unlessRefused } from "./http.js";
import { account, ticketedTables } from "./storage.js";
import { PAGE_SIZE, TableClient } from "./tables.js";

const LATELY = 3_600_000;

/** The rematches that hold a seat for this browser, with that seat. @type {Map<string, Seat | null>} */
let offers = new Map();

/** The seat that is held for whoever uses this browser. @param {Listing} table */
export const seatHeld = ({ id, status, seats }) =>
  status === "waiting"
    ? seats.find(
        ({ seat, held, invited }) =>
          held && (invited ? invited === account()?.handle : offers.get(id) === seat),
      )
    : undefined;

/** @param {View} view @param {string} id of an earlier table */
export const follows = (view, id) => view.follows.includes(sha256(id));

/** A guest has no feed, so the tables that were lately shared with other people are asked. @param {(id: string) => boolean} isKnown @returns {Promise<View[]>} */
export async function findOffers(isKnown) {
  const ids = ticketedTables(({ over, shared, at }) => over && shared && Date.now() - at < LATELY);
  const asking = ids
    .slice(0, PAGE_SIZE)
    .filter(isKnown)
    .map((id) => new TableClient(id, ALWAYS).nextTable().catch(unlessRefused));
  const found = (await Promise.all(asking)).flatMap((next) =>
    next?.standing === "held" && next.table ? { view: next.table, seat: next.seat } : [],
  );
  offers = new Map(found.map(({ view, seat }) => [view.id, seat]));
  return found.map(({ view }) => view);
}

/** The earlier table through which this browser has a place at this rematch. @param {View} view @param {AbortSignal} signal */
export async function wayInto(view, signal) {
  if (!view.follows.length) return null;
  for (const id of ticketedTables(() => true).filter((each) => follows(view, each))) {
    const old = new TableClient(id, signal);
    const next = await old.nextTable().catch(unlessRefused);
    if (next?.table?.id === view.id && next.seat !== null) return { ...next, old };
  }
  return null;
}
