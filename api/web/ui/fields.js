// Form controls, each with its label.

import { preference } from "../client/storage.js";
import { h, valueOf } from "./dom.js";
import { announce } from "./notices.js";

/** @type {Level[]} */
export const LEVELS = ["easy", "medium", "hard", "master"];

/** @param {string} label @param {Child} control */
export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export const nameField = () =>
  field(
    "Your name",
    h("input", {
      name: "name",
      value: preference("name"),
      placeholder: "Player",
      maxlength: 64,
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

/** @param {string} legend @param {string} name @param {[string | number, string][]} options @param {string | number} chosen */
export const segments = (legend, name, options, chosen) =>
  h(
    "fieldset.segments",
    {},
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

/** Text to take elsewhere. @param {string} label @param {string} value */
export function copyable(label, value) {
  /** @param {MouseEvent} event */
  async function copy(event) {
    const button = /** @type {HTMLElement} */ (event.currentTarget);
    button.parentElement?.querySelector("input")?.select();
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
    field(label, h("input.code", { readonly: true, value })),
    h("button.button", { type: "button", onclick: copy }, "Copy"),
  );
}
