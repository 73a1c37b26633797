// What the page says outside any screen: refusals, a lost connection, commands that wait, and news
// for screen readers.

import { connection, Problem, waiting } from "../client/http.js";
import { byId, h, render } from "./dom.js";
import { capitalised } from "./words.js";

const SHOWN_FOR = 8000;

/** The refusals whose `detail` speaks to a programmer, in a player's words. @type {Record<string, string>} */
const PLAINLY = {
  stale_ply: "The game had moved on, so that move was not played.",
  not_your_turn: "It is not your turn.",
  wrong_status: "Too late: the table has moved on.",
  table_changed: "The table changed while you were deciding, so nothing was done.",
  seat_taken: "Somebody else has that seat.",
  table_full: "Every seat is taken.",
  not_seated: "You have no seat at this table.",
  token_revoked: "You no longer have that seat.",
  invalid_token: "This browser’s key no longer works.",
  invalid_text: "That text is empty or too long, or has a sign in it that cannot be shown.",
  no_such_table: "There is no such table. The link may have been cut short.",
  invalid_recovery_code: "That is not a recovery code of this server’s, or it has been replaced.",
  no_such_code: "No program is waiting with that code. It may have run out.",
  no_such_player: "Nobody here has that handle.",
  bots_unavailable: "The bots are too busy just now. Try again in a moment.",
  rate_limited: "That was a lot at once. Try again in a little while.",
  internal_error: "Something went wrong on the server.",
};

let offline = false;
let message = "";
let timer = 0;

function draw() {
  const labels = [...waiting].map(({ label }) => label).join(" · ");
  const unsent = labels && h("span", {}, `Waiting to be sent: ${labels}`);
  // An outage may last, so it takes room of its own. What passes must not move the board.
  const lost = h("span", {}, "The connection is lost. Trying again…");
  render(byId("outage"), offline && h("p.notice.offline", {}, lost, unsent));
  render(byId("notices"), [
    !offline && unsent && h("p.notice.offline", {}, unsent),
    message && h("p.notice", {}, message),
  ]);
}

for (const type of ["lost", "found", "waiting"]) {
  connection.addEventListener(type, () => {
    if (type !== "waiting") offline = type === "lost";
    draw();
  });
}

export const isOffline = () => offline;

/** @param {string} text */
export function notify(text) {
  message = text;
  draw();
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notify(""), SHOWN_FOR);
}

/** @param {Problem} problem */
export const inWords = ({ code, message: detail }) =>
  PLAINLY[code] ??
  `${capitalised(detail.replace(/`([^`]*)`/g, "$1").replace(/(?<=[a-z])_(?=[a-z])/g, " "))}.`;

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** For `catch`: shows a refusal in words. @param {unknown} error */
export function complain(error) {
  if (error instanceof Problem) notify(inWords(error));
  else if (!isAbort(error)) throw error;
}

/**
 * An event handler that runs one call at a time, and shows a refusal in words.
 * @template {unknown[]} Args @param {(...args: Args) => Promise<unknown>} work
 */
export function action(work) {
  let running = false;
  return async (/** @type {Args} */ ...args) => {
    if (args[0] instanceof SubmitEvent) args[0].preventDefault();
    if (running) return;
    running = true;
    try {
      await work(...args);
    } catch (error) {
      complain(error);
    } finally {
      running = false;
    }
  };
}

/** Spoken once and then taken away, as it may tell of things that get covered again. @param {string} text */
export function announce(text) {
  const line = document.createElement("p");
  line.textContent = text;
  byId("announcer").append(line);
  setTimeout(() => line.remove(), SHOWN_FOR);
}
