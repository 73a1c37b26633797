import { h } from "../ui/dom.js";
import { action } from "../ui/notices.js";
import { emblem, isolated } from "./cast.js";

const LINES_SHOWN = 200;

/** @param {TableClient} table */
export function chatPanel(table) {
  const send = action(async (/** @type {SubmitEvent} */ event) => {
    const input = /** @type {HTMLInputElement} */ (
      /** @type {HTMLFormElement} */ (event.target)[0]
    );
    const text = input.value;
    if (!text.trim()) return;
    await table.chat(text.trim());
    // What was typed while it was on its way stays.
    if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
  });

  /** @param {TableEvent[]} events @param {View} view */
  return (events, view) => {
    const said = events.filter((event) => event.type === "chat_sent").slice(-LINES_SHOWN);
    const maySpeak = table.token !== undefined && !view.ending;
    if (!maySpeak && !said.length) return null;
    const lines = said.map(({ version, data }) =>
      h(
        "li",
        { key: version },
        emblem(data.seat),
        h("span", {}, h("b", {}, isolated(data.name ?? "The host")), " ", h("bdi", {}, data.text)),
      ),
    );
    return h(
      "section.panel.chat",
      {},
      h("h2", {}, "Table talk"),
      h(
        "div.scroll",
        { tabindex: said.length ? 0 : -1, role: "log", "aria-label": "Chat" },
        h("ol", {}, lines),
      ),
      maySpeak &&
        h(
          "form.inline-form",
          { onsubmit: send },
          h("input", {
            "aria-label": "Message",
            placeholder: "Say something",
            maxlength: 1000,
            autocomplete: "off",
          }),
          h("button.button", {}, "Send"),
        ),
    );
  };
}
