// The bar that always says whose turn it is, and what the player is asked to do.

import { serverNow } from "../client/http.js";
import { icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { isOffline } from "../ui/notices.js";
import { capitalised } from "../ui/words.js";
import { Cast, emblem } from "./cast.js";

const URGENT_SECONDS = 10;

/** @param {number} deadline */
function clock(deadline) {
  // What is left is not known until the server is back, since it gives back the time it was away.
  if (isOffline()) return h("span.clock", { role: "timer" }, icon("clock"), "no contact");
  const left = Math.max(0, Math.ceil((deadline - serverNow()) / 1000));
  const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
  const time = hours
    ? `${hours} h ${minutes} min`
    : `${minutes}:${`${left % 60}`.padStart(2, "0")}`;
  const props = { role: "timer", class: { urgent: left <= URGENT_SECONDS } };
  return h("span.clock", props, icon("clock"), h("span.unseen", {}, "Time left: "), time);
}

/** @param {View} view */
export function whoseTurn(view) {
  const { to_move: seat, you, legal_moves: moves } = view;
  if (seat === null) return "";
  if (seat === you && !moves.length) return "A bot moves for you";
  return `${capitalised(new Cast(view).whose(seat))} move`;
}

/**
 * It is where the focus rests between moves, since it plays none.
 * @param {View} view @param {string} heading @param {Child} text @param {Child[]} actions
 */
export function promptBar(view, heading, text, ...actions) {
  const deadline = view.deadline ?? view.starts_at;
  return h(
    "section.prompt",
    { key: "prompt", tabindex: -1, class: { yours: view.legal_moves.length > 0 } },
    view.to_move !== null && emblem(view.to_move),
    h(
      "div.prompt-text",
      {},
      h("h2", {}, heading, deadline ? clock(deadline) : null),
      h("p", {}, text),
    ),
    h("div.prompt-actions", {}, actions),
  );
}
