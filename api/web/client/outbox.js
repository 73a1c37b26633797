// What a player has decided at a table is kept until the server has answered it, so that neither
// leaving the screen nor a reload loses it.

import { ALWAYS, command, randomHex } from "./http.js";
import { keepLetter, keptLetters } from "./storage.js";

/** @typedef {import("./storage.js").Letter} Letter */

// For so long the server knows a repeat by its key.
const KEPT_FOR = 86_400_000;

/** This tab's, in their order. @type {Map<Letter, Promise<any>>} */
const onTheirWay = new Map();

/** @param {Letter} letter */
function post(letter) {
  const { label, path, body, token, key } = letter;
  const earlier = [...onTheirWay].findLast(([other]) => other.path === path)?.[1];
  const answer = command(label, path, { signal: ALWAYS, body, token, key, after: earlier }).finally(
    () => {
      onTheirWay.delete(letter);
      keepLetter(key, null);
    },
  );
  onTheirWay.set(letter, answer);
  return answer;
}

/** @param {Omit<Letter, "key" | "at">} message */
export function send(message) {
  const letter = { ...message, key: randomHex(), at: Date.now() };
  keepLetter(letter.key, letter);
  return post(letter);
}

/** Sends what an earlier visit left, and gives the answers to come. */
export function resend() {
  return keptLetters().flatMap((letter) => {
    if (Date.now() - letter.at < KEPT_FOR) return post(letter);
    keepLetter(letter.key, null);
    return [];
  });
}

/** @param {string} path */
export const unanswered = (path) => [...onTheirWay].filter(([letter]) => letter.path === path);
