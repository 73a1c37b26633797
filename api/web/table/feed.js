// Follows a table, and lets it be seen one move at a time however fast the moves arrive.

import { answerCut } from "../client/cut.js";
import { connection, promptly, serverNow, sleep, unlessRefused } from "../client/http.js";
import { preference } from "../client/storage.js";
import { complain } from "../ui/notices.js";

/** How long things take at each pace that the player can choose. @type {Record<string, number>} */
export const TEMPOS = { slow: 1.7, steady: 1, quick: 0.45, instant: 0 };

const LEAST_SHOWING = 800;
const BREATH = 250;
const HURRY_BEYOND = 12;
const SKIP_BEYOND = 80;
// With so long to move, a few seconds of showing cost nothing.
const AMPLE_TIME = 900_000;
const ASK_OFTEN = 2000;
const ASK_SELDOM = 30_000;

/** How often a clock is looked at. */
export const TICK = 500;

/** @param {TableEvent} event */
export const isMove = (event) => event.type === "move_made";

/** How long a move stays on show. @param {number} animated @param {number} tempo */
export const showingTime = (animated, tempo) =>
  Math.max(animated + BREATH * tempo, LEAST_SHOWING * tempo);

export class Feed {
  /** Every event received. The one of version n is at n - 1. @type {TableEvent[]} */
  events = [];
  #wake = () => {};

  /** @param {TableClient} table @param {View} view */
  constructor(table, view) {
    this.table = table;
    /** The view on show. */
    this.view = view;
    /** The newest view known. */
    this.tip = view;
  }

  /** The events that led to the view on show. */
  get seen() {
    return this.events.slice(0, this.view.version);
  }

  /** Whether the view on show is the table as it stands, as far as moves go. */
  get isCurrent() {
    return this.tip.ply === this.view.ply && !this.events.slice(this.view.version).some(isMove);
  }

  /** Saves fetching a view that a command has just answered with. @param {View} view */
  offer(view) {
    if (view.version > this.tip.version) this.tip = view;
    this.#wake();
  }

  /** After an outage the server gives time back, with no event to say so. Nor need a stream break for one. */
  async #followDeadline() {
    const { signal } = this.table;
    let isInDoubt = false;
    connection.addEventListener("lost", () => (isInDoubt = true), { signal });
    for (let askedAt = performance.now(); !this.view.ending; await sleep(TICK, signal)) {
      const left = (this.view.deadline ?? Infinity) - serverNow();
      const isOld = performance.now() - askedAt > (left < AMPLE_TIME ? ASK_OFTEN : ASK_SELDOM);
      if (left === Infinity || !(isInDoubt || left < 0 || (isOld && !document.hidden))) continue;
      isInDoubt = false;
      // Whatever is refused here, the stream is refused too.
      const fresh = await promptly(this.table.view()).catch(unlessRefused);
      askedAt = performance.now();
      for (const view of [this.view, this.tip])
        if (view.version === fresh?.version) view.deadline = fresh.deadline;
    }
  }

  /**
   * Runs until the table is over and all of it has been shown.
   * @param {(events: TableEvent[], before: View, tempo: number) => number} show
   *   draws the new view, and says how long its animations take
   */
  async run(show) {
    answerCut(this.view);
    this.events = await this.table.events();
    this.table.witness(this.view, this.events);
    show([], this.view, 0);
    if (this.view.ending) return;
    const received = this.table.follow(this.events.length, (events) => {
      this.events.push(...events);
      this.#wake();
    });
    this.#followDeadline().catch(complain);
    await Promise.all([received, this.#present(show)]);
  }

  /** @param {Parameters<Feed["run"]>[0]} show */
  async #present(show) {
    let freeAt = 0;
    while (!this.view.ending) {
      const before = this.view;
      const moves = this.events.slice(before.version).filter(isMove);
      const isCrowded = moves.length > SKIP_BEYOND || document.hidden;
      const pace =
        isCrowded || (await this.#isOnTheClock(moves)) ? 0 : (TEMPOS[preference("pace")] ?? 1);
      const tempo = moves.length > HURRY_BEYOND ? pace / 2 : pace;
      const view = await this.#following(moves, tempo);
      if (!view) continue;
      const isOwn = moves[0]?.data.seat === view.you && moves[0].data.by === "human";
      if (moves.length && !isOwn && tempo) await this.#rest(freeAt, moves);
      this.view = view;
      const events = this.events.slice(before.version, view.version);
      this.table.witness(view, events);
      const animated = show(events, before, tempo);
      if (moves.length) freeAt = performance.now() + showingTime(animated, tempo);
    }
  }

  /** Lets the last move stay on show, but no longer than until the viewer's clock starts. @param {number} until @param {TableEvent[]} moves */
  async #rest(until, moves) {
    while (performance.now() < until && !(await this.#isOnTheClock(moves))) {
      const news = new Promise((resolve) => (this.#wake = () => resolve(null)));
      await Promise.race([news, sleep(until - performance.now(), this.table.signal)]);
    }
  }

  /** Whether the viewer's clock runs already, so that showing these moves would use up their time. @param {TableEvent[]} moves */
  async #isOnTheClock(moves) {
    const { you, deadline, turn_seconds: seconds } = this.view;
    if (you === null || !moves.length || !(seconds || deadline)) return false;
    if (this.events.length > this.tip.version) this.offer(await this.table.view());
    const left = (this.tip.deadline ?? Infinity) - serverNow();
    return this.tip.to_move === you && left < AMPLE_TIME;
  }

  /** The next view to show, or null after getting a step nearer to it. @param {TableEvent[]} moves @param {number} tempo */
  async #following(moves, tempo) {
    if (tempo && moves.length > 1) return this.table.view({ at: moves[1].version - 1 });
    // One command's events may arrive in pieces. Only a view fetched as the newest is sure to
    // stand at the end of a command, and it is shown once its events are here too.
    const { tip, view, events } = this;
    if (tip.version > view.version && tip.version <= events.length) return tip;
    if (events.length > tip.version) this.offer(await this.table.view());
    else await new Promise((resolve) => (this.#wake = () => resolve(null)));
    return null;
  }
}
