// A long list, one page at a time.

import { sleep } from "../client/http.js";
import { h } from "./dom.js";
import { complain } from "./notices.js";
import { REPEATS } from "./slips.js";

/** @template Item */
export class Pager {
  /** None until the first page is here. @type {Paged<Item> | null} */
  page = null;
  /** The way to the page on show. @type {string[]} */
  #cursors = [];
  #loads = 0;

  /** @param {(cursor: string | undefined) => Promise<Paged<Item>>} fetch @param {() => void} redraw */
  constructor(fetch, redraw) {
    this.fetch = fetch;
    this.redraw = redraw;
  }

  /** How many pages come before the one on show. */
  get before() {
    return this.#cursors.length;
  }

  /** @param {string[]} cursors */
  async load(cursors = this.#cursors) {
    const load = (this.#loads += 1);
    const page = await this.fetch(cursors.at(-1));
    if (load !== this.#loads) return;
    [this.page, this.#cursors] = [page, cursors];
    this.redraw();
  }

  /** After a change of what is fetched. */
  restart() {
    this.#cursors = [];
    this.load().catch(complain);
  }

  /** Fetches the page on show again and again. @param {number} millis @param {AbortSignal} signal */
  async keepFresh(millis, signal) {
    for (;;) {
      if (!this.page || !document.hidden) await this.load().catch(complain);
      await sleep(millis, signal);
    }
  }

  /** @param {string} back @param {string} on */
  controls(back = "Newer", on = "Older") {
    const next = this.page?.next;
    /** @param {string} label @param {string[] | false} cursors */
    const turn = (label, cursors) =>
      h(
        "button.button.quiet",
        {
          disabled: !cursors,
          onclick: () => cursors && this.load(cursors).catch(complain),
          ...REPEATS,
        },
        label,
      );
    return (
      (this.before > 0 || next) &&
      h(
        "div.row.even.pages",
        {},
        turn(back, this.before > 0 && this.#cursors.slice(0, -1)),
        turn(on, next ? [...this.#cursors, next] : false),
      )
    );
  }
}
