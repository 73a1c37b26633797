// A table in play, and at its end: the board, the prompt and the notes beside them.

import { announce } from "../ui/notices.js";
import { listed } from "../ui/words.js";
import { coverOf, tool } from "./box.js";
import { Cast } from "./cast.js";
import { Ending } from "./ending.js";
import { isMove } from "./feed.js";
import { memoryAidSwitch } from "./frame.js";
import { lessonAt, lessonNote } from "./lesson.js";
import { retold } from "./log.js";
import { promptBar, whoseTurn } from "./prompt.js";
import { legendOf, recalls, sceneOf } from "./scene.js";
import { Turn } from "./turn.js";
import { abandonNote, clockButton, openMenu, wishButton } from "./wishes.js";

export class Play {
  /** @param {KnownGame} game @param {import("./feed.js").Feed} feed @param {() => void} redraw */
  constructor(game, feed, redraw) {
    this.game = game;
    this.feed = feed;
    this.table = feed.table;
    this.redraw = redraw;
    this.turn = new Turn(game, feed, this.#scene, redraw);
    this.ending = new Ending(game, feed.table, redraw);
  }

  /** @returns {Scene<any, any>} */
  #scene = () => sceneOf(this.feed.view, this.feed.seen, this.turn.picker, recalls(this.game));

  /** Tells a screen reader what has just happened, covered things too: the board showed them. @param {TableEvent[]} events */
  narrate(events) {
    const { view } = this.feed;
    const isAsked = this.turn.picker.routes.length > 0 && events.some(isMove);
    const asked = isAsked ? ` ${whoseTurn(view)}. ${this.turn.ask()} ${lessonAt(view)}` : "";
    const news = retold(events, this.game, true) + asked;
    if (news) announce(news);
  }

  /** @param {Scene<any, any>} scene */
  #prompt({ view, latest }) {
    const { game, table } = this;
    if (view.ending) return this.ending.panel(view);
    if (view.cut) {
      const awaited = listed(view.cut.awaited.map((seat) => new Cast(view).properName(seat)));
      return promptBar(
        view,
        "Cutting the deck",
        `So that nobody can pick the deal. Waiting for ${awaited}.`,
      );
    }
    if (view.legal_moves.length) return this.turn.prompt();
    if (view.you !== null && view.seats[view.you].away) {
      const back = wishButton(
        table,
        view,
        { route: "return", label: "Take my seat back" },
        "button.primary",
      );
      return promptBar(view, whoseTurn(view), "A bot is minding your seat.", back);
    }
    const text = view.to_move === view.you ? view.text.prompt : retold(latest, game, recalls(game));
    return promptBar(view, whoseTurn(view), text, clockButton(table, view));
  }

  parts() {
    const { game, table, redraw } = this;
    this.turn.offer();
    const scene = this.#scene();
    const { view } = scene;
    const onclick = () => openMenu(game, table, this.feed.view, redraw);
    return {
      tools: [tool("more", "Table…", { onclick }), memoryAidSwitch(game, redraw)],
      prompt: this.#prompt(scene),
      notes: [
        abandonNote(table, view),
        lessonNote(game, view, redraw),
        this.turn.hintNote(),
        this.ending.notes(view),
        legendOf(game, scene),
      ],
      board: view.state ? game.board(scene) : coverOf(game),
    };
  }
}
