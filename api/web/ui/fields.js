// Form controls, each with its label.

import { account, preference } from "../client/storage.js";
import { h, times, valueOf } from "./dom.js";
import { announce } from "./notices.js";
import { capitalised, duration, oneLine } from "./words.js";

/** @type {Level[]} */
export const LEVELS = ["easy", "medium", "hard", "master"];

/** @param {string} label @param {Child} control */
export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/** For a field that must be filled in, and that no keyboard may correct. */
export const VERBATIM = {
  required: true,
  autocapitalize: "none",
  autocomplete: "off",
  spellcheck: "false",
};

const NAME_LENGTH = 64;

/** The name that a guest last gave, in a form that any table takes. */
export const guestName = () => [...oneLine(preference("name"))].slice(0, NAME_LENGTH).join("");

/** The name under which whoever uses this browser sits down. */
export const seatName = () => account()?.handle ?? (guestName() || "Player");

/** A player goes by their handle, and is not asked. */
export const nameField = () =>
  !account() &&
  field(
    "Your name",
    h("input", {
      name: "name",
      value: guestName(),
      placeholder: "Player",
      maxlength: NAME_LENGTH,
      autocomplete: "nickname",
    }),
  );

/**
 * @param {Record<string, unknown>} props
 * @param {[string | number, string][]} options values and their labels
 * @param {string | number} chosen
 */
export const select = (props, options, chosen) =>
  h(
    "select",
    props,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** @param {string} label @param {[string | number, string][]} options @param {string | number} chosen @param {(value: string) => void} choose */
export const dropdown = (label, options, chosen, choose) =>
  field(
    label,
    select({ onchange: (/** @type {Event} */ e) => choose(valueOf(e)) }, options, chosen),
  );

/** @param {string} legend @param {string} name @param {[string | number, string][]} options @param {string | number} chosen @param {(value: string) => void} [choose] */
export const segments = (legend, name, options, chosen, choose) =>
  h(
    "fieldset.segments",
    { onchange: choose && ((/** @type {Event} */ event) => choose(valueOf(event))) },
    h("legend", {}, legend),
    options.map(([value, label]) =>
      h(
        "label",
        {},
        h("input", { type: "radio", name, value, checked: value === chosen }),
        h("span", {}, label),
      ),
    ),
  );

/** @param {string} label @param {Record<string, unknown>} props @param {string} [help] */
export const toggle = (label, props, help) =>
  h(
    "label.toggle",
    {},
    h("input", { type: "checkbox", ...props }),
    h("span", {}, label, help && h("small", {}, help)),
  );

/** Text to take elsewhere. @param {string} label @param {string} value @param {number} [rows] for one that may be written down */
export function copyable(label, value, rows) {
  /** @param {MouseEvent} event */
  async function copy(event) {
    const button = /** @type {HTMLElement} */ (event.currentTarget);
    /** @type {HTMLInputElement | null | undefined} */
    const text = button.parentElement?.querySelector(".code");
    text?.select();
    // Only secure origins have a clipboard, and a game among friends is often on plain http.
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    if (!copied && !document.execCommand("copy")) return;
    button.textContent = "Copied";
    announce("Copied.");
  }
  return h(
    "div.inline-form",
    {},
    field(label, h(rows ? "textarea.code" : "input.code", { readonly: true, value, rows })),
    h("button.button", { type: "button", onclick: copy }, "Copy"),
  );
}

/** What a form was sent with, its button included. @param {SubmitEvent} event */
export const formOf = ({ target, submitter }) =>
  new FormData(/** @type {HTMLFormElement} */ (target), submitter);

/** Options that are their own labels. @template {string | number} T @param {T[]} values @returns {[T, string][]} */
export const plain = (values) => values.map((value) => [value, capitalised(String(value))]);

/** @param {GameInfo} game @param {number} chosen */
export const seatsField = ({ min_seats: least, max_seats: most }, chosen) =>
  segments("Players", "seats", plain(times(most - least + 1, (n) => least + n)), chosen);

/** What a guest sees in place of something that is for players. @param {string} what */
export const handleNeeded = (what) =>
  h(
    "p.needs",
    {},
    h("span", {}, `${what} takes a handle.`),
    h("a.button", { href: "#/you/back" }, "Choose one, or sign in"),
  );

/** @param {number[]} choices seconds a turn, with 0 for no clock @param {number} chosen */
export function clockField(choices, chosen) {
  /** @type {[number, string][]} */
  const clocks = choices.map((seconds) => [
    seconds,
    seconds ? `${duration(seconds)} a turn` : "No clock",
  ]);
  return field("Clock", select({ name: "clock" }, clocks, chosen));
}
