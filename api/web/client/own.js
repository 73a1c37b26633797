// The tables of whoever uses this browser, as a guest or as a player, kept up to date on every screen.

import { ALWAYS, get, Problem, sleep, unlessRefused, withQuery } from "./http.js";
import { hasLine, onLine } from "./lines.js";
import { asPlayer, playersTables } from "./players.js";
import { account, keepAccount, ticketedTables } from "./storage.js";
import { PAGE_SIZE, TableClient } from "./tables.js";

/** @typedef {import("./storage.js").Ticket} Ticket */

const IN_VIEW = 3000;
const IN_PASSING = 15_000;
const LEAST_PAUSE = 400;
const LATELY = 3_600_000;

/** Fires `change` when `openTables` has been renewed, and `refused` if the player's token has ended. */
export const own = new EventTarget();

/** Those that are not over. None until they are known. @type {View[] | null} */
export let openTables = null;

/** The tables whose rematch waits for an answer, by the id of that rematch. @type {Map<string, View>} */
export let rematches = new Map();

/** Tokens that were refused are kept: their table may be on another server that had this address. */
const strangers = new Set();
let isInView = false;
let wake = () => {};

/** @param {string[]} ids @param {AbortSignal} signal @returns {Promise<View[]>} */
async function guestViews(ids, signal) {
  const looks = ids
    .filter((id) => !strangers.has(id))
    .map(async (id) => {
      const table = new TableClient(id, signal);
      const view = await table.view().catch(unlessRefused);
      if (!view) strangers.add(id);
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

/** A guest has no feed, so the tables that were lately shared with other people are asked. */
async function findRematches() {
  const isLate = (/** @type {Ticket} */ { over, shared, at }) =>
    over && shared && Date.now() - at < LATELY;
  const looks = ticketedTables(isLate)
    .slice(0, PAGE_SIZE)
    .filter((id) => !strangers.has(id))
    .map(async (id) => {
      const next = await new TableClient(id, ALWAYS).nextTable().catch(unlessRefused);
      if (next?.status !== "waiting") return [];
      return (await guestViews([id], ALWAYS)).map((old) => /** @type {const} */ ([next.id, old]));
    });
  return new Map((await Promise.all(looks)).flat());
}

async function renew() {
  const offered = await findRematches();
  // In this order, a table that starts in between is seen twice and not missed.
  const views = [
    ...(await playersViews("waiting")),
    ...(await playersViews("playing")),
    ...(await guestViews(
      ticketedTables(({ token, over }) => token && !over),
      ALWAYS,
    )),
  ];
  openTables = [...new Map(views.map((view) => [view.id, view])).values()].filter(
    ({ ending }) => !ending,
  );
  rematches = offered;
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
      if (error.status === 401 && token && token === account()?.token) {
        keepAccount(null);
        own.dispatchEvent(new Event("refused"));
      }
      await sleep(IN_VIEW, ALWAYS);
    }
  }
}

async function renewAndRest() {
  const woken = new Promise((resolve) => (wake = () => resolve(null)));
  if (isInView || hasLine()) await renew();
  await sleep(LEAST_PAUSE, ALWAYS);
  await Promise.race([woken, sleep(isInView ? IN_VIEW : IN_PASSING, ALWAYS)]);
}

/** The player's feed says when to look again. */
async function listen() {
  const token = account()?.token;
  if (!token || !hasLine()) return sleep(1000, ALWAYS);
  await onLine(ALWAYS, async (signal) => {
    for (let after = "now"; token === account()?.token;) {
      const { items, next } = await get(
        withQuery("v1/me/feed", { after, wait: 25 }),
        asPlayer(signal),
      );
      if (items.length) wake();
      after = next;
    }
  });
}

export function watchOwnTables() {
  keepUp(renewAndRest);
  keepUp(listen);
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
  const ids = ticketedTables(({ token, over }) => token && over);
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
