// What a history shows by itself, with no game's rules: its chain, its chance and its signature.

import { canonical, demand, frame, fromHex, isHex, isSigned, sha256 } from "./notation.js";
import { Secret } from "./secret.js";

const MEMBERS = "at,data,hash,salt,type,version";

/** JSON.parse keeps the last of two equal keys and rounds numbers, so the text is checked too. @param {string} line @param {number} number */
function parse(line, number) {
  /** @type {(holds: boolean, otherwise: string) => void} */
  const require = (holds, otherwise) => demand(holds, "unreadable", `line ${number}: ${otherwise}`);
  let event;
  try {
    event = JSON.parse(line);
  } catch {
    require(false, "this is not JSON");
  }
  const bare = (/** @type {string} */ json) => json.replace(/"(?:[^"\\]|\\.)*"|true|false/g, "");
  const colons = (/** @type {string} */ json) => bare(json).split(":").length;
  require(colons(line) === colons(canonical(event)), "a key occurs twice");
  const isSafe = (/** @type {string} */ text) =>
    /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text));
  require((bare(line).match(/[-+.\deE]+/g) ?? []).every(isSafe), "a number is not a safe integer");
  JSON.stringify(event, (_, value) => {
    require(typeof value !== "string" || !/\p{Cs}/u.test(value), "a lone surrogate");
    return value;
  });
  return event;
}

/** @param {string} text JSON Lines @returns {RecordedEvent[]} */
export function readHistory(text) {
  const events = text.split("\n").flatMap((line, n) => (line.trim() ? [parse(line, n + 1)] : []));
  const isKnown = events[0]?.type === "table_created" && events[0].data?.format === 1;
  demand(isKnown, "unreadable", "this is not a history in format 1");
  return events;
}

/** @param {RecordedEvent[]} events */
export async function checkChain(events) {
  let before = { hash: "", at: 0, type: "" };
  for (const [place, event] of events.entries()) {
    const version = place + 1;
    const members = Object.keys(event ?? {}).sort();
    demand(String(members) === MEMBERS && event.data, "shape", "this is not an event", version);
    const { hash, ...rest } = event;
    demand(event.version === version, "chain", "the event is out of place", version);
    const due = await sha256(before.hash + canonical(rest));
    demand(hash === due, "chain", "the hash is wrong", version);
    demand(event.at >= before.at, "time", "time runs backwards", version);
    demand(before.type !== "table_ended", "after_end", "the table had ended", version);
    before = event;
  }
  demand(before.type === "table_ended", "unfinished", "the history has no end", events.length + 1);
}

/** Checks the commitment, the salts and the shuffles, and says how many shuffles there were. @param {RecordedEvent[]} events @param {string[]} entropy */
export async function checkChance(events, entropy) {
  const { data: ending, version: end } = events[events.length - 1];
  demand(isHex(ending.secret, 32), "commitment", "the secret is malformed", end);
  const isCommitted = (await sha256(fromHex(ending.secret))) === events[0].data.commitment;
  demand(isCommitted, "commitment", "the commitment is broken", end);
  const secret = await Secret.from(ending.secret);
  let draw = 0;
  let given = 0;
  let firstSeat = null;
  for (const { version, type, data, salt } of events) {
    demand(salt === (await secret.salt(version)), "salt", "the salt is wrong", version);
    if (type === "table_started") {
      firstSeat = data.chosen_first_seat;
    } else if (type === "pile_shuffled" && data.given) {
      // A practice table's past is laid out by the server, and nobody adds entropy to it.
      const isPast = events[0].data.practice && entropy.length === 0 && draw === given++;
      demand(isPast && data.draw === draw++, "shuffle", "this shuffle may not be given", version);
    } else if (type === "pile_shuffled") {
      const order = await secret.shuffled(entropy, draw, data.order);
      const due = { draw: draw++, pile: data.pile, size: order.length, order };
      demand(canonical(data) === canonical(due), "shuffle", "the shuffle is wrong", version);
      firstSeat ??= Number(order[0]);
    } else if (type === "play_began") {
      demand(data.first_seat === firstSeat, "shuffle", "another seat was to go first", version);
    }
  }
  return draw;
}

/** Gives the key that signed. @param {RecordedEvent[]} events @returns {Promise<string>} */
export async function checkSignature(events) {
  const { version, at, type, salt, data } = events[events.length - 1];
  const { signature, ...signed } = data;
  const isWellFormed = isHex(signature, 64) && isHex(data.public_key, 32);
  demand(isWellFormed, "signature", "the signature is malformed", version);
  const last = canonical({ version, at, type, salt, data: signed });
  const message = frame("drey/signature", events[events.length - 2].hash, last);
  const holds = await isSigned(data.public_key, fromHex(signature), message);
  demand(holds, "signature", "the signature is wrong", version);
  return data.public_key;
}
