// Choosing the terms of a new table.

import { account, prefer } from "../client/storage.js";
import { gameNamed } from "../games/index.js";
import { gameBox, rulesButton } from "../table/box.js";
import { openTable, usualTerms } from "../table/opening.js";
import { h, render } from "../ui/dom.js";
import {
  clockField,
  field,
  formOf,
  handleNeeded,
  LEVELS,
  nameField,
  plain,
  seatsField,
  segments,
  select,
  toggle,
} from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { entitle } from "../ui/title.js";
import { oneLine } from "../ui/words.js";

// Among people, a rated table must have a clock.
const RATED_SECONDS = 180;

/** A switch, a list or a number, as the option's schema says. @param {KnownGame} game @param {string} name @param {unknown} value */
function variantField(game, name, value) {
  const schema = game.options.properties[name];
  const label = game.variants[name];
  if (schema.type === "boolean")
    return toggle(label, { name, checked: (value ?? schema.default) === true }, schema.description);
  if (schema.enum)
    return field(
      label,
      select(
        { name },
        schema.enum.map((each) => [each, `${each}`]),
        /** @type {string | number} */ (value ?? schema.default),
      ),
    );
  const { minimum: min, maximum: max } =
    schema.anyOf?.find(({ type }) => type === "integer") ?? schema;
  return field(
    label,
    h("input", {
      type: "number",
      name,
      min,
      max,
      value,
      placeholder: schema.default ?? "As usual",
    }),
  );
}

/** @param {KnownGame} game @param {FormData} form @returns {Terms} */
function termsFrom(game, form) {
  const options = Object.keys(form.has("rated") ? {} : game.variants)
    .filter((name) => form.get(name) || game.options.properties[name].default === true)
    .map((name) => {
      const [schema, text] = [game.options.properties[name], form.get(name)];
      if (schema.type === "boolean") return [name, text !== null];
      return [name, schema.enum?.find((each) => `${each}` === text) ?? Number(text)];
    });
  return {
    seats: Number(form.get("seats")),
    bot_level: /** @type {Level} */ (form.get("level")),
    options: Object.fromEntries(options),
    rated: form.has("rated") || undefined,
    listed: form.has("listed"),
    hints: form.has("hints"),
  };
}

/** @type {Page} */
export async function setupPage(root, [id, guest = ""], signal) {
  const game = await gameNamed(id, signal);
  const usual = usualTerms(game);
  let isRated = usual.rated === true;

  const submit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = formOf(event);
    const invite = String(form.get("invite") ?? "")
      .split(/[\s,;@]+/)
      .filter(Boolean);
    const asked = String(form.get("company"));
    const company = asked === "bots" && invite.length ? "friends" : asked;
    const needsClock = isRated && company === "friends";
    const turn_seconds = Number(form.get("clock")) || (needsClock ? RATED_SECONDS : null);
    const invited = company === "friends" && invite.length > 0 && { invite };
    if (form.has("name")) prefer("name", oneLine(form.get("name")));
    await openTable(game, { ...termsFrom(game, form), turn_seconds, ...invited }, company, signal);
  });

  const switchRated = () => {
    isRated = !isRated;
    draw();
  };
  /** @param {string} classes @param {string} value @param {string} label */
  const go = (classes, value, label) => h(`button.${classes}`, { name: "company", value }, label);

  const forPlayers = () => [
    toggle(
      "Rated",
      { name: "rated", checked: isRated, onchange: switchRated },
      "Standard options, no hints, and a clock: against bots an hour a turn. Running out of time loses.",
    ),
    field(
      "Invite by handle",
      h("input", {
        name: "invite",
        value: guest,
        placeholder: "hazel, rowan",
        autocapitalize: "none",
        autocomplete: "off",
      }),
    ),
  ];

  const draw = () =>
    render(
      root,
      h(
        "div.two-up.setting",
        {},
        gameBox(game, "h1", h("p.blurb", {}, game.blurb), h("div.row", {}, rulesButton(game))),
        h(
          "form.panel.stack",
          { onsubmit: submit },
          h("h2", {}, "Set the table"),
          nameField(),
          seatsField(game, guest ? game.min_seats : usual.seats),
          segments("Bots", "level", plain(LEVELS), usual.bot_level),
          Object.keys(game.variants).map(
            (name) => !isRated && variantField(game, name, usual.options[name]),
          ),
          account() && forPlayers(),
          h(
            "details",
            { key: "more" },
            h("summary", {}, "Clock, lobby and hints"),
            h(
              "div.stack",
              {},
              clockField([0, 30, 60, 180, 86_400], 0),
              toggle(
                "List in the lobby",
                { name: "listed" },
                "Anyone on this server can join or watch.",
              ),
              !isRated &&
                toggle("Hints among friends", { name: "hints" }, "Alone, you always have them."),
              !account() && handleNeeded("A rated game, or inviting by name,"),
            ),
          ),
          h(
            "div.row.even.submits",
            { key: "go" },
            go("button.primary", "bots", "Play against bots"),
            go("button", "friends", "Invite friends"),
            !isRated && go("button", "watch", "Watch bots play"),
          ),
        ),
      ),
    );

  entitle(game.name);
  draw();
}
