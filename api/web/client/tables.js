// The routes of games and tables, with this browser's token for each table.

import { claimGuestSeat } from "./claims.js";
import { answerCut } from "./cut.js";
import { command, get, Problem, randomHex, request, retryAfter, sleep, withQuery } from "./http.js";
import { hasLine, onLine } from "./lines.js";
import { send, unanswered } from "./outbox.js";
import { amend, keepSeen } from "./records.js";
import { account, keepTicket, noteRefusal, ticketFor, tokenFor } from "./storage.js";
import { follow } from "./stream.js";

const ASK_EVERY = 2000;
const LONG_POLL = 25;
const WAYS_TO_GIVE_UP = ["leave", "resign", "abandon"];

export const PAGE_SIZE = 8;

/** @param {AbortSignal} signal @returns {Promise<GameInfo[]>} */
export const listGames = async (signal) => (await get("v1/games", { signal })).items;

/** As Markdown. @param {string} game @param {AbortSignal} signal @returns {Promise<string>} */
export const rulesOf = (game, signal) => get(`v1/games/${game}/rules`, { signal });

/** @param {{status: string, game: string, cursor?: string}} query @param {AbortSignal} signal @returns {Promise<Paged<Listing>>} */
export const listTables = (query, signal) =>
  get(withQuery("v1/tables", { ...query, limit: PAGE_SIZE, text: true }), { signal });

/** Gives its id. @param {Terms & {game: string, name: string | null, start?: "now"}} terms @returns {Promise<string>} */
export async function createTable(terms) {
  const body = { ...terms, cut: terms.name !== null };
  const letter = { label: "Set the table", path: "v1/tables", body, effect: "seated" };
  return (await send({ ...letter, token: account()?.token })).table.id;
}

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

  /** @param {string} label @param {string} path @param {object} body @param {string} [effect] */
  #send(label, path, body = {}, effect) {
    return send({ label, path, body, effect, token: this.token, table: this.id });
  }

  /** The first look at a table, which does without any token that is refused. @returns {Promise<View>} */
  async open() {
    try {
      return await this.view();
    } catch (error) {
      const { token, id } = this;
      if (!(error instanceof Problem && token && noteRefusal(token, error, id))) throw error;
      this.token = tokenFor(id);
      return this.open();
    }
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

  /** @param {string} name @param {Seat} seat */
  async join(name, seat) {
    const letter = { label: "Sit down", path: `${this.path}/seats`, effect: "seated" };
    await send({ ...letter, token: account()?.token, body: { name, seat, cut: true } });
  }

  /** @param {{version?: number, first_seat?: Seat, bot_levels?: (Level | null)[]}} choices */
  async start(choices = {}) {
    await this.#send("Start the game", `${this.path}/start`, choices, "started");
  }

  /** @param {number} ply @param {AnyMove} move @param {string} label @returns {Promise<View>} */
  move(ply, move, label) {
    return this.#send(label, this.#inWords("/moves"), { ply, move }, "moved");
  }

  /** The answer to come, if a move for this ply is on its way. @param {number} ply @returns {Promise<View> | undefined} */
  unansweredMove(ply) {
    return unanswered(this.#inWords("/moves")).find(([letter]) => letter.body.ply === ply)?.[1];
  }

  /** @param {string} text */
  async chat(text) {
    await this.#send(`Say “${text}”`, `${this.path}/chat`, { text });
  }

  /** Hands over what is said once the table is over, for as long as the screen lasts. @param {(lines: Line[]) => void} receive */
  async followTalk(receive) {
    let after = 0;
    /** @param {AbortSignal} signal @param {number} wait */
    const ask = async (signal, wait) => {
      const { items } = await get(withQuery(`${this.path}/chat`, { after, wait }), { signal });
      after = items.at(-1)?.number ?? after;
      if (items.length) receive(items);
    };
    for (;;) {
      if (hasLine()) await onLine(this.signal, (signal) => ask(signal, LONG_POLL));
      else await Promise.all([ask(this.signal, 0), sleep(ASK_EVERY, this.signal)]);
    }
  }

  /** @param {string} route @param {string} label @param {object} [body] */
  async ask(route, label, body) {
    if (WAYS_TO_GIVE_UP.includes(route)) amend(this.id, () => ({ gaveUp: true }));
    await this.#send(label, `${this.path}/${route}`, body, route === "leave" ? "left" : undefined);
  }

  /** A guest's token leads to no rematch once its seat is claimed, which may be under way. */
  async #rematchToken() {
    await claimGuestSeat(this.id);
    return tokenFor(this.id);
  }

  /** @returns {Promise<View>} */
  async rematch() {
    const letter = { label: "Rematch", path: `${this.path}/rematch`, effect: "seated" };
    return (await send({ ...letter, token: await this.#rematchToken() })).table;
  }

  async declineRematch() {
    const token = await this.#rematchToken();
    await send({ label: "Decline", path: `${this.path}/rematch`, method: "DELETE", token });
  }

  /** @returns {Promise<Rematch>} */
  async nextTable() {
    const token = await this.#rematchToken();
    return get(this.#inWords("/rematch"), { signal: this.signal, token });
  }

  /** Goes on for as long as the screen does. @param {(next: Rematch) => void} receive */
  async followRematch(receive) {
    for (;;) {
      receive(await this.nextTable());
      await sleep(ASK_EVERY, this.signal);
    }
  }

  /** From when the viewer may start a table that waits. @returns {Promise<number | null>} */
  async mayStartAt() {
    return (await get(`${this.path}/seats`, this)).may_start_at;
  }

  /** @returns {Promise<{ply: number, moves: RankedMove[]}>} */
  async hints() {
    const { signal, token } = this;
    const call = { signal, token, method: "POST", body: {}, key: randomHex() };
    return (await request(this.#inWords("/hints"), call)).data;
  }

  /** @param {Seat} seat @returns {Promise<Review>} */
  async review(seat) {
    const { signal, token } = this;
    await command("Review the game", `${this.path}/review`, { signal, token, body: { seat } });
    for (;;) {
      const { data, response } = await request(this.#inWords(`/review/${seat}`), this);
      if (response.status === 200) return data;
      await sleep(retryAfter(response), this.signal);
    }
  }

  /** Answers the cut if the view asks for that, and keeps what a seat is shown, to hold the history to. @param {View} view @param {TableEvent[]} events */
  witness(view, events) {
    answerCut(view);
    this.noteSeen(view);
    if (view.you === null || !events.length) return;
    keepSeen(this.id, events);
    const news = { seat: view.you, open: /** @type {const} */ (1) };
    if (view.status === "playing") amend(this.id, ({ seat }) => seat === undefined && news);
  }

  /** Keeps the head seen during play as a receipt, which the history must contain. @param {View} view */
  noteSeen({ status, state, ending, version, head, you, seats, follows }) {
    const ticket = ticketFor(this.id);
    if (!ticket && (you === null || status !== "playing")) return;
    const receipt = status === "playing" && state && { receipt: `${version}:${head}` };
    const news = (receipt || (ending && !ticket?.over)) && { at: Date.now(), ...receipt };
    const shared =
      ticket?.shared ||
      follows.length > 0 ||
      seats.filter(({ controller, away, resigned }) => controller === "human" || away || resigned)
        .length > 1;
    keepTicket(this.id, { at: 0, ...ticket, ...news, shared, over: ending !== null });
  }
}
