// A table before the start: who is here, the invitation, and the host's choices.

import { Problem, serverNow } from "../client/http.js";
import { lookAgain } from "../client/own.js";
import { seatHeld, wayInto } from "../client/rematches.js";
import { account, prefer } from "../client/storage.js";
import { h, valueOf } from "../ui/dom.js";
import { dropdown, formOf, LEVELS, nameField, seatName, select } from "../ui/fields.js";
import { action, complain } from "../ui/notices.js";
import { shareable } from "../ui/share.js";
import { confirmed } from "../ui/slips.js";
import { listed, oneLine } from "../ui/words.js";
import { coverOf } from "./box.js";
import { awaitedAt, Cast, emblem, isolated, isPerson, playerLink } from "./cast.js";
import { promptBar } from "./prompt.js";
import { wishButton } from "./wishes.js";

const DECLINING = "The seat is then no longer held for you.";
const OVERTAKEN = ["wrong_status", "table_changed"];

export class WaitingRoom {
  #first = "";
  /** The host's choice of bot for each seat. @type {Level[]} */
  #levels = [];
  /** What the view does not say, as of `version`. @type {{version: number, mayStartAt: number | null, way: Awaited<ReturnType<typeof wayInto>>}} */
  #known = { version: 0, mayStartAt: null, way: null };
  #askedAt = 0;
  #timer = 0;

  /**
   * @param {KnownGame} game @param {import("./feed.js").Feed} feed @param {() => void} redraw
   * @param {(leaving?: View) => void} reopen opens the table afresh, as whoever the player then is
   */
  constructor(game, feed, redraw, reopen) {
    this.game = game;
    this.feed = feed;
    this.table = feed.table;
    this.redraw = redraw;
    this.reopen = reopen;
  }

  /** @param {View} view */
  async #learn(view) {
    const { version, you, host } = view;
    if (version === this.#askedAt) return;
    this.#askedAt = version;
    const mayStartAt = you === null || host ? null : await this.table.mayStartAt();
    const way = you === null ? await wayInto(view, this.table.signal) : null;
    if (version !== this.#askedAt) return;
    this.#known = { version, mayStartAt, way };
    clearTimeout(this.#timer);
    if (mayStartAt) this.#timer = setTimeout(this.redraw, mayStartAt - serverNow());
    this.redraw();
    if (this.#isReunited(view) && this.#mayStart(view))
      await this.table.start(this.#choices(view)).catch((error) => {
        if (!(error instanceof Problem && OVERTAKEN.includes(error.code))) throw error;
      });
  }

  /** Whether this is a rematch at which all the old players sit again. A bot takes nobody's seat unasked. @param {View} view */
  #isReunited({ follows, seats }) {
    const given = this.feed.seen.flatMap(({ type, data }) =>
      type === "seat_vacated" || type === "rematch_declined" ? data.seat : [],
    );
    return (
      follows.length > 0 &&
      seats.filter(isPerson).length > 1 &&
      seats.every((place) => isPerson(place) || !(place.held || given.includes(place.seat)))
    );
  }

  /** @param {View} view */
  #mayStart({ host, you }) {
    return host || (you !== null && (this.#known.mayStartAt ?? Infinity) <= serverNow());
  }

  /** Just what is on show. @param {View} view */
  #choices({ host, version, seats }) {
    if (!host) return { version };
    const bot_levels = seats.map((place) =>
      isPerson(place) ? null : (this.#levels[place.seat] ?? place.level),
    );
    return { version, bot_levels, first_seat: this.#first ? Number(this.#first) : undefined };
  }

  #start = action(async (/** @type {View} */ view) => {
    const [choices, missing] = [this.#choices(view), awaitedAt(view)];
    const warning =
      missing.length > 1
        ? `${listed(missing)} have not come yet. Bots take their seats.`
        : `${missing[0]} has not come yet. A bot takes that seat.`;
    if (!missing.length || (await confirmed("Start the game", warning)))
      await this.table.start(choices);
  });

  #sit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = formOf(event);
    const { way } = this.#known;
    if (form.has("name")) prefer("name", oneLine(form.get("name")));
    await (way ? way.old.rematch() : this.table.join(seatName(), Number(form.get("seat"))));
    this.reopen();
  });

