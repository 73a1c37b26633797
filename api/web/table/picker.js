// Turns clicks into a move. Each legal move is a short path of things to click, and whatever
// continues some path is a target. So the page needs no rules to know what lights up.

import { flatten, h } from "../ui/dom.js";
import { REPEATS } from "../ui/slips.js";

const BUTTON = /^(button|resort):/;
const UNREAD = { "aria-hidden": "true" };

/** A step that is no piece of the board, but a button beside the prompt. @param {string} label */
export const button = (label) => `button:${label}`;

/** A button that gives something up, and so never stands out. @param {string} label */
export const lastResort = (label) => `resort:${label}`;

/** @typedef {{move: AnyMove, path: string[]}} Route */

/** @param {string[]} path @param {string[]} start */
export const begins = (path, start) => start.every((step, index) => path[index] === step);

export class Picker {
  /** @type {Route[]} */
  routes = [];
  /** @type {string[]} */
  picked = [];
  /** The paths of the move that a hint suggests. @type {string[][]} */
  suggested = [];
  /** Words to pin on pieces, by their ids. @type {Map<string, string>} */
  marks = new Map();
  /** The pieces on which a second click means the same move once more. @type {string[]} */
  repeatable = [];

  /**
   * @param {(move: AnyMove | null) => void} onPick gets the move once its path is complete
   * @param {(id: string) => void} onMiss gets a click on what is no target
   */
  constructor(onPick = () => {}, onMiss = () => {}) {
    this.onPick = onPick;
    this.onMiss = onMiss;
  }

  /** @param {AnyMove[]} moves @param {AnyGame} game @param {Scene<any, any>} scene */
  offer(moves, game, scene) {
    this.routes = moves.flatMap((move) => game.paths(move, scene).map((path) => ({ move, path })));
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

  /** Whether a piece has any part in what is offered, picked or marked. @param {string} id */
  isWanted(id) {
    return this.isTarget(id) || this.next([]).includes(id) || this.marks.has(id);
  }

  /** @param {string} id */
  pick(id) {
    if (this.picked.includes(id)) this.picked = this.picked.slice(0, this.picked.indexOf(id));
    else if (this.isTarget(id)) this.picked = [...this.picked, id];
    else if (this.next([]).includes(id)) this.picked = [id];
    else return this.onMiss(id);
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
    const repeats = this.repeatable.includes(id);
    const isLive = isTarget || isPicked || repeats || this.next([]).includes(id);
    const ways = this.suggested.filter((path) => begins(path, this.picked));
    const steps = ways.map((path) => path[this.picked.length]);
    // Where a piece has a button too, it is because the piece is hard to hit.
    const isSuggested = id === (steps.find((step) => BUTTON.test(step)) ?? steps[0]);
    return {
      type: "button",
      "data-at": id,
      "data-mark": isSuggested ? "Hint" : this.marks.get(id),
      class: { target: isTarget, picked: isPicked, suggested: isSuggested },
      tabindex: isLive ? 0 : -1,
      "aria-disabled": isLive ? undefined : "true",
      "aria-pressed": isPicked ? "true" : undefined,
      onclick: () => this.pick(id),
      ...(repeats && REPEATS),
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
    const mark = this.marks.has(id) ? ` (${this.marks.get(id)})` : "";
    return h(`button.piece.${classes}`, props, face, h("span.unseen", {}, label + mark));
  }

  /** While something is picked. */
  cancelButton() {
    const props = { key: "cancel", onclick: () => this.cancel() };
    return this.picked.length > 0 && h("button.button.quiet", props, "Cancel");
  }

  /** A button stands out only if it is the one thing left to do, short of a last resort. */
  buttons() {
    const steps = this.next();
    const open = this.#open(this.picked).filter(({ path }) =>
      BUTTON.test(path[this.picked.length]),
    );
    const isAll = this.#open(this.picked).every((route) =>
      open.some(({ move }) => move === route.move),
    );
    const keen = steps.filter((id) => id.startsWith("button:"));
    return steps
      .filter((id) => BUTTON.test(id))
      .map((id) => {
        const classes = isAll && keen.length === 1 && id === keen[0] ? "button.primary" : "button";
        return h(`button.${classes}`, { ...this.#props(id), key: id }, id.replace(BUTTON, ""));
      });
  }
}
