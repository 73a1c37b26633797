// A finished table, move by move, as any seat saw it.

import { Problem } from "../client/http.js";
import { preference } from "../client/storage.js";
import { TableClient } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { Cast } from "../table/cast.js";
import { historyButton } from "../table/ending.js";
import { isMove, showingTime, TEMPOS } from "../table/feed.js";
import { logPanel, retold } from "../table/log.js";
import { Picker } from "../table/picker.js";
import { reviewOf } from "../table/review.js";
import { perform } from "../table/stage.js";
import { recalls, sceneOf, toolsPanel } from "../table/tools.js";
import { icon } from "../ui/art.js";
import { h, render, valueOf } from "../ui/dom.js";
import { dropdown } from "../ui/fields.js";
import { action, inWords, isAbort } from "../ui/notices.js";

/** @type {Page} */
export async function replayPage(root, id, signal) {
  const table = new TableClient(id, signal);
  const final = await table.open();
  if (!final.ending || !final.state) {
    location.replace(`#/table/${id}`);
    return;
  }
  const game = await gameNamed(final.game, signal);
  document.title = `Replay · ${game.name} · Drey`;
  await new Replay(root, game, table, final).go({});
}

class Replay {
  /** @type {Map<Seat, TableEvent[]>} */
  #events = new Map();
  /** Each seat's review, or words on why it is not here. @type {Map<Seat, ReviewedMove[] | string>} */
  #reviews = new Map();
  /** @type {{seat: Seat, view: View, events: TableEvent[]} | null} */
  #shown = null;
  #isPlaying = false;
  #timer = 0;

  /** @param {HTMLElement} root @param {KnownGame} game @param {TableClient} table @param {View} final */
  constructor(root, game, table, final) {
    this.root = root;
    this.game = game;
    this.table = table;
    this.final = final;
    this.wanted = { seat: final.you ?? 0, ply: 0 };
  }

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
      const events = this.#events.get(seat) ?? (await this.table.events(seat));
      this.#events.set(seat, events);
      const at = (events.filter(isMove)[ply]?.version ?? events.length + 1) - 1;
      const view = await this.table.view({ at, seat });
      this.#show({ seat, view, events: events.slice(0, at) });
    }
  });

  /** @param {{seat: Seat, view: View, events: TableEvent[]}} shown */
  #show(shown) {
    const before = this.#shown?.view;
    const { seat, view, events } = (this.#shown = shown);
    const tempo = TEMPOS[preference("pace")] || TEMPOS.quick;
    if (view.ply === this.final.ply) this.#isPlaying = false;
    if (!this.#reviews.has(seat)) this.#review(seat);
    this.#draw();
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
    if (!this.final.result) {
      this.#reviews.set(seat, "Only games that were played out are reviewed.");
      return;
    }
    this.#reviews.set(seat, "A bot is going through the moves…");
    try {
      this.#reviews.set(seat, await this.table.review(seat));
    } catch (error) {
      if (error instanceof Problem) this.#reviews.set(seat, inWords(error));
      else if (!isAbort(error)) throw error;
    }
    this.#draw();
  }

  /** @param {string} caption */
  #controls(caption) {
    const { ply } = this.wanted;
    const last = this.final.ply;
    /** @param {string} label @param {string} picture @param {() => void} onclick */
    const control = (label, picture, onclick) =>
      h("button.button.round", { "aria-label": label, onclick }, icon(picture));
    const playOrPause = () => {
      this.#isPlaying = !this.#isPlaying;
      this.go({ ply: this.#isPlaying ? (ply + 1) % (last + 1) : ply });
    };
    return h(
      "section.prompt.transport",
      {},
      h(
        "div.row",
        {},
        control("Previous move", "back", () => this.go({ ply: ply - 1 })),
        this.#isPlaying
          ? control("Pause", "pause", playOrPause)
          : control("Play", "play", playOrPause),
        control("Next move", "forward", () => this.go({ ply: ply + 1 })),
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
    const { game, final } = this;
    const { seat, view, events } = this.#shown;
    const cast = new Cast(view, final.you);
    const review = this.#reviews.get(seat) ?? "";
    const scene = sceneOf(game, view, events, cast, new Picker());
    /** @type {[Seat, string][]} */
    const seats = final.seats.map((each) => [each.seat, cast.name(each.seat)]);
    const goTo = (/** @type {number} */ ply) => this.go({ ply });
    render(
      this.root,
      h(
        "div.table.replay",
        { "data-ply": view.ply },
        toolsPanel(
          game,
          view,
          () => this.#draw(),
          h("a.button", { href: `#/table/${final.id}` }, "Result"),
          historyButton(final),
        ),
        this.#controls(retold(scene.latest, game, cast, true)),
        h(`section.board.${game.id}`, { "aria-label": "Board" }, game.board(scene)),
        h(
          "div.side",
          {},
          h(
            "section.panel.review",
            {},
            dropdown("Seen and reviewed as", seats, this.wanted.seat, (to) =>
              this.go({ seat: Number(to) }),
            ),
            typeof review === "string"
              ? h("p.muted", {}, review)
              : reviewOf(review, game, final, cast, view.ply, goTo),
          ),
          logPanel(events, game, cast, recalls(game)),
        ),
      ),
    );
  }
}
