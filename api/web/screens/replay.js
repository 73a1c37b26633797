// A finished table, move by move, as any seat saw it. The address keeps the seat and the place.

import { Problem } from "../client/http.js";
import { preference } from "../client/storage.js";
import { TableClient } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { tool } from "../table/box.js";
import { Chat } from "../table/chat.js";
import { isMove, showingTime, TEMPOS } from "../table/feed.js";
import { Frame } from "../table/frame.js";
import { logPanel, retold } from "../table/log.js";
import { Picker } from "../table/picker.js";
import { historyButton } from "../table/proof.js";
import { lessonsIn, marksOf, reviewOf, verdictOn } from "../table/review.js";
import { legendOf, sceneOf } from "../table/scene.js";
import { perform } from "../table/stage.js";
import { isForElsewhere } from "../table/steering.js";
import { icon } from "../ui/art.js";
import { h, render, valueOf } from "../ui/dom.js";
import { plain, segments, select } from "../ui/fields.js";
import { action, inWords, isAbort } from "../ui/notices.js";
import { REPEATS } from "../ui/slips.js";
import { entitle } from "../ui/title.js";

/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @type {Page} */
export async function replayPage(root, [id, seat, ply], signal) {
  const table = new TableClient(id, signal);
  const final = await table.open();
  if (!final.ending || !final.state) {
    location.replace(`#/table/${id}`);
    return;
  }
  const game = await gameNamed(final.game, signal);
  entitle(`Replay · ${game.name}`);
  await new Replay(root, game, table, final).go({
    seat: final.seats.find((each) => String(each.seat) === seat)?.seat,
    ply: parseInt(ply) || 0,
  });
}

class Replay {
  /** @type {Map<Seat, TableEvent[]>} */
  #events = new Map();
  /** Each seat's review, or its refusal, or null while it is being made. @type {Map<Seat, Review | Problem | null>} */
  #reviews = new Map();
  /** @type {{seat: Seat, view: View, events: TableEvent[]} | null} */
  #shown = null;
  #history = historyButton();
  #pane = "review";
  #isPlaying = false;
  #timer = 0;

  /** @param {HTMLElement} root @param {KnownGame} game @param {TableClient} table @param {View} final */
  constructor(root, game, table, final) {
    const { signal } = table;
    const redraw = () => this.#draw();
    this.root = root;
    this.game = game;
    this.table = table;
    this.final = final;
    this.wanted = { seat: final.you ?? 0, ply: 0 };
    this.frame = new Frame(game, redraw, signal);
    this.log = logPanel(game, redraw);
    this.chat = new Chat(table, redraw);
    this.chat.follow();
    addEventListener("keydown", this.#press, { signal });
  }

  #press = (/** @type {KeyboardEvent} */ event) => {
    const step = STEPS[event.key];
    if (!step || isForElsewhere(event)) return;
    event.preventDefault();
    this.go({ ply: this.wanted.ply + step });
  };

