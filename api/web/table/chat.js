// Table talk. Its field is one and the same from the waiting room to the result.

import { h } from "../ui/dom.js";
import { complain } from "../ui/notices.js";
import { oneLine } from "../ui/words.js";
import { Cast, emblem, isolated } from "./cast.js";
import { scroll } from "./scroll.js";

/** @typedef {Extract<TableEvent, {type: "chat_sent"}>} Said */

/** @param {Said} said @param {View} view */
function line({ data: { seat, name, text } }, view) {
  // Before the start, somebody else may have had the seat.
  const sits = seat !== null && view.seats[seat].name === name;
  const who = sits ? new Cast(view).properName(seat) : isolated(name ?? "The host");
  return [emblem(seat), h("span", {}, h("b", {}, who), " ", h("bdi", {}, text))];
}

export class Chat {
  /** @type {Said[]} */
  #said = [];
  /** The version up to which it has been read. */
  #read;

  /** @param {TableClient} table @param {number} version @param {() => void} redraw */
  constructor(table, version, redraw) {
    this.table = table;
    this.lines = scroll(redraw);
    this.#read = version;
  }

  /** @param {TableEvent[]} events @param {boolean} isInView */
  hear(events, isInView) {
    this.#said = events.filter((event) => event.type === "chat_sent");
    if (isInView) this.#read = Math.max(this.#read, events.length);
  }

  get unread() {
    return this.#said.filter(({ version }) => version > this.#read);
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
    if (!text || input.readOnly) return;
    input.value = "";
    this.table.chat(text).catch((error) => {
      input.value = `${text} ${input.value}`.trim();
      complain(error);
    });
  };

  /** @param {View} view @param {boolean} hasField */
  panel(view, hasField) {
    const isClosed = view.ending !== null;
    const field = h("input", {
      "aria-label": "Message",
      placeholder: isClosed ? "The talk ended with the game" : "Say something",
      readonly: isClosed,
      maxlength: 1000,
      autocomplete: "off",
    });
    return h(
      "section.panel.chat",
      { key: "chat" },
      h("h2", {}, "Table talk"),
      this.lines({ role: "log", "aria-label": "Chat" }, this.#said, (said) =>
        h("li", { key: said.version }, line(said, view)),
      ),
      hasField
        ? h(
            "form.inline-form",
            { onsubmit: this.#send },
            field,
            !isClosed && h("button.button", {}, "Send"),
          )
        : !this.#said.length && h("p.muted", {}, "Nothing has been said."),
    );
  }
}