  #decline = action(async () => {
    const { way } = this.#known;
    if (!(await confirmed("Decline", DECLINING))) return;
    await (way ? way.old.declineRematch() : this.table.ask("decline", "Decline"));
    lookAgain();
  });

  /** The seat that is held for the viewer. @param {View} view */
  #held(view) {
    const { way } = this.#known;
    return way?.standing === "held" ? way.seat : (seatHeld(view)?.seat ?? null);
  }

  /** Those that the viewer may take. Whoever has one of their own is offered no other. @param {View} view @returns {Seat[]} */
  #open(view) {
    const { version, way } = this.#known;
    const isUnsure = view.follows.length > 0 && !version;
    if (view.you !== null || isUnsure || (view.rated && !account())) return [];
    const own = this.#held(view) ?? way?.seat ?? null;
    if (own === null) return view.host ? [] : view.free_seats;
    return way?.standing === "none" && !view.free_seats.includes(own) ? view.free_seats : [own];
  }

  /** @param {View} view @param {SeatView} place */
  #seatActions(view, place) {
    const { seat, level, held, held_for: awaited } = place;
    /** @param {string} label @param {() => void} onclick */
    const button = (label, onclick) =>
      h("button.button", { key: label, type: "button", onclick }, label);
    if (seat === view.you)
      return !view.host && !view.tournament && button("Leave", () => this.reopen(view));
    if (this.#open(view).includes(seat)) {
      return [
        this.#held(view) === seat && button("Decline", this.#decline),
        h("button.button.primary", { key: "sit", name: "seat", value: seat }, "Sit here"),
      ];
    }
    if (!view.host) return null;
    if (isPerson(place) || held) {
      const who = held ? isolated(awaited ?? "") : new Cast(view).properName(seat);
      const freeing = {
        route: "unseat",
        label: "Free the seat",
        warning: `${who} loses this seat.`,
        body: { seat },
      };
      return wishButton(this.table, view, freeing, "button.quiet");
    }
    /** @type {[string, string][]} */
    const levels = LEVELS.map((each) => [each, `or ${each} bot`]);
    const onchange = (/** @type {Event} */ event) =>
      (this.#levels[seat] = /** @type {Level} */ (valueOf(event)));
    const label = `Bot for seat ${seat + 1}`;
    return select({ "aria-label": label, onchange }, levels, this.#levels[seat] ?? level);
  }

  /** @param {View} view @param {SeatView} place */
  #seat(view, place) {
    const { seat, name, player, host, held, held_for: awaited } = place;
    const empty = held ? `Held for ${isolated(awaited ?? "")}` : "Free seat";
    const taken =
      player && player.handle === name
        ? playerLink(player.handle)
        : new Cast(view).properName(seat);
    return h(
      "li",
      { key: seat, class: { empty: !isPerson(place) } },
      emblem(seat),
      h("b", {}, isPerson(place) ? taken : empty),
      seat === view.you && h("span.tag", {}, "you"),
      host && h("span.tag", {}, "host"),
      player?.kind === "program" && h("span.tag", {}, "program"),
      this.#seatActions(view, place),
    );
  }

  /** Whom those at the table wait for, and what starts it. @param {View} view */
  #outlook(view) {
    const missing = awaitedAt(view);
    const waiting = missing.length ? `Waiting for ${listed(missing)}. ` : "";
    if (view.follows.length && missing.length) return `${waiting}It starts when all are back.`;
    if (view.starts_when_full) return waiting + view.text.prompt;
    if (this.#mayStart(view))
      return `${waiting}Start when you are ready.${view.free_seats.length ? " Bots take the seats still free." : ""}`;
    const { host_name: host } = view;
    return waiting + (host ? `${isolated(host)} hosts, and starts the game.` : view.text.prompt);
  }

  /** @param {View} view */
  #prompt(view) {
    const { host, you, rated } = view;
    if (this.#held(view) !== null)
      return promptBar(view, "You are invited.", "A seat is held for you.");
    if (host || you !== null) {
      const callOff = {
        route: "abandon",
        label: "Call it off",
        warning: "The table closes for everyone.",
      };
      const onclick = () => this.#start(view);
      return promptBar(
        view,
        host ? "Gathering round" : "You are in.",
        this.#outlook(view),
        host && wishButton(this.table, view, callOff, "button.quiet"),
        this.#mayStart(view) &&
          h("button.button.primary", { key: "start", onclick }, "Start the game"),
      );
    }
    /** @param {string} text @param {string} label */
    const needsHandle = (text, label) =>
      promptBar(
        view,
        "Gathering round",
        text,
        h("a.button.primary", { href: "#/you/back" }, label),
      );
    if (!account() && !this.#known.way && view.seats.some(({ held, invited }) => held && invited))
      return needsHandle("If a seat is held for you, sign in to take it.", "Sign in");
    if (rated && !account())
      return needsHandle("A seat at a rated table takes a handle.", "Choose a handle");
    return promptBar(
      view,
      "Gathering round",
      this.#open(view).length
        ? "Take a seat, or stay to watch."
        : "Every seat is taken or held. Stay to watch.",
    );
  }

  /** @param {View} view */
  parts(view) {
    this.#learn(view).catch(complain);
    const isIn = view.host || view.you !== null;
    /** @type {[string | number, string][]} */
    const starters = view.text.names.map((name, seat) => [seat, name]);
    const board = h(
      "div.gathering.panel",
      { key: "gathering" },
      h(
        "form.stack",
        { onsubmit: this.#sit },
        !this.#known.way && this.#open(view).length > 0 && nameField(),
        h(
          "ol.seats",
          {},
          view.seats.map((place) => this.#seat(view, place)),
        ),
      ),
      h(
        "div.stack",
        {},
        coverOf(this.game),
        isIn && shareable("Invitation link", `#/table/${view.id}`, this.redraw),
        view.host &&
          !view.rated &&
          dropdown(
            "Who goes first",
            [["", "Drawn by lot"], ...starters],
            this.#first && Number(this.#first),
            (seat) => (this.#first = seat),
          ),
      ),
    );
    return { tools: null, prompt: this.#prompt(view), board };
  }
}
