// The result of a table, and what may follow it: a rematch, another level, the replay, the proof.

import { audit } from "../client/audit.js";
import { ALWAYS, unlessRefused } from "../client/http.js";
import { lookAgain } from "../client/own.js";
import { TableClient } from "../client/tables.js";
import { art, icon } from "../ui/art.js";
import { h, times } from "../ui/dom.js";
import { action } from "../ui/notices.js";
import { capitalised, listed } from "../ui/words.js";
import { unusual } from "./box.js";
import { Cast, emblem, isPerson } from "./cast.js";
import { openTable } from "./opening.js";
import { changeIn, ratingAfter, suitedLevel } from "./progress.js";
import { historyButton, verdictNote } from "./proof.js";

const LEAVES = 20;

/** Whether other people sat here, whom a rematch would concern. @param {View} view */
const mayMeetAgain = ({ you, tournament, seats, follows, state }) =>
  you !== null &&
  !tournament &&
  (seats.filter(isPerson).length > 1 || (follows.length > 0 && !state));

/** @param {string} kind @param {Child[]} content */
const note = (kind, ...content) => h(`div.note.${kind}`, { key: kind }, content);

export class Ending {
  /** @type {import("../client/audit.js").Finding | null} */
  #finding = null;
  /** @type {Rematch | null} */
  #next = null;
  #rating = "";
  /** @type {Level | null} */
  #level = null;

  /** @param {KnownGame} game @param {TableClient} table @param {() => void} redraw */
  constructor(game, table, redraw) {
    this.game = game;
    this.table = table;
    this.redraw = redraw;
    this.history = historyButton();
  }

  /** Learns what there is to know after the last event. @param {View} view */
  async follow(view) {
    const { table } = this;
    const prove = async () => {
      this.#finding = await audit(view.id, view);
      lookAgain();
    };
    const measure = async () => {
      const rating = await ratingAfter(view, table.signal);
      this.#rating = changeIn(view, rating);
      this.#level = await suitedLevel(view, rating, table.signal);
    };
    /** @param {Rematch} next */
    const hear = (next) => {
      this.#next = next;
      this.redraw();
    };
    const learning = [prove(), measure(), mayMeetAgain(view) && table.followRematch(hear)];
    await Promise.all(learning.map((each) => each && each.then(this.redraw, unlessRefused)));
  }

  #rematch = action(async (/** @type {View} */ old) => {
    const { id, status } = await this.table.rematch();
    if (!mayMeetAgain(old) && status === "waiting") await new TableClient(id, ALWAYS).start();
    // Not by the signal: a guest's seat may have been claimed meanwhile, which reopens the table.
    if (location.hash.startsWith(`#/table/${old.id}`)) location.hash = `#/table/${id}`;
  });

  #decline = action(async () => {
    await this.table.declineRematch();
    this.#next = await this.table.nextTable();
    this.redraw();
    lookAgain();
  });

  #rematchNote() {
    const { table: next, standing } = this.#next ?? {};
    if (!next || (next.ending && !next.state)) return null;
    const askers = new Cast(next).names(next.seats.filter(isPerson));
    const isWaiting = next.status === "waiting";
    const begun = next.ending ? "The rematch has been played." : "The rematch has begun.";
    return note(
      "next",
      h(
        "p",
        { role: "status" },
        isWaiting ? `At the rematch so far: ${listed(askers) || "nobody"}.` : begun,
      ),
      standing === "held" && h("button.button.quiet", { onclick: this.#decline }, "Decline"),
      (!isWaiting || standing === "seated") &&
        h("a.button.quiet", { href: `#/table/${next.id}` }, "Go there"),
    );
  }

  #playAt = action((/** @type {View} */ view, /** @type {Level} */ level) => {
    const seats = view.seats.length;
    const terms = {
      seats,
      bot_level: level,
      options: unusual(this.game, view.options, seats),
      rated: view.rated,
    };
    return openTable(this.game, terms, "bots", this.table.signal);
  });

  /** @param {View} view */
  notes(view) {
    const level = this.#level;
    return [
      this.#rematchNote(),
      view.ending && verdictNote(this.#finding),
      (this.#rating || level) &&
        note(
          "progress",
          h(
            "p",
            {},
            this.#rating && h("b", {}, `Your rating is ${this.#rating}. `),
            level && `${capitalised(level)} bots should suit you.`,
          ),
          level &&
            h("button.button.quiet", { onclick: () => this.#playAt(view, level) }, `Play ${level}`),
        ),
    ];
  }

  /** @param {View} view */
  panel(view) {
    const { result, you } = view;
    const cast = new Cast(view);
    const scores = result?.scores.map((points, seat) => {
      const won = result.winners.includes(seat);
      return h(
        "li",
        { class: { won } },
        emblem(seat),
        h("b", {}, cast.name(seat)),
        view.seats[seat].resigned ? cast.role(seat) : this.game.score(points, view),
        won && [icon("crown"), h("span.unseen", {}, "winner")],
      );
    });
    const hasBegun = this.#next?.table?.status === "playing" || this.#next?.table?.state;
    const hasWon = you !== null && result?.winners.includes(you);
    const leaves = () =>
      times(LEAVES, (n) => art(n % 4 ? "leaf" : "acorn", "art", { n, lag: (n * 7) % 10 }));
    return h(
      "section.prompt.result",
      { key: "result", tabindex: -1, class: { yours: hasWon } },
      hasWon && h("div.shower", {}, leaves()),
      h("div.prompt-text", {}, h("h2", {}, view.text.prompt), scores && h("ul.scores", {}, scores)),
      h(
        "div.prompt-actions",
        {},
        view.tournament &&
          h("a.button.primary", { href: `#/tournament/${view.tournament}` }, "Standings"),
        you !== null &&
          !view.tournament &&
          !hasBegun &&
          h(
            "button.button.primary",
            { onclick: () => this.#rematch(view) },
            icon("again"),
            "Rematch",
          ),
        result &&
          you !== null &&
          h("a.button", { href: `#/learn/${view.id}` }, "Learn from this game"),
        view.state && h("a.button", { href: `#/replay/${view.id}` }, icon("play"), "Review"),
        this.history(view),
      ),
    );
  }
}
