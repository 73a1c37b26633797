// The viewer's part in a turn: what is offered, sending the move, hints, and why not.

import { icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { action, announce, complain } from "../ui/notices.js";
import { learn } from "./lesson.js";
import { begins, Picker } from "./picker.js";
import { promptBar, whoseTurn } from "./prompt.js";

/** @param {AnyMove} move */
const spelled = (move) => JSON.stringify(move, Object.keys(move).sort());

/** The place of a move among the legal ones, or -1. @param {View} view @param {AnyMove} move */
export const placeOf = (view, move) => view.legal_moves.map(spelled).indexOf(spelled(move));

export class Turn {
  picker = new Picker(
    (move) => this.#picked(move),
    (id) => this.#missed(id),
  );
  /** The last move sent. No second one is offered for its ply. @type {{ply: number, move?: AnyMove, piece?: string, again: number}} */
  #sent = { ply: -1, again: 0 };
  /** @type {{ply: number, best: RankedMove | null}} */
  #hint = { ply: -1, best: null };
  /** What the referee said against the last click. */
  #objection = "";
  /** Why the picked piece cannot be used in its usual way. */
  #remark = "";
  #drawnPly = -1;

  /** @param {KnownGame} game @param {import("./feed.js").Feed} feed @param {() => Scene<any, any>} scene @param {() => void} redraw */
  constructor(game, feed, scene, redraw) {
    this.game = game;
    this.feed = feed;
    this.table = feed.table;
    this.scene = scene;
    this.redraw = redraw;
    const { ply } = feed.view;
    const answer = this.table.unansweredMove(ply);
    if (answer) this.#await({ ply, again: 0 }, answer).catch(() => {});
  }

  /** @param {{ply: number, move?: AnyMove, piece?: string, again: number}} sent @param {Promise<View>} answer */
  async #await(sent, answer) {
    this.#sent = sent;
    try {
      this.feed.offer(await answer);
    } catch (error) {
      if (this.#sent === sent) this.#sent = { ply: -1, again: 0 };
      this.redraw();
      throw error;
    }
  }

  /** @param {AnyMove} move @param {string | undefined} piece @param {number} again how many more of it are wanted */
  #send(move, piece, again) {
    const { view } = this.feed;
    const answer = this.table.move(view.ply, move, view.text.moves[placeOf(view, move)]);
    learn(view);
    this.#await({ ply: view.ply, move, piece, again }, answer).catch(complain);
  }

  /** @param {AnyMove | null} move */
  #picked(move) {
    const { picked } = this.picker;
    if (move) this.#send(move, picked.at(-1), 0);
    // The pick leads to a legal move, so what it cannot lead to is only worth a remark.
    this.#remark = move || !picked.length ? "" : this.#objectionTo(picked);
    this.#say("");
  }

  /** @param {string} id */
  #missed(id) {
    const { picked, routes, repeatable } = this.picker;
    if (repeatable.includes(id)) this.#sent.again += 1;
    else if (routes.length)
      this.#say(
        this.#objectionTo([...picked, id]) || this.#objectionTo([id]) || `Not that. ${this.ask()}`,
      );
  }

  /** @param {string} objection */
  #say(objection) {
    this.#objection = objection;
    this.redraw();
    if (this.picker.routes.length) announce(objection || this.ask());
  }

  /** Why a move that begins with these clicks is barred, unless a legal one of its type does too. @param {string[]} steps */
  #objectionTo(steps) {
    const scene = this.scene();
    const open = this.picker.routes.filter(({ path }) => begins(path, steps));
    // A piece that only one size of screen offers can still be clicked on the other.
    const paths = (/** @type {AnyMove} */ move) =>
      [true, false].flatMap((isSmall) => this.game.paths(move, { ...scene, isSmall }));
    const meant = scene.view.text.barred.find(
      ({ move }) =>
        paths(move).some((path) => begins(path, steps)) &&
        !open.some((route) => route.move.type === move.type),
    );
    return meant?.why ?? "";
  }

  #askHint = action(async () => {
    this.#hint = { ply: this.feed.view.ply, best: null };
    this.#objection = "";
    this.redraw();
    try {
      const { ply, moves } = await this.table.hints();
      this.#hint = { ply, best: moves[0] };
      announce(`${this.#hintText()} ${moves[0].reason ?? ""}`);
    } finally {
      if (!this.#hint.best) this.#hint.ply = -1;
      this.redraw();
    }
  });

  #hintText() {
    const { ply, best } = this.#hint;
    if (ply !== this.feed.view.ply) return "";
    return best ? `Hint: ${best.text}.` : "Thinking it over…";
  }

  /** Why the hint's move is the best, while the hint is on show. */
  hintNote() {
    const reason = this.#hintText() && this.#hint.best?.reason;
    return reason && h("aside.note.verdict", { key: "why", "aria-label": "Why" }, reason);
  }

  /** What the viewer is asked to do next. */
  ask() {
    return (
      (this.picker.picked.length > 0 && this.#remark) ||
      this.game.ask(this.scene()) ||
      this.feed.view.text.prompt
    );
  }

  /** Lights up what can be played. It comes before each drawing. */
  offer() {
    const { game, picker } = this;
    const scene = this.scene();
    const { view } = scene;
    const { ply, move: last, piece, again } = this.#sent;
    if (again && last && view.ply > ply) {
      const mayRepeat = view.ply === ply + 1 && placeOf(view, last) >= 0;
      if (mayRepeat) this.#send(last, piece, again - 1);
      else this.#sent.again = 0;
    }
    const isSending = this.#sent.ply === view.ply;
    const moves = this.feed.isCurrent && !isSending ? view.legal_moves : [];
    if (view.ply !== this.#drawnPly || !moves.length) [picker.picked, this.#objection] = [[], ""];
    this.#drawnPly = view.ply;
    picker.offer(moves, game, scene);
    const hinted = moves.length && this.#hint.ply === view.ply && this.#hint.best;
    picker.suggested = hinted ? game.paths(hinted.move, scene) : [];
    const repeatable = isSending ? [{ move: last, path: [piece ?? ""] }] : picker.routes;
    picker.repeatable = repeatable.flatMap(({ move, path }) =>
      move && move.type === game.repeats ? path : [],
    );
  }

  prompt() {
    const { picker } = this;
    const { view } = this.feed;
    if (this.#sent.ply === view.ply) return promptBar(view, whoseTurn(view), "Sending your move…");
    const hint = this.#hintText();
    const said = this.#objection
      ? h("b.objection", {}, this.#objection)
      : hint
        ? h("b.hint", {}, hint)
        : this.ask();
    const askHint = h(
      "button.button.quiet.tool",
      { key: "hint", onclick: this.#askHint, title: "Hint" },
      icon("bulb"),
      h("span.label", {}, "Hint"),
    );
    return promptBar(
      view,
      whoseTurn(view),
      said,
      picker.buttons(),
      picker.cancelButton() || (view.may_ask_hints && askHint),
    );
  }
}
