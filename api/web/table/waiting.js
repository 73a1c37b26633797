// A table before the start: who is here, the invitation, and the host's choices.

import { serverNow } from "../client/http.js";
import { seatHeld } from "../client/players.js";
import { account, prefer } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { dropdown, formOf, guestName, LEVELS, nameField, select } from "../ui/fields.js";
import { action, complain } from "../ui/notices.js";
import { shareable } from "../ui/share.js";
import { oneLine } from "../ui/words.js";
import { coverOf } from "./box.js";
import { Cast, emblem, playerLink } from "./cast.js";
import { promptBar } from "./prompt.js";
import { wishButton } from "./wishes.js";

export class WaitingRoom {
  #first = "";
  /** @type {Awaited<ReturnType<TableClient["seating"]>>} */
  #seating = { held: [], may_start_at: null };
  #askedAt = 0;
  #timer = 0;
  /** The host's choice of bot for each seat. @type {(Level | null)[]} */
  #levels = [];

  /**
   * @param {KnownGame} game @param {TableClient} table @param {() => void} redraw
   * @param {(first?: "leave") => void} reopen opens the table afresh, as whoever the player then is
   */
  constructor(game, table, redraw, reopen) {
    this.game = game;
    this.table = table;
    this.redraw = redraw;
    this.reopen = reopen;
  }

  /** @param {View} view */
  async #learnSeating({ version }) {
    if (version === this.#askedAt) return;
    this.#askedAt = version;
    const seating = await this.table.seating();
    if (version !== this.#askedAt) return;
    this.#seating = seating;
    clearTimeout(this.#timer);
    if (seating.may_start_at)
      this.#timer = setTimeout(this.redraw, seating.may_start_at - serverNow());
    this.redraw();
  }

  #sit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = formOf(event);
    if (form.has("name")) prefer("name", oneLine(form.get("name")));
    await this.table.join(
      account() ? undefined : guestName() || "Player",
      Number(form.get("seat")),
    );
    this.reopen();
  });

  #start = action(() =>
    this.table.start({
      first_seat: this.#first ? Number(this.#first) : undefined,
      bot_levels: Array.from(this.#levels, (level) => level ?? null),
    }),
  );

  /** @param {View} view @param {SeatView} place */
  #seatActions(view, { seat, controller, level, invited }) {
    const { table } = this;
    const isEmpty = controller === "empty";
    const held = seatHeld(view);
    const isHeld = Boolean(invited) || this.#seating.held.includes(seat);
    if (seat === view.you) {
      const onclick = () => this.reopen("leave");
      return (
        !view.host &&
        !view.tournament &&
        h("button.button", { key: "leave", type: "button", onclick }, "Leave")
      );
    }
    if (view.you === null && !view.host && isEmpty && (held ? held.seat === seat : !isHeld)) {
      const decline = {
        route: "decline",
        label: "Decline",
        warning: "The seat is then no longer held for you.",
      };
      return [
        held && wishButton(table, decline),
        (account() || !view.rated) &&
          h("button.button.primary", { key: "sit", name: "seat", value: seat }, "Sit here"),
      ];
    }
    if (!view.host) return null;
    if (!isEmpty || isHeld) {
      const who = isEmpty ? (invited ?? "Its old player") : new Cast(view).properName(seat);
      return wishButton(
        table,
        {
          route: "unseat",
          label: "Free the seat",
          warning: `${who} loses this seat.`,
          body: { seat },
        },
        "button.quiet",
      );
    }
    /** @type {[string, string][]} */
    const levels = LEVELS.map((each) => [each, `or ${each} bot`]);
    const onchange = (/** @type {Event} */ event) =>
      (this.#levels[seat] = /** @type {any} */ (event.target).value);
    return select({ "aria-label": `Bot for seat ${seat + 1}`, onchange }, levels, level);
  }

  /** @param {View} view @param {SeatView} place */
  #seat(view, place) {
    const { seat, controller, invited, player } = place;
    const isEmpty = controller === "empty";
    const taken =
      player && player.handle === place.name
        ? playerLink(player.handle)
        : new Cast(view).properName(seat);
    return h(
      "li",
      { key: seat, class: { empty: isEmpty } },
      emblem(seat),
      h(
        "b",
        {},
        isEmpty
          ? invited || this.#seating.held.includes(seat)
            ? `Held for ${invited ?? "its old player"}`
            : "Free seat"
          : taken,
      ),
      seat === view.you && h("span.tag", {}, "you"),
      player?.kind === "program" && h("span.tag", {}, "program"),
      this.#seatActions(view, place),
    );
  }

  /** @param {View} view */
  #prompt(view) {
    const { host, you, text } = view;
    const start = h(
      "button.button.primary",
      { key: "start", onclick: this.#start },
      "Start the game",
    );
    if (host) {
      const callOff = {
        route: "abandon",
        label: "Call it off",
        warning: "The table closes for everyone.",
      };
      const said = view.starts_when_full
        ? text.prompt
        : `${text.prompt} Bots take the seats still free.`;
      return promptBar(
        view,
        "Gathering round",
        said,
        wishButton(this.table, callOff, "button.quiet"),
        start,
      );
    }
    if (you !== null)
      return promptBar(
        view,
        "You are in.",
        text.prompt,
        (this.#seating.may_start_at ?? Infinity) <= serverNow() && start,
      );
    if (seatHeld(view)) return promptBar(view, "You are invited.", "A seat is held for you.");
    if (
      !account() &&
      view.seats.some(({ controller, invited }) => controller === "empty" && invited)
    ) {
      const signIn = h("a.button.primary", { href: "#/you/back" }, "Sign in");
      return promptBar(
        view,
        "Gathering round",
        "If a seat is held for you, sign in to take it.",
        signIn,
      );
    }
    if (view.rated && !account()) {
      return promptBar(
        view,
        "Gathering round",
        "A seat at a rated table takes a handle.",
        h("a.button.primary", { href: "#/you/back" }, "Choose a handle"),
      );
    }
    return promptBar(
      view,
      "Gathering round",
      freeSeats(view)
        ? "Take a seat, or stay to watch."
        : "Every seat is taken or held. Stay to watch.",
    );
  }

  /** @param {View} view */
  parts(view) {
    this.#learnSeating(view).catch(complain);
    const isIn = view.host || view.you !== null;
    /** @type {[string | number, string][]} */
    const starters = view.text.names.map((name, seat) => [seat, name]);
    const board = h(
      "div.gathering.panel",
      { key: "gathering" },
      h(
        "form.stack",
        { onsubmit: this.#sit },
        !isIn && freeSeats(view) > 0 && !view.rated && nameField(),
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
            "",
            (seat) => (this.#first = seat),
          ),
      ),
    );
    return { tools: null, prompt: this.#prompt(view), board };
  }
}

/** @param {Listing} table */
export const freeSeats = ({ seats }) =>
  seats.filter(({ controller, invited }) => controller === "empty" && !invited).length;
