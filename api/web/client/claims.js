// A guest's games come along to whichever handle this browser plays as. Nothing need be remembered
// of a claim on its way: it is safe to repeat, and is made for as long as a ticket lacks one.

import { ALWAYS, request, tablePath, unlessRefused } from "./http.js";
import { account, amendTicket, ticketedTables, ticketFor } from "./storage.js";

/** As where the player has another seat at that table. */
const refused = new Set();

/** A limit on calls passes, so the claim is then made again. @param {{status?: number}} error */
function unlessFinal(error) {
  if (error.status === 429) throw error;
  return unlessRefused(error);
}

/** @param {import("./storage.js").Ticket | null} ticket */
const isUnclaimed = (ticket) => ticket?.token && !ticket.claimedBy;

/** @param {string} id */
export async function claimGuestSeat(id) {
  const [player, ticket] = [account(), ticketFor(id)];
  const claim = `${player?.handle} ${ticket?.token}`;
  if (!player || !isUnclaimed(ticket) || refused.has(claim)) return;
  const body = { seat_token: ticket?.token };
  const call = { signal: ALWAYS, token: player.token, method: "POST", body };
  if (await request(`${tablePath(id)}/claim`, call).catch(unlessFinal))
    amendTicket(id, { claimedBy: player.handle });
  else refused.add(claim);
}

export async function claimGuestSeats() {
  if (account()) for (const id of ticketedTables(isUnclaimed)) await claimGuestSeat(id);
}
