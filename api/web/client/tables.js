// The routes under /v1, with this browser's token for each table.

import { Problem, randomHex, request, sleep } from "./http.js";
import { keepTicket, ticketFor } from "./storage.js";
import { follow } from "./stream.js";

/** @type {GameInfo[] | undefined} */
let catalog;

/** @param {AbortSignal} signal @returns {Promise<GameInfo[]>} */
export async function listGames(signal) {
  return (catalog ??= (await request("v1/games", { signal })).data.items);
}

/** @param {"waiting" | "playing"} status @param {AbortSignal} signal @returns {Promise<Listing[]>} */
export async function listTables(status, signal) {
  return (await request(`v1/tables?status=${status}`, { signal })).data.items;
}

/** @param {{token: string, table: View}} answer @param {AbortSignal} signal */
function admit({ token, table }, signal) {
  keepTicket(table.id, { ...ticketFor(table.id), token, at: Date.now() });
  return { table: new TableClient(table.id, signal), view: table };
}

/** @param {Terms & {game: string, name?: string}} body @param {AbortSignal} signal */
export async function createTable(body, signal) {
  return admit((await request("v1/tables", { signal, body })).data, signal).table;
}

export class TableClient {
  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.id = id;
    this.signal = signal;
    this.path = `v1/tables/${encodeURIComponent(id)}`;
    this.token = ticketFor(id)?.token;
  }

  /** @param {string} route @param {Record<string, number | undefined>} query */
  async #get(route, query) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = given.map(([name, value]) => `${name}=${value}`).join("&");
    const path = this.path + route + (search && `?${search}`);
    return (await request(path, { signal: this.signal, token: this.token })).data;
  }

  /** @param {string} route @param {object} body */
  #post(route, body, keyed = true) {
    return request(this.path + route, { signal: this.signal, token: this.token, body, keyed });
  }

  /** The first look at a table. A token that has stopped working leaves a spectator. */
  async open() {
    try {
      return await this.view();
    } catch (error) {
      if (!(error instanceof Problem && error.status === 401)) throw error;
      this.#forget();
      return this.view();
    }
  }

  #forget() {
    keepTicket(this.id, null);
    this.token = undefined;
  }

  /** @param {{at?: number, seat?: Seat}} query @returns {Promise<View>} */
  view(query = {}) {
    return this.#get("", query);
  }

  /** Every event so far. @param {Seat} [seat] */
  async events(seat) {
    /** @type {TableEvent[]} */
    const events = [];
    for (let after = 0; after !== null;) {
      const page = await this.#get("/events", { after, limit: 1000, seat });
      events.push(...page.items);
      after = page.next;
    }
    return events;
  }

  /** @param {number} after @param {(events: TableEvent[]) => void} receive */
  follow(after, receive) {
    const { token, signal } = this;
    return follow(`${this.path}/stream`, { after, token, signal }, receive);
  }

  // Entropy goes only to a table that already exists, and whose view has shown its commitment.
  // The server can then no longer pick a secret to suit it.

  /** @param {string} name @param {Seat} seat */
  async join(name, seat) {
    const body = { name, seat, entropy: randomHex() };
    admit((await request(`${this.path}/seats`, { signal: this.signal, body })).data, this.signal);
  }

  /** @param {{first_seat?: Seat, bot_levels?: (Level | null)[]}} choices */
  async start(choices = {}) {
    await this.#post("/start", { ...choices, entropy: randomHex() });
  }

  /** Needs no key: the ply makes a repeat harmless. @param {number} ply @param {AnyMove} move @returns {Promise<View>} */
  async move(ply, move) {
    return (await this.#post("/moves", { ply, move }, false)).data;
  }

  /** @param {string} text */
  async chat(text) {
    await this.#post("/chat", { text });
  }

  /** @param {"leave" | "return" | "abandon"} wish */
  async ask(wish) {
    const { data } = await this.#post(`/${wish}`, {});
    // Leaving before the start ends the token. In play it still leads back to the seat.
    if (wish === "leave" && data.status === "waiting") this.#forget();
  }

  async rematch() {
    return admit((await this.#post("/rematch", {})).data, this.signal);
  }

  /** @returns {Promise<{ply: number, moves: RankedMove[]}>} */
  async hints() {
    return (await this.#post("/hints", {})).data;
  }

  /** @param {Seat} seat @returns {Promise<ReviewedMove[]>} */
  async review(seat) {
    await this.#post("/review", { seat });
    const path = `${this.path}/review/${seat}`;
    for (;;) {
      const { data, response } = await request(path, { signal: this.signal });
      if (response.status === 200) return data.moves;
      await sleep(Number(response.headers.get("Retry-After") ?? 1) * 1000, this.signal);
    }
  }

  /** Keeps the head seen during play as a receipt, which the history must contain. @param {View} view */
  noteSeen({ status, ending, version, head }) {
    const ticket = ticketFor(this.id);
    if (!ticket) return;
    const news = status === "playing" ? { at: Date.now(), receipt: `${version}:${head}` } : {};
    keepTicket(this.id, { ...ticket, ...news, over: ending !== null });
  }
}
