// The one path of all that the player decides. A command is kept until the server has answered it
// and this browser has taken the answer in, so that neither leaving the screen nor a reload loses it.

import { answerCut } from "./cut.js";
import { ALWAYS, command, randomHex } from "./http.js";
import { amend } from "./records.js";
import {
  account,
  amendTicket,
  forgetToken,
  keepAccount,
  keepLetter,
  keepRecoveryCode,
  keptLetters,
} from "./storage.js";

/** @typedef {import("./storage.js").Letter} Letter */

// For so long the server knows a repeat by its key.
const KEPT_FOR = 86_400_000;

/** What must follow from an answer, whichever visit gets it. @type {Record<string, (answer: any, letter: Letter) => unknown>} */
const EFFECTS = {
  seated({ token, table }, letter) {
    // A seat that is taken as a player needs no token of its own.
    if (token !== letter.token || token !== account()?.token)
      amendTicket(table.id, { token, at: Date.now(), claimedBy: undefined });
    answerCut(table);
  },
  started: (view) => void answerCut(view),
  moved: (_view, { table = "", body }) =>
    amend(
      table,
      ({ moves = [] }) => !moves.some(({ ply }) => ply === body.ply) && { moves: [...moves, body] },
    ),
  left(view, { token }) {
    // Leaving before the start ends a guest's token. In play it still leads back to the seat.
    if (view.status === "waiting" && !view.host && token !== account()?.token)
      forgetToken(token, view.id);
  },
  registered({ token, player: { handle } }) {
    // If this is refused, the settings still offer one.
    makeRecoveryCode({ handle, token }).catch(() => {});
    keepAccount({ handle, token });
  },
  recovered: ({ token, player: { handle } }) => keepAccount({ handle, token }),
  gotRecoveryCode: ({ code }, { about: { handle } }) => keepRecoveryCode(handle, code),
  linked({ token }, { about: { handle, link } }) {
    const spending = {
      label: "Use up the link",
      path: `v1/me/tokens/${link}`,
      method: "DELETE",
      token,
    };
    const spent = send(spending).catch(() => {});
    keepAccount({ handle, token });
    return spent;
  },
  signedOut: (_answer, { token }) => forgetToken(token),
};

/** This tab's, in their order. @type {Map<Letter, Promise<any>>} */
const onTheirWay = new Map();

/** @param {Letter} letter */
function post(letter) {
  const { label, path, method, body, token, key, effect } = letter;
  const earlier = [...onTheirWay].findLast(([other]) => other.path === path)?.[1];
  const answer = command(label, path, { signal: ALWAYS, method, body, token, key, after: earlier })
    .then(async (data) => {
      if (effect) await EFFECTS[effect](data, letter);
      return data;
    })
    .finally(() => {
      onTheirWay.delete(letter);
      keepLetter(key, null);
    });
  onTheirWay.set(letter, answer);
  return answer;
}

/** @param {Omit<Letter, "key" | "at">} message */
export function send(message) {
  const letter = { ...message, key: randomHex(), at: Date.now() };
  keepLetter(letter.key, letter);
  return post(letter);
}

/** It replaces any older one. @param {import("./storage.js").Account} player */
export const makeRecoveryCode = ({ handle, token }) =>
  send({
    label: "Make a recovery code",
    path: "v1/me/recovery",
    token,
    effect: "gotRecoveryCode",
    about: { handle },
  });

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
