// The tables of whoever uses this browser, as a guest or as a player, kept up to date on every screen.

import { lookAt } from "./accounting.js";
import { audit } from "./audit.js";
import { claimGuestSeats } from "./claims.js";
import { answerCut } from "./cut.js";
import { ALWAYS, get, Problem, sleep, unlessRefused, withQuery } from "./http.js";
import { presentKeys } from "./keys.js";
import { hasLine, onLine } from "./lines.js";
import { asPlayer, holderOf, playersTables } from "./players.js";
import { recordsWith } from "./records.js";
import { findOffers } from "./rematches.js";
import {
  account,
  forgetToken,
  isGuests,
  knownServer,
  noteRefusal,
  onAccountChange,
  refusedAccount,
  takeBackToken,
  ticketedTables,
  tokenFor,
} from "./storage.js";
import { PAGE_SIZE, TableClient } from "./tables.js";

const IN_VIEW = 3000;
const WITH_NO_FEED = 5000;
const WITH_A_FEED = 15_000;
const BEFORE_THE_DEAL = 1000;
const MOST_BEFORE_THE_DEAL = 5;
const LEAST_PAUSE = 400;

/** Fires `change` when `openTables` or `alarms` has been renewed, and `signed-out` if the player's token was revoked. */
export const own = new EventTarget();

/** @type {{openTables: View[], alarms: string[]}} */
const known = { openTables: [], alarms: [] };

/** Those that are not over, as far as they are known. */
export const openTables = () => known.openTables;

/** The ids of the tables at which a check has failed. */
export const alarms = () => known.alarms;

/** Seats' tokens that were refused are kept: their table may be on another server that had this address. */
const strangers = new Set();
/** The tables that are being checked. */
const audited = new Set();
let isInView = false;
let wake = () => {};

/** @param {string} id */
const isStrange = (id) => strangers.has(`${id} ${tokenFor(id)}`);

/** @param {string[]} ids @param {AbortSignal} signal @returns {Promise<View[]>} */
async function guestViews(ids, signal) {
  const looks = ids
    .filter((id) => !isStrange(id))
    .map(async (id) => {
      const table = new TableClient(id, signal);
      const view = await table.view().catch((error) => {
        if (error.code === "token_revoked") forgetToken(table.token, id);
        return unlessRefused(error);
      });
      if (!view) strangers.add(`${id} ${table.token}`);
      else if (view.ending) table.noteSeen(view);
      return view ?? [];
    });
  return (await Promise.all(looks)).flat();
}

/** @param {string} status */
async function playersViews(status) {
  const views = [];
  for (let cursor; account() && cursor !== null;) {
    const page = await playersTables({ status, cursor, limit: 100 }, ALWAYS);
    views.push(...page.items);
    cursor = page.next;
  }
  return views;
}

/** As during a restore. Its ignorance of a table says nothing. */
const isAnotherServer = async () =>
  !(await presentKeys()).some((key) => knownServer()?.keys.includes(key));

/**
 * Has each game checked that has ended out of sight, and gives those that go on and are in no list.
 * @param {View[]} listed @returns {Promise<View[]>}
 */
async function followUnlisted(listed) {
  const isUnlisted = (/** @type {string} */ id) =>
    !audited.has(id) && !listed.some((view) => view.id === id && !view.ending);
  const ids = (await recordsWith("open")).map(({ id }) => id).filter(isUnlisted);
  const looks = ids.map(async (id) => {
    const view = await lookAt(id);
    if (view && !view.ending) return view.you === null ? [] : view;
    audited.add(id);
    if (view || !(await isAnotherServer())) audit(id, view ?? undefined).then(wake, unlessRefused);
    return [];
  });
  return (await Promise.all(looks)).flat();
}