  /** @param {{seat?: Seat, ply?: number}} change */
  go({ seat = this.wanted.seat, ply = this.wanted.ply }) {
    this.wanted = { seat, ply: Math.max(0, Math.min(ply, this.final.ply)) };
    clearTimeout(this.#timer);
    this.#draw();
    return this.#catchUp();
  }

  // One fetch at a time, always of the place last asked for, however fast the slider is dragged.
  #catchUp = action(async () => {
    for (let fetched = null; fetched !== this.wanted;) {
      const { seat, ply } = (fetched = this.wanted);
      const events = this.#events.get(seat) ?? (await this.table.events({ seat }));
      this.#events.set(seat, events);
      const at = (events.filter(isMove)[ply]?.version ?? events.length + 1) - 1;
      const view = await this.table.view({ at, seat });
      this.#show({ seat, view, events: events.slice(0, at) });
    }
    history.replaceState(
      null,
      "",
      `#/replay/${this.final.id}/${this.wanted.seat}/${this.wanted.ply}`,
    );
  });

  /** @param {{seat: Seat, view: View, events: TableEvent[]}} shown */
  #show(shown) {
    const before = this.#shown?.view;
    const { seat, view, events } = (this.#shown = shown);
    const tempo = TEMPOS[preference("pace")] || TEMPOS.quick;
    if (view.ply === this.final.ply) this.#isPlaying = false;
    if (this.final.result && !this.#reviews.has(seat)) this.#review(seat);
    this.#draw();
    this.root.querySelector(".mistake[aria-current]")?.scrollIntoView({ block: "nearest" });
    this.root.querySelector("[data-mark]")?.scrollIntoView({ block: "nearest" });
    const isStep = before?.ply === view.ply - 1;
    const animated = isStep
      ? perform(this.root, this.game, events.slice(before.version), before, tempo)
      : 0;
    clearTimeout(this.#timer);
    if (!this.#isPlaying) return;
    this.#timer = setTimeout(() => this.go({ ply: view.ply + 1 }), showingTime(animated, tempo));
  }

  /** @param {Seat} seat */
  async #review(seat) {
    this.#reviews.set(seat, null);
    this.#draw();
    try {
      this.#reviews.set(seat, await this.table.review(seat));
    } catch (error) {
      if (error instanceof Problem) this.#reviews.set(seat, error);
      else if (!isAbort(error)) throw error;
    }
    this.#draw();
  }

  /** @param {Seat} seat @param {number} ply */
  #reviewPanel(seat, ply) {
    const review = this.#reviews.get(seat);
    const goTo = (/** @type {number} */ to) => {
      this.#isPlaying = this.frame.isOpen = false;
      this.go({ ply: to });
    };
    const again = h("button.button", { onclick: () => this.#review(seat) }, "Try again");
    const waiting = this.final.result
      ? "A bot is going through the moves…"
      : "Only games that were played out are reviewed.";
    return h(
      "section.panel.review",
      { key: "review" },
      review && "moves" in review
        ? reviewOf(review, this.final.ply, ply, goTo)
        : h(
            "p.standing",
            { role: "status" },
            h("span", {}, review ? inWords(review) : waiting),
            review && again,
          ),
    );
  }

  /** @param {string} caption */
  #controls(caption) {
    const { ply } = this.wanted;
    const last = this.final.ply;
    /** @param {string} label @param {string} picture @param {() => void} onclick */
    const control = (label, picture, onclick) =>
      h("button.button.round", { "aria-label": label, onclick, ...REPEATS }, icon(picture));
    const playOrPause = () => {
      this.#isPlaying = !this.#isPlaying;
      this.go({ ply: this.#isPlaying ? (ply + 1) % (last + 1) : ply });
    };
    return h(
      "section.prompt.transport",
      { key: "transport" },
      h(
        "div.row",
        {},
        control("Previous move", "back", () => this.go({ ply: this.wanted.ply - 1 })),
        this.#isPlaying
          ? control("Pause", "pause", playOrPause)
          : control("Play", "play", playOrPause),
        control("Next move", "forward", () => this.go({ ply: this.wanted.ply + 1 })),
        h("input", {
          type: "range",
          "aria-label": "Move",
          max: last,
          value: ply,
          oninput: (/** @type {Event} */ event) => this.go({ ply: Number(valueOf(event)) }),
        }),
        h("b.count", {}, `${ply} / ${last}`),
      ),
      h("p", { role: "status" }, caption),
    );
  }

  #draw() {
    if (!this.#shown || this.table.signal.aborted) return;
    const { game, final, frame } = this;
    const { seat, view, events } = this.#shown;
    const all = this.#events.get(seat) ?? [];
    const review = this.#reviews.get(seat);
    const costly =
      review && "moves" in review && lessonsIn(review.moves).find((move) => move.ply === view.ply);
    const scene = sceneOf(view, events, new Picker(), true);
    if (costly) scene.picker.marks = marksOf(costly.played.move, costly.best.move, game, scene);
    const caption = costly
      ? `Move ${view.ply + 1} is about to be made: ${costly.played.text}.`
      : retold(scene.latest.slice(-6), game, true);
    const pane = frame.showsSide ? this.#pane : "review";
    const show = (/** @type {string} */ chosen) => {
      this.#pane = chosen;
      this.#draw();
    };
    /** @type {[Seat, string][]} */
    const seats = final.text.names.map((name, each) => [each, `As ${name} saw it`]);
    const onchange = (/** @type {Event} */ event) => this.go({ seat: Number(valueOf(event)) });
    this.chat.hear(all, true);
    render(
      this.root,
      frame.draw(view, {
        kind: "replay",
        tools: [
          frame.opener("plot", "Review, log and talk"),
          tool("crown", "Result", { href: `#/table/${final.id}` }),
          this.#history(final),
        ],
        prompt: this.#controls(caption),
        notes: costly ? verdictOn(costly) : legendOf(game, scene),
        board: game.board(scene),
        side: [
          h(
            "div.choices",
            { key: "choices" },
            select({ "aria-label": "Seen and reviewed as", onchange }, seats, this.wanted.seat),
            segments("Show", "pane", plain(["review", "log", "talk"]), this.#pane, show),
          ),
          pane === "review" && this.#reviewPanel(seat, view.ply),
          pane === "log" && this.log(events, true),
          pane === "talk" && this.chat.panel(final, final.host || final.you !== null),
        ],
      }),
    );
  }
}
