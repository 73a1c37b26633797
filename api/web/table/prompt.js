// The bar that always says whose turn it is, and what the player is asked to do.

import { serverNow } from "../client/http.js";
import { icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { capitalised } from "../ui/words.js";
import { emblem } from "./cast.js";

const URGENT_SECONDS = 10;

/** @param {number} deadline */
function clock(deadline) {
  const left = Math.max(0, Math.ceil((deadline - serverNow()) / 1000));
  const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
  const time = hours
    ? `${hours} h ${minutes} min`
    : `${minutes}:${`${left % 60}`.padStart(2, "0")}`;
  const props = { role: "timer", class: { urgent: left <= URGENT_SECONDS } };
  return h("span.clock", props, icon("clock"), h("span.unseen", {}, "Time left: "), time);
}

/** @param {View} view @param {Cast} cast */
export function whoseTurn({ to_move: seat }, cast) {
  return seat === null ? "" : `${capitalised(cast.whose(seat))} move`;
}

/** @param {View} view @param {Cast} cast @param {Child} text @param {Child[]} actions */
export function promptBar(view, cast, text, ...actions) {
  return h(
    "section.prompt",
    { key: "prompt", class: { yours: view.legal_moves.length > 0 } },
    view.to_move !== null && emblem(view.to_move),
    h(
      "div.prompt-text",
      {},
      h("h2", {}, whoseTurn(view, cast), view.deadline !== null && clock(view.deadline)),
      h("p", {}, text),
    ),
    h("div.prompt-actions", {}, actions),
  );
}
