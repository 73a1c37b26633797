// A table in play: the board, the prompt, and what a seat can do there.

import { prefer, preference } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { copyable, dropdown } from "../ui/fields.js";
import { action, announce } from "../ui/notices.js";
import { capitalised } from "../ui/words.js";
import { coverOf } from "./box.js";
import { Cast, isPerson } from "./cast.js";
import { resultPanel } from "./ending.js";
import { isMove, TEMPOS } from "./feed.js";
import { logPanel, retold } from "./log.js";
import { Picker } from "./picker.js";
import { promptBar, whoseTurn } from "./prompt.js";
import { recalls, sceneOf, toolsPanel } from "./tools.js";

export class Play {
  picker = new Picker((move) => this.#picked(move));
  /** The ply that a move has been sent for. No second one is offered for it. */
  #sent = -1;
  /** @type {{ply: number, move: AnyMove | null}} */
  #hint = { ply: -1, move: null };
  #drawnPly = -1;

  /** @param {KnownGame} game @param {import("./feed.js").Feed} feed @param {() => void} redraw */
  constructor(game, feed, redraw) {
    this.game = game;
    this.feed = feed;
    this.table = feed.table;
    this.redraw = redraw;
  }

  get #scene() {
    const { view, events } = this.feed;
    return sceneOf(this.game, view, events.slice(0, view.version), new Cast(view), this.picker);
  }

  /** @param {AnyMove | null} move */
  #picked(move) {
    if (move) return this.#send(move);
    this.redraw();
    if (this.picker.routes.length) announce(this.game.ask(this.#scene));
  }

  /** @param {AnyMove} move */
  #send(move) {
    const ply = (this.#sent = this.feed.view.ply);
    this.redraw();
    // The next ply may be on show before this one's answer is back, so each is its own action.
    return action(async () => {
      try {
        this.feed.offer(await this.table.move(ply, move));
      } catch (error) {
        this.#sent = -1;
        this.redraw();
        throw error;
      }
    })();
  }

  #askHint = action(async () => {
    this.#hint = { ply: this.feed.view.ply, move: null };
    this.redraw();
    try {
      const { ply, moves } = await this.table.hints();
      this.#hint = { ply, move: moves[0].move };
      announce(this.#hintText());
    } finally {
      if (!this.#hint.move) this.#hint.ply = -1;
      if (!this.table.signal.aborted) this.redraw();
    }
  });

  #hintText() {
    const { ply, move } = this.#hint;
    if (ply !== this.feed.view.ply) return "";
    return move ? `Hint: ${this.game.deed(move, this.#scene.cast)}.` : "Thinking it over…";
  }

  #rematch = action(async () => {
    const { table, view } = await this.table.rematch();
    const people = this.feed.view.seats.filter(isPerson);
    if (people.length === 1 && view.status === "waiting") await table.start();
    location.hash = `#/table/${table.id}`;
  });

  #wish = action((/** @type {"leave" | "return" | "abandon"} */ wish) => this.table.ask(wish));

  #openSettings = () => {
    const { view } = this.feed;
    const isSeated = view.you !== null && view.seats[view.you].controller === "human";
    const mayAbandon = isSeated || (view.host && view.seats.every((s) => s.controller === "bot"));
    /** @type {[string, string][]} */
    const paces = Object.keys(TEMPOS).map((pace) => [pace, capitalised(pace)]);
    openDialog("This table", (close) => {
      /** @param {"leave" | "abandon"} wish @param {string} label @param {string} help */
      const offer = (wish, label, help) =>
        h(
          "p.offer",
          {},
          h("button.button", { onclick: () => this.#wish(wish).then(close) }, label),
          h("small", {}, help),
        );
      return [
        dropdown("Pace of moves", paces, preference("pace"), (pace) => prefer("pace", pace)),
        copyable("Link for spectators", location.href),
        isSeated && offer("leave", "Let a bot play for me", "You can take your seat back later."),
        mayAbandon && offer("abandon", "Abandon the game", "It ends once every person here asks."),
      ];
    });
  };

  /** Tells a screen reader what has just happened, covered things too: the board showed them. @param {TableEvent[]} events */
  narrate(events) {
    const scene = this.#scene;
    const isAsked = this.picker.routes.length > 0 && events.some(isMove);
    const asked = isAsked ? ` ${whoseTurn(scene.view, scene.cast)}. ${this.game.ask(scene)}` : "";
    const news = retold(events, this.game, scene.cast, true) + asked;
    if (news) announce(news);
  }

  /** @param {Scene<any, any>} scene */
  #offerMoves(scene) {
    const { game, picker } = this;
    const { ply, legal_moves: moves } = scene.view;
    const isOpen = this.feed.isCurrent && this.#sent !== ply;
    const hinted = isOpen && this.#hint.ply === ply ? this.#hint.move : null;
    if (ply !== this.#drawnPly || !isOpen || !moves.length) picker.picked = [];
    this.#drawnPly = ply;
    picker.routes = (isOpen ? moves : []).flatMap((move) =>
      game.paths(move, scene).map((path) => ({ move, path })),
    );
    picker.suggested = hinted ? game.paths(hinted, scene)[0] : [];
  }

  /** @param {Scene<any, any>} scene */
  #prompt(scene) {
    const { game, picker } = this;
    const { view, cast } = scene;
    if (view.ending) return resultPanel(game, view, cast, this.#rematch);
    if (view.you !== null && view.seats[view.you].away) {
      const onclick = () => this.#wish("return");
      const back = h("button.button.primary", { onclick }, "Take my seat back");
      return promptBar(view, cast, "A bot is playing for you.", back);
    }
    if (!view.legal_moves.length) {
      return promptBar(view, cast, retold(scene.latest, game, cast, recalls(game)));
    }
    const hint = this.#hintText();
    return promptBar(
      view,
      cast,
      [game.ask(scene), hint && h("b.hint", {}, hint)],
      picker.buttons(),
      picker.picked.length > 0
        ? h("button.button.quiet", { key: "cancel", onclick: () => picker.cancel() }, "Cancel")
        : view.may_ask_hints &&
            h(
              "button.button.quiet.brief",
              { key: "hint", onclick: this.#askHint },
              icon("bulb"),
              "Hint",
            ),
    );
  }

  /** @param {Child} chat */
  draw(chat) {
    const { game } = this;
    const scene = this.#scene;
    const { view, cast } = scene;
    const seen = this.feed.events.slice(0, view.version);
    this.#offerMoves(scene);
    const settings = h("button.button", { onclick: this.#openSettings }, "Table…");
    return h(
      "div.table",
      { key: "table", "data-ply": view.ply },
      toolsPanel(game, view, this.redraw, !view.ending && settings),
      this.#prompt(scene),
      h(
        `section.board.${game.id}`,
        { "aria-label": "Board" },
        view.state ? game.board(scene) : coverOf(game),
      ),
      h("div.side", {}, logPanel(seen, game, cast, recalls(game)), chat),
    );
  }
}
