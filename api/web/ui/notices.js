// What the page says outside any screen: refusals, a lost connection, and news for screen readers.

import { connection, Problem } from "../client/http.js";
import { byId, h, render } from "./dom.js";
import { capitalised } from "./words.js";

const SHOWN_FOR = 8000;

let offline = false;
let message = "";
let timer = 0;

function draw() {
  render(byId("notices"), [
    offline && h("p.notice.offline", {}, "The connection is lost. Trying again…"),
    message && h("p.notice", {}, message),
  ]);
}

for (const type of ["lost", "found"]) {
  connection.addEventListener(type, () => {
    offline = type === "lost";
    draw();
  });
}

/** @param {string} text */
export function notify(text) {
  message = text;
  draw();
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notify(""), SHOWN_FOR);
}

/** @param {Problem} problem */
export const inWords = (problem) => `${capitalised(problem.message.replaceAll("`", ""))}.`;

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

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
      if (error instanceof Problem) notify(inWords(error));
      else if (!isAbort(error)) throw error;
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
