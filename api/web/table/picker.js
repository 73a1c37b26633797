// Turns clicks into a move. Each legal move is a short path of things to click, and whatever
// continues some path is a target. So the page needs no rules to know what lights up.

import { flatten, h } from "../ui/dom.js";

const BUTTON = "button:";
const UNREAD = { "aria-hidden": "true" };

/** A step that is no piece of the board, but a button beside the prompt. @param {string} label */
export const button = (label) => BUTTON + label;

/** @typedef {{move: AnyMove, path: string[]}} Route */

/** @param {string[]} path @param {string[]} start */
const begins = (path, start) => start.every((step, index) => path[index] === step);

export class Picker {
  /** @type {Route[]} */
  routes = [];
  /** @type {string[]} */
  picked = [];
  /** The path of the move that a hint suggests. @type {string[]} */
  suggested = [];

  /** @param {(move: AnyMove | null) => void} onPick gets the move once its path is complete */
  constructor(onPick = () => {}) {
    this.onPick = onPick;
  }

  /** The routes that go on beyond these steps. @param {string[]} steps */
  #open(steps) {
    return this.routes.filter(({ path }) => path.length > steps.length && begins(path, steps));
  }

  /** What can be clicked after these steps. */
  next(steps = this.picked) {
    return [...new Set(this.#open(steps).map(({ path }) => path[steps.length]))];
  }

  /** @param {string} id */
  isTarget(id) {
    return this.next().includes(id);
  }

  /** @param {string} id */
  pick(id) {
    if (this.picked.includes(id)) this.picked = this.picked.slice(0, this.picked.indexOf(id));
    else if (this.isTarget(id)) this.picked = [...this.picked, id];
    else if (this.next([]).includes(id)) this.picked = [id];
    else return;
    const { picked } = this;
    const done = this.routes.find(
      ({ path }) => path.length === picked.length && begins(path, picked),
    );
    this.onPick(done?.move ?? null);
  }

  cancel() {
    this.picked = [];
    this.onPick(null);
  }

  /** @param {string} id */
  #props(id) {
    const isTarget = this.isTarget(id);
    const isPicked = this.picked.includes(id);
    const isLive = isTarget || isPicked || this.next([]).includes(id);
    const isSuggested =
      begins(this.suggested, this.picked) && this.suggested[this.picked.length] === id;
    return {
      type: "button",
      "data-at": id,
      class: { target: isTarget, picked: isPicked, suggested: isSuggested },
      tabindex: isLive ? 0 : -1,
      "aria-disabled": isLive ? undefined : "true",
      "aria-pressed": isPicked ? "true" : undefined,
      // The second half of a double click would land on whatever the first half brought up.
      onclick: (/** @type {MouseEvent} */ event) => event.detail > 1 || this.pick(id),
    };
  }

  /**
   * Something on the board that is at times a target.
   * @param {string} id @param {string} classes
   * @param {{label: string, key?: string, vars?: object, class?: object}} about @param {Child[]} content
   */
  piece(id, classes, { label, ...more }, ...content) {
    const own = this.#props(id);
    const props = { ...own, ...more, class: { ...own.class, ...more.class } };
    // The label says all that the face shows, so only the label is read out.
    const face = flatten(content).map((part) =>
      typeof part === "string"
        ? part && h("span", UNREAD, part)
        : { ...part, props: { ...part.props, ...UNREAD } },
    );
    return h(`button.piece.${classes}`, props, face, h("span.unseen", {}, label));
  }

  /** The first button stands out, unless there are other moves to be made on the board. */
  buttons() {
    const open = this.#open(this.picked);
    const isButton = (/** @type {string} */ id) => id.startsWith(BUTTON);
    const covered = open.filter(({ path }) => isButton(path[this.picked.length]));
    const isAll = open.every((route) => covered.some(({ move }) => move === route.move));
    return this.next()
      .filter(isButton)
      .map((id, index) => {
        const classes = isAll && index === 0 ? "button.primary" : "button";
        return h(`button.${classes}`, { ...this.#props(id), key: id }, id.slice(BUTTON.length));
      });
  }
}
