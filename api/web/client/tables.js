// The routes of games and tables, with this browser's token for each table.

import { command, get, Problem, randomHex, request, retryAfter, sleep, withQuery } from "./http.js";
import { hasLine, onLine } from "./lines.js";
import { send, unanswered } from "./outbox.js";
import { account, keepTicket, ticketFor } from "./storage.js";
import { follow } from "./stream.js";

const ASK_EVERY = 2000;

export const PAGE_SIZE = 8;

/** @param {AbortSignal} signal @returns {Promise<GameInfo[]>} */
export const listGames = async (signal) => (await get("v1/games", { signal })).items;

/** As Markdown. @param {string} game @param {AbortSignal} signal @returns {Promise<string>} */
export const rulesOf = (game, signal) => get(`v1/games/${game}/rules`, { signal });

/** @param {{status: string, game: string, cursor?: string}} query @param {AbortSignal} signal @returns {Promise<Paged<Listing>>} */
export const listTables = (query, signal) =>
  get(withQuery("v1/tables", { ...query, limit: PAGE_SIZE, text: true }), { signal });

/** A seat that is taken as a player needs no token of its own. @param {{token: string, table: View}} answer @param {string | undefined} by @param {AbortSignal} signal */
function admit({ token, table }, by, signal) {
  const isPlayers = by !== undefined && by === account()?.token;
  if (!isPlayers) keepTicket(table.id, { ...ticketFor(table.id), token, at: Date.now() });
  return { table: new TableClient(table.id, signal), view: table };
}

/** @param {Terms & {game: string, name: string | null}} body @param {AbortSignal} signal */
export async function createTable(body, signal) {
  const token = account()?.token;
  const answer = await command("Set the table", "v1/tables", { signal, body, token });
  return admit(answer, token, signal).table;
}

/** @param {string} id */
export const tokenFor = (id) => ticketFor(id)?.token ?? account()?.token;

