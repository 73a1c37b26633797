// Table talk. Its field is one and the same from the waiting room to the result.

import { h } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { oneLine } from "../ui/words.js";
import { Cast, emblem, isolated } from "./cast.js";
import { scroll } from "./scroll.js";

/** @typedef {Line & {hasLeft?: boolean}} Said */

/** Before the start, somebody else may have had the seat, under the same name too. @param {Said} said @param {View} view */
function line({ seat, name, text, hasLeft }, view) {
  const sits = seat !== null && !hasLeft;
  const who = sits ? new Cast(view).properName(seat) : isolated(name ?? "The host");
  return [
    emblem(sits ? seat : null),
    h("span", {}, h("b", {}, who), hasLeft && h("small", {}, " (left)"), " ", h("bdi", {}, text)),
  ];
}

export class Chat {
  /** @type {Said[]} */
  #inPlay = [];
  /** @type {Said[]} */
  #afterwards = [];
  /** How many lines have been read. @type {number | undefined} */
  #read;

  /** @param {TableClient} table @param {() => void} redraw */
  constructor(table, redraw) {
    this.table = table;
    this.redraw = redraw;
    this.lines = scroll(redraw);
  }

  get #said() {
    return [...this.#inPlay, ...this.#afterwards];
  }

  /** For a table that is over. */
  follow() {
    const hearing = this.table.followTalk((lines) => {
      this.#afterwards.push(...lines);
      this.redraw();
    });
    hearing.catch(complain);
  }

  /** @param {TableEvent[]} events @param {boolean} isInView */
  hear(events, isInView) {
    const leavings = events.filter((event) => event.type === "seat_vacated");
    this.#inPlay = events
      .filter((event) => event.type === "chat_sent")
      .map(({ version, data }) => ({
        ...data,
        hasLeft: leavings.some((left) => left.data.seat === data.seat && left.version > version),
      }));
    if (isInView || this.#read === undefined) this.#read = this.#said.length;
  }

  get unread() {
    return this.#said.slice(this.#read);
  }

  /** The newest unread line. @param {View} view @param {() => void} onclick */
  teaser(view, onclick) {
    const newest = this.unread.at(-1);
    return newest && h("button.teaser", { key: "teaser", onclick }, line(newest, view));
  }

  #send = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (
      /** @type {HTMLFormElement} */ (event.target)[0]
    );
    const text = oneLine(input.value);
    if (!text) return;
    input.value = "";
    this.table.chat(text).catch((error) => {
      input.value = `${text} ${input.value}`.trim();
      complain(error);
    });
  };

  /** @param {View} view @param {boolean} hasField */
  panel(view, hasField) {
    const field = h("input", {
      "aria-label": "Message",
      placeholder: "Say something",
      maxlength: 1000,
      autocomplete: "off",
    });
    return h(
      "section.panel.chat",
      { key: "chat" },
      h("h2", {}, "Table talk"),
      this.lines({ role: "log", "aria-label": "Chat" }, [...this.#said.entries()], ([key, said]) =>
        h("li", { key }, line(said, view)),
      ),
      hasField
        ? h("form.inline-form", { onsubmit: this.#send }, field, h("button.button", {}, "Send"))
        : !this.#said.length && h("p.muted", {}, "Nothing has been said."),
    );
  }
}
