// A game as it stands on the shelf: its cover, its name and its rules.

import { ALWAYS } from "../client/http.js";
import { rulesOf } from "../client/tables.js";
import { icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { sectionsOf } from "../ui/markdown.js";
import { complain } from "../ui/notices.js";
import { dotted, duration } from "../ui/words.js";
import { isPerson } from "./cast.js";

const SOLO_RATED_SECONDS = 3600;
const RATED_SECONDS = 86_400;

/** @param {AnyGame} game */
export const coverOf = (game) => h(`div.cover.${game.id}`, {}, game.cover());

/** @param {KnownGame} game @param {"h1" | "h2"} heading @param {Child[]} content */
export const gameBox = (game, heading, ...content) =>
  h(
    "section.game-card",
    {},
    coverOf(game),
    h(
      "div.game-card-body",
      {},
      h(heading, {}, game.name),
      h(
        "small",
        {},
        [...new Set([game.min_seats, game.max_seats])].join(" to "),
        " players",
        game.credit && ` · by ${game.credit}`,
      ),
      content,
    ),
  );

/** @param {KnownGame} game @param {string} markdown */
function ruleSheet(game, markdown) {
  const [title, ...sections] = sectionsOf(markdown);
  const pictures = game.pictures();
  const rules = sections.map(({ heading, content }) =>
    h(
      "section.rule",
      {},
      pictures[heading] && h("div.picture", { "aria-hidden": "true" }, pictures[heading]),
      h("div", {}, h("h3", {}, heading), content),
    ),
  );
  return h("div.rules", {}, h("div.muted", {}, title.content), rules);
}

/** @param {KnownGame} game */
function showRules(game) {
  let markdown = "";
  let draw = () => {};
  openDialog(`How to play ${game.name}`, (_close, redraw) => {
    draw = redraw;
    return markdown ? ruleSheet(game, markdown) : h("p.muted", {}, "Rustling…");
  });
  rulesOf(game.id, ALWAYS).then((text) => ((markdown = text), draw()), complain);
}

/** A button that a small screen shows as its picture alone. @param {string} picture @param {string} label @param {Record<string, unknown>} props @param {Child} [badge] */
export const tool = (picture, label, props, badge) =>
  h(
    props.href ? "a.button.tool" : "button.button.tool",
    { key: label, type: props.href ? undefined : "button", title: label, ...props },
    icon(picture),
    h("span.label", {}, label),
    badge,
  );

/** @param {KnownGame} game */
export const rulesButton = (game) => tool("book", "Rules", { onclick: () => showRules(game) });

/** Those of the options on offer that are not as usual. @param {KnownGame} game @param {Record<string, unknown>} options @param {number} seats */
export function unusual(game, options, seats) {
  const usual = game.usualOptions?.(seats) ?? {};
  const names = Object.keys(game.variants).filter(
    (name) => (options[name] ?? usual[name] ?? false) !== (usual[name] ?? false),
  );
  return Object.fromEntries(names.map((name) => [name, options[name]]));
}

/** The same in words. @param {KnownGame} game @param {Record<string, unknown>} options @param {number} seats */
export const variantsOf = (game, options, seats) =>
  Object.entries(unusual(game, options, seats)).map(([name, value]) =>
    value === true
      ? game.variants[name]
      : `${game.variants[name]}: ${value === false ? "no" : value}`,
  );

/** The clock in force. A rated table always has one, whatever its terms say. @param {Partial<Listing>} table */
function turnSeconds({ rated, tournament, status, seats, turn_seconds: seconds }) {
  if (!rated || !seats) return seconds;
  const isSolo = !tournament && status !== "waiting" && seats.filter(isPerson).length === 1;
  return Math.min(seconds ?? Infinity, isSolo ? SOLO_RATED_SECONDS : RATED_SECONDS);
}

/** What sets a table apart, besides its options. @param {Partial<Listing>} table */
export function termsOf(table) {
  const seconds = turnSeconds(table);
  return dotted(
    table.practice && "Second try: what you had not seen is dealt again",
    table.tournament && "Tournament",
    table.rated && "Rated",
    seconds && `${duration(seconds)} a turn`,
    table.seeded && "Seeded: the host may know the cards",
  );
}
