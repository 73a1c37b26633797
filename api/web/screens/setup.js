// Choosing the terms of a new table.

import { prefer, preference } from "../client/storage.js";
import { createTable } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { gameBox, rulesButton } from "../table/box.js";
import { h, render, times } from "../ui/dom.js";
import { field, LEVELS, nameField, segments, select, toggle } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { capitalised, duration } from "../ui/words.js";

/** @type {[string | number, string][]} */
const CLOCKS = [0, 30, 60, 180, 86_400].map((seconds) => [
  seconds,
  seconds ? `${duration(seconds)} a turn` : "No clock",
]);

/** The terms that were last chosen for play against bots. @param {KnownGame} game @returns {Terms} */
export const usualTerms = (game) =>
  preference("terms")[game.id] ?? { seats: game.usualSeats, bot_level: "medium", options: {} };

/** @param {KnownGame} game @param {Terms} terms @param {string} company "bots", "friends" or "watch" @param {AbortSignal} signal */
export async function openTable(game, terms, company, signal) {
  const name = company === "watch" ? undefined : preference("name") || "Player";
  const table = await createTable({ game: game.id, name, ...terms }, signal);
  if (company !== "friends") await table.start();
  location.hash = `#/table/${table.id}`;
}

/** A switch or a number, as the option's schema says. @param {KnownGame} game @param {string} name @param {unknown} value */
function variantField(game, name, value) {
  const schema = game.options.properties[name];
  const label = game.variants[name];
  if (schema.type === "boolean")
    return toggle(label, { name, checked: value === true }, schema.description);
  const { minimum: min, maximum: max } =
    schema.anyOf?.find(({ type }) => type === "integer") ?? schema;
  return field(
    label,
    h("input", { type: "number", name, min, max, value, placeholder: "As usual" }),
  );
}

/** @param {KnownGame} game @param {FormData} form @returns {Terms} */
function termsFrom(game, form) {
  const options = Object.keys(game.variants)
    .filter((name) => form.get(name))
    .map((name) => [
      name,
      game.options.properties[name].type === "boolean" || Number(form.get(name)),
    ]);
  return {
    seats: Number(form.get("seats")),
    bot_level: /** @type {Level} */ (form.get("level")),
    options: Object.fromEntries(options),
  };
}

/** @type {Page} */
export async function setupPage(root, id, signal) {
  const game = await gameNamed(id, signal);
  const usual = usualTerms(game);

  const submit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
    const company = String(form.get("company"));
    const terms = termsFrom(game, form);
    prefer("name", String(form.get("name")).trim());
    if (company === "bots") prefer("terms", { ...preference("terms"), [game.id]: terms });
    const shared = { listed: form.has("listed"), hints: form.has("hints") };
    const turn_seconds = Number(form.get("clock")) || null;
    await openTable(game, { ...terms, ...shared, turn_seconds }, company, signal);
  });

  /** @type {[number, string][]} */
  const seats = times(game.max_seats - game.min_seats + 1, (n) => {
    const count = game.min_seats + n;
    return [count, String(count)];
  });
  /** @type {[string, string][]} */
  const levels = LEVELS.map((level) => [level, capitalised(level)]);
  /** @param {string} classes @param {string} value @param {string} label */
  const go = (classes, value, label) => h(`button.${classes}`, { name: "company", value }, label);

  document.title = `${game.name} · Drey`;
  render(
    root,
    h(
      "div.two-up.gathering",
      {},
      gameBox(game, "h1", h("p", {}, game.blurb), h("div.row", {}, rulesButton(game))),
      h(
        "form.panel.stack",
        { onsubmit: submit },
        h("h2", {}, "Set the table"),
        nameField(),
        segments("Players", "seats", seats, usual.seats),
        segments("Bots", "level", levels, usual.bot_level),
        Object.keys(game.variants).map((name) => variantField(game, name, usual.options[name])),
        h(
          "details",
          {},
          h("summary", {}, "Clock, lobby and hints"),
          h(
            "div.stack",
            {},
            field("Clock", select({ name: "clock" }, CLOCKS, 0)),
            toggle(
              "List in the lobby",
              { name: "listed" },
              "Anyone on this server can join or watch.",
            ),
            toggle("Hints among friends", { name: "hints" }, "Alone, you always have them."),
          ),
        ),
        go("button.primary.large", "bots", "Play against bots"),
        h(
          "div.row.even",
          {},
          go("button", "friends", "Invite friends"),
          go("button", "watch", "Watch bots play"),
        ),
      ),
    ),
  );
}
