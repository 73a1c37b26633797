// A guest's games come along to whichever handle this browser plays as. Nothing need be remembered
// of a claim on its way: it is safe to repeat, and is made for as long as a ticket lacks one.

import { ALWAYS, request, unlessRefused } from "./http.js";
import { account, amendTicket, ticketedTables, ticketFor } from "./storage.js";

/** As where the player has another seat at that table. */
const refused = new Set();

/** A limit on calls passes, so the claim is then made again. @param {{status?: number}} error */
function unlessFinal(error) {
  if (error.status === 429) throw error;
  return unlessRefused(error);
}

export async function claimGuestSeats() {
  const player = account();
  if (!player) return;
  const { handle, token } = player;
  for (const id of ticketedTables((ticket) => ticket.token && !ticket.claimedBy)) {
    const body = { seat_token: ticketFor(id)?.token };
    const claim = `${handle} ${body.seat_token}`;
    if (refused.has(claim)) continue;
    const call = { signal: ALWAYS, token, method: "POST", body };
    if (await request(`v1/tables/${encodeURIComponent(id)}/claim`, call).catch(unlessFinal))
      amendTicket(id, { claimedBy: handle });
    else refused.add(claim);
  }
}