async function renew() {
  const refused = refusedAccount();
  if (refused && (await holderOf(refused.token, ALWAYS).catch(unlessRefused)))
    takeBackToken(refused.token);
  // In this order, a table that starts in between is seen twice and not missed.
  const views = [
    ...(await playersViews("waiting")),
    ...(await playersViews("playing")),
    ...(await guestViews(
      ticketedTables((ticket) => isGuests(ticket) && !ticket.over),
      ALWAYS,
    )),
  ];
  views.forEach(answerCut);
  views.push(...(await followUnlisted(views)));
  views.unshift(...(await findOffers((id) => !isStrange(id))));
  known.alarms = (await recordsWith("alarm")).map(({ id }) => id);
  known.openTables = [...new Map(views.map((view) => [view.id, view])).values()].filter(
    ({ ending }) => !ending,
  );
  own.dispatchEvent(new Event("change"));
}

/** Runs `step` for ever, whatever the server refuses. @param {() => Promise<unknown>} step */
async function keepUp(step) {
  for (;;) {
    const token = account()?.token;
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const isOwn = token && token === account()?.token;
      if (!isOwn || !noteRefusal(token, error)) await sleep(IN_VIEW, ALWAYS);
      else if (!refusedAccount()) own.dispatchEvent(new Event("signed-out"));
    }
  }
}

async function renewAndRest() {
  const woken = new Promise((resolve) => (wake = () => resolve(null)));
  if (isInView || hasLine()) await renew();
  await sleep(LEAST_PAUSE, ALWAYS);
  const rest = isInView ? IN_VIEW : account() ? WITH_A_FEED : WITH_NO_FEED;
  await Promise.race([woken, sleep(rest, ALWAYS)]);
}

let asSamePlayer = new AbortController();

/** The player's feed asks for their cuts, and says when to look again. */
async function listen() {
  if (!account() || !hasLine()) return sleep(1000, ALWAYS);
  const { signal: same } = (asSamePlayer = new AbortController());
  const following = onLine(same, async (signal) => {
    for (let after = "now"; ;) {
      const wait = after === "now" ? 0 : 25;
      const { items, next } = await get(withQuery("v1/me/feed", { after, wait }), asPlayer(signal));
      for (const { type, view } of items) if (type === "your_cut") answerCut(view);
      // What came before the first cursor is in the lists.
      if (items.length || !wait) wake();
      after = next;
    }
  });
  await following.catch((error) => same.aborted || Promise.reject(error));
}

/** A guest has no feed to ask for the cut, and a step of it lasts only a few seconds. */
async function awaitDeals() {
  const ids = ticketedTables(({ token, over, receipt }) => token && !over && !receipt);
  for (const view of hasLine()
    ? await guestViews(ids.slice(0, MOST_BEFORE_THE_DEAL), ALWAYS)
    : []) {
    answerCut(view);
    if (!view.state) continue;
    new TableClient(view.id, ALWAYS).noteSeen(view);
    wake();
  }
  await sleep(BEFORE_THE_DEAL, ALWAYS);
}

async function claimAndRest() {
  await claimGuestSeats();
  await sleep(BEFORE_THE_DEAL, ALWAYS);
}

export function watchOwnTables() {
  onAccountChange(() => asSamePlayer.abort());
  [renewAndRest, listen, awaitDeals, claimAndRest].forEach(keepUp);
}

export const lookAgain = () => wake();

/** While a screen shows them, they are renewed more often. @param {() => void} redraw @param {AbortSignal} signal */
export function showOwnTables(redraw, signal) {
  isInView = true;
  signal.addEventListener("abort", () => (isInView = false));
  own.addEventListener("change", redraw, { signal });
  wake();
}

const GUEST = "guest ";

/** A player's come first, and then those played as a guest. @param {string | undefined} cursor @param {AbortSignal} signal @returns {Promise<Paged<View>>} */
export async function finishedTables(cursor, signal) {
  const ids = ticketedTables((ticket) => isGuests(ticket) && ticket.over);
  if (account() && !cursor?.startsWith(GUEST)) {
    const page = await playersTables({ status: "finished", cursor, limit: PAGE_SIZE }, signal);
    if (page.items.length) return { ...page, next: page.next ?? (ids.length ? `${GUEST}0` : null) };
  }
  const from = cursor?.startsWith(GUEST) ? Number(cursor.slice(GUEST.length)) : 0;
  const to = from + PAGE_SIZE;
  return {
    items: await guestViews(ids.slice(from, to), signal),
    next: to < ids.length ? GUEST + to : null,
  };
}