export class TableClient {
  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.id = id;
    this.signal = signal;
    this.path = `v1/tables/${encodeURIComponent(id)}`;
    this.token = tokenFor(id);
  }

  /** @param {string} route @param {Record<string, unknown>} query */
  #inWords(route, query = {}) {
    return withQuery(this.path + route, { ...query, text: true });
  }

  /** @param {string} route @param {Record<string, unknown>} query */
  #get(route, query) {
    return get(this.#inWords(route, query), this);
  }

  /** A command whose answer matters only to this screen. @param {string} label @param {string} path @param {object} [body] */
  #call(label, path, body) {
    return command(label, path, { signal: this.signal, token: this.token, body });
  }

  /** A decision, which is carried out even if the player does not stay. @param {string} label @param {string} path @param {object} body */
  #send(label, path, body = {}) {
    return send({ label, path, body, token: this.token });
  }

  /** The first look at a table. A seat's token that has stopped working is forgotten. */
  async open() {
    try {
      return await this.view();
    } catch (error) {
      if (!(error instanceof Problem && error.status === 401 && ticketFor(this.id))) throw error;
      this.#forget();
      return this.view();
    }
  }

  #forget() {
    keepTicket(this.id, null);
    this.token = tokenFor(this.id);
  }

  /** @param {{at?: number, seat?: Seat}} query @returns {Promise<View>} */
  view(query = {}) {
    return this.#get("", query);
  }

  /** Every event so far. @param {{seat?: Seat, after?: number}} query */
  async events({ seat, after = 0 } = {}) {
    /** @type {TableEvent[]} */
    const events = [];
    while (after !== null) {
      const page = await this.#get("/events", { after, limit: 1000, seat });
      events.push(...page.items);
      after = page.next;
    }
    return events;
  }

  /** Hands over every later event, until the table is over. @param {number} after @param {(events: TableEvent[]) => void} receive */
  async follow(after, receive) {
    let isOver = false;
    const take = (/** @type {TableEvent[]} */ events) => {
      after += events.length;
      isOver = events.some(({ type }) => type === "table_ended");
      if (events.length) receive(events);
    };
    while (!isOver) {
      if (hasLine()) {
        const from = { after, token: this.token };
        await onLine(this.signal, async (signal) => {
          await follow(this.#inWords("/stream"), { ...from, signal }, take);
          isOver = true;
        });
      } else {
        await sleep(ASK_EVERY, this.signal);
        take(await this.events({ after }));
      }
    }
  }

  // Entropy goes only to a table that already exists, and whose view has shown its commitment.
  // The server can then no longer pick a secret to suit it.

  /** @param {string | undefined} name none for a player's handle @param {Seat} seat */
  async join(name, seat) {
    const token = account()?.token;
    const call = { signal: this.signal, token, body: { name, seat, entropy: randomHex() } };
    admit(await command("Sit down", `${this.path}/seats`, call), token, this.signal);
  }

  /** @param {{first_seat?: Seat, bot_levels?: (Level | null)[]}} choices */
  async start(choices = {}) {
    await this.#call("Start the game", `${this.path}/start`, { ...choices, entropy: randomHex() });
  }

  /** @param {number} ply @param {AnyMove} move @param {string} label @returns {Promise<View>} */
  move(ply, move, label) {
    return this.#send(label, this.#inWords("/moves"), { ply, move });
  }

  /** The answer to come, if a move for this ply is on its way. @param {number} ply @returns {Promise<View> | undefined} */
  unansweredMove(ply) {
    return unanswered(this.#inWords("/moves")).find(([letter]) => letter.body.ply === ply)?.[1];
  }

  /** @param {string} text */
  async chat(text) {
    await this.#send(`Say “${text}”`, `${this.path}/chat`, { text });
  }

  /** @param {string} route @param {string} label @param {object} [body] */
  async ask(route, label, body) {
    const view = await this.#send(label, `${this.path}/${route}`, body);
    // Leaving before the start ends a guest's token. In play it still leads back to the seat.
    if (route === "leave" && view.status === "waiting" && !view.host) this.#forget();
  }

  async rematch() {
    return admit(await this.#call("Rematch", `${this.path}/rematch`), this.token, this.signal);
  }

  /** The table of the rematch, if somebody has asked for one. @returns {Promise<View | null>} */
  async nextTable() {
    return (await this.#get("/rematch", {})).table;
  }

  /** Goes on for as long as the screen does. @param {(next: View | null) => void} receive */
  async followRematch(receive) {
    for (;;) {
      receive(await this.nextTable());
      await sleep(ASK_EVERY, this.signal);
    }
  }

  /** Before the start: the seats that are held, and from when the viewer may start. @returns {Promise<{held: Seat[], may_start_at: number | null}>} */
  seating() {
    return get(`${this.path}/seats`, this);
  }

  /** @returns {Promise<{ply: number, moves: RankedMove[]}>} */
  async hints() {
    const { signal, token } = this;
    const call = { signal, token, method: "POST", body: {}, key: randomHex() };
    return (await request(this.#inWords("/hints"), call)).data;
  }

  /** @param {Seat} seat @returns {Promise<ReviewedMove[]>} */
  async review(seat) {
    await this.#call("Review the game", `${this.path}/review`, { seat });
    for (;;) {
      const { data, response } = await request(this.#inWords(`/review/${seat}`), this);
      if (response.status === 200) return data.moves;
      await sleep(retryAfter(response), this.signal);
    }
  }

  /** Keeps the head seen during play as a receipt, which the history must contain. @param {View} view */
  noteSeen({ status, ending, version, head, you, seats }) {
    const ticket = ticketFor(this.id);
    if (!ticket && (you === null || status !== "playing")) return;
    const news = status === "playing" ? { at: Date.now(), receipt: `${version}:${head}` } : {};
    const shared =
      ticket?.shared || seats.filter(({ controller }) => controller === "human").length > 1;
    keepTicket(this.id, { at: 0, ...ticket, ...news, shared, over: ending !== null });
  }
}
