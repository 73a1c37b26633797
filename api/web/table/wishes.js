// What a seat can ask for besides a move: going away, giving up, ending the game, and the clock.

import { prefer, preference } from "../client/storage.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { dropdown, plain, toggle } from "../ui/fields.js";
import { complain } from "../ui/notices.js";
import { shareable } from "../ui/share.js";
import { confirmed } from "../ui/slips.js";
import { listed } from "../ui/words.js";
import { termsOf } from "./box.js";
import { Cast, isPerson } from "./cast.js";
import { TEMPOS } from "./feed.js";
import { memoryAidSwitch } from "./frame.js";
import { switchLessons } from "./lesson.js";

const NAMING_THEIR_OBJECT = ["unseat", "clock", "leave", "abandon", "resign"];

/** @typedef {{route: string, label: string, help?: string, warning?: string, body?: object}} Wish */

/**
 * A wish with a `warning` cannot be undone, and is asked about first. The server is told which view
 * the question was about, and refuses if its object has changed since.
 * @param {TableClient} table @param {View} view @param {Wish} wish
 */
async function make(table, { version }, { route, label, warning, body }) {
  if (warning && !(await confirmed(label, warning))) return;
  const named = NAMING_THEIR_OBJECT.includes(route) ? { ...body, version } : body;
  await table.ask(route, label, named).catch(complain);
}

/** @param {TableClient} table @param {View} view @param {Wish} wish @param {string} [classes] */
export const wishButton = (table, view, wish, classes = "button") =>
  h(
    `button.${classes}`,
    { key: wish.route, type: "button", onclick: () => make(table, view, wish) },
    wish.label,
  );

/** @param {View} view */
const isContest = (view) => Boolean(view.rated || view.tournament);

/** @param {View} view */
const people = (view) => view.seats.filter(({ controller }) => controller === "human");

/** @param {View} view */
const isSeated = (view) => people(view).some(({ seat }) => seat === view.you);

/** @param {View} view @returns {Wish} */
function abandoning(view) {
  const others = people(view).filter((each) => each.seat !== view.you && !each.wants_to_abandon);
  const help = others.length
    ? "It ends with no result once every person here asks."
    : "It ends at once, with no result.";
  return { route: "abandon", label: "Abandon the game", help, warning: help };
}

/** @param {View} view @returns {Wish[]} */
function wishesAt(view) {
  if (view.status !== "playing") return [];
  if (!isSeated(view))
    return view.host && !people(view).length && !isContest(view) ? [abandoning(view)] : [];
  const leaving = {
    route: "leave",
    label: "Let a bot play for me",
    help: "You can take your seat back later.",
  };
  const loss = view.rated
    ? "You lose this game, and your rating counts it."
    : "You lose this game.";
  const resigning = { route: "resign", label: "Resign", help: loss, warning: loss };
  if (!isContest(view)) return [leaving, resigning, abandoning(view)];
  return people(view).length === view.seats.length ? [resigning, abandoning(view)] : [resigning];
}

/** Offered while another person keeps a table with no clock waiting. @param {TableClient} table @param {View} view */
export function clockButton(table, view) {
  const mover = view.to_move === null ? null : view.seats[view.to_move];
  if (!mover || mover.seat === view.you || mover.controller !== "human") return null;
  if (!isSeated(view) || view.deadline !== null || view.turn_seconds) return null;
  const warning = `${new Cast(view).properName(mover.seat)} gets two minutes to move. After that a bot minds the seat.`;
  return wishButton(
    table,
    view,
    { route: "clock", label: "Call the clock", warning, body: { seconds: 120 } },
    "button.quiet",
  );
}

/** Who wishes to abandon the game, so that its end surprises nobody. @param {TableClient} table @param {View} view */
export function abandonNote(table, view) {
  const askers = view.seats.filter((seat) => isPerson(seat) && seat.wants_to_abandon);
  if (view.ending || !askers.length) return null;
  const cast = new Cast(view);
  const hasAsked = askers.some(({ seat }) => seat === view.you);
  const answer = hasAsked ? { route: "play-on", label: "Play on" } : abandoning(view);
  return h(
    "aside.note.wish",
    { key: "wish", "aria-label": "Wish to abandon" },
    h("p", {}, `${listed(cast.names(askers))} would abandon the game.`),
    isSeated(view) && wishButton(table, view, answer, "button.quiet"),
  );
}

/** @param {KnownGame} game @param {TableClient} table @param {View} view @param {() => void} redraw */
export function openMenu(game, table, view, redraw) {
  const onchange = () => {
    switchLessons(!preference("lessons"));
    redraw();
  };
  openDialog("This table", (close, redrawMenu) => [
    termsOf(view) && h("p", {}, termsOf(view)),
    memoryAidSwitch(game, redraw),
    toggle(
      "Tips",
      { checked: preference("lessons"), onchange },
      "A line about each kind of decision, the first time that it comes up.",
    ),
    dropdown("Pace of moves", plain(Object.keys(TEMPOS)), preference("pace"), (pace) =>
      prefer("pace", pace),
    ),
    wishesAt(view).map((wish) =>
      h(
        "p.offer",
        {},
        h("button.button", { onclick: () => (close(), make(table, view, wish)) }, wish.label),
        h("small", {}, wish.help),
      ),
    ),
    shareable("Link for spectators", `#/table/${view.id}`, redrawMenu),
  ]);
}
