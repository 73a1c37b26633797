#!/usr/bin/env node
// Checks a history's chain, commitment, salts, shuffles and signature, as docs/history-format.md
// describes them. It knows no game's rules, and takes plain JSON Lines only.
//
//   node examples/verify.mjs HISTORY [PUBLIC_KEY]
//
// Exit 0: those checks passed. 1: one failed. 2: the file is unreadable.

import { createHash, createHmac, createPublicKey, verify } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const MEMBERS = "at,data,hash,salt,type,version";
const WORD_VALUES = 2 ** 32;

class Fault extends Error {}

export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

export function frame(...parts) {
  return Buffer.concat(
    parts.flatMap((part) => {
      const bytes = Buffer.isBuffer(part) ? part : Buffer.from(String(part));
      const length = Buffer.alloc(4);
      length.writeUInt32BE(bytes.length);
      return [length, bytes];
    }),
  );
}

export function derive(secret, ...parts) {
  return createHmac("sha256", secret)
    .update(frame(...parts))
    .digest();
}

export function sha256(bytes) {
  return createHash("sha256").update(bytes).digest("hex");
}

export function salt(secret, version) {
  return derive(secret, "drey/salt", version).toString("hex", 0, 16);
}

function* words(secret, entropy, draw) {
  for (let block = 0; ; block++) {
    const bytes = derive(secret, "drey/draw", frame(...entropy), draw, block);
    for (let offset = 0; offset < bytes.length; offset += 4) yield bytes.readUInt32BE(offset);
  }
}

export function shuffled(secret, entropy, draw, pile) {
  const items = pile.map((item) => Buffer.from(item)).sort(Buffer.compare);
  const stream = words(secret, entropy, draw);
  for (let last = items.length - 1; last >= 1; last--) {
    const choices = last + 1;
    let word;
    do word = stream.next().value;
    while (word >= WORD_VALUES - (WORD_VALUES % choices));
    const other = word % choices;
    [items[last], items[other]] = [items[other], items[last]];
  }
  return items.map(String);
}

function demand(holds, version, otherwise) {
  if (!holds) throw new Fault(`version ${version}: ${otherwise}`);
}

function isHex(text, size) {
  return typeof text === "string" && new RegExp(`^[0-9a-f]{${2 * size}}$`).test(text);
}

/** JSON.parse keeps the last of two equal keys and rounds numbers, so the text is checked too. */
function parse(line, number) {
  try {
    const event = JSON.parse(line);
    const bare = (json) => json.replace(/"(?:[^"\\]|\\.)*"|true|false/g, "");
    const colons = (json) => bare(json).split(":").length;
    if (colons(line) !== colons(canonical(event))) throw new Error("a key occurs twice");
    const numbers = bare(line).match(/[-+.\deE]+/g) ?? [];
    if (!numbers.every((text) => /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)))) {
      throw new Error("a number is not a safe integer");
    }
    JSON.stringify(event, (_, value) => {
      if (typeof value === "string" && !value.isWellFormed()) throw new Error("a lone surrogate");
      return value;
    });
    return event;
  } catch (error) {
    throw new Error(`line ${number}: ${error.message}`, { cause: error });
  }
}

function checkChain(events) {
  let before = { hash: "", at: 0 };
  events.forEach((event, place) => {
    const version = place + 1;
    const members = Object.keys(event ?? {}).sort();
    demand(String(members) === MEMBERS && event.data, version, "this is not an event");
    const { hash, ...rest } = event;
    demand(event.version === version, version, "the event is out of place");
    demand(hash === sha256(before.hash + canonical(rest)), version, "the hash is wrong");
    demand(event.at >= before.at, version, "time runs backwards");
    demand(before.type !== "table_ended", version, "the table had ended");
    before = event;
  });
  demand(before.type === "table_ended", events.length + 1, "the history has no end");
}

function checkChance(events) {
  const last = events.at(-1);
  demand(isHex(last.data.secret, 32), last.version, "the secret is malformed");
  const secret = Buffer.from(last.data.secret, "hex");
  demand(sha256(secret) === events[0].data.commitment, last.version, "the commitment is broken");
  const entropy = [];
  let draw = 0;
  for (const { version, type, data, ...event } of events) {
    demand(event.salt === salt(secret, version), version, "the salt is wrong");
    if ((type === "seat_taken" || type === "table_started") && data.entropy !== null) {
      demand(draw === 0, version, "entropy comes after a shuffle");
      entropy.push(data.entropy);
    } else if (type === "pile_shuffled") {
      const order = shuffled(secret, entropy, draw, data.order);
      const due = { draw: draw++, pile: data.pile, size: order.length, order };
      demand(canonical(data) === canonical(due), version, "the shuffle is wrong");
    }
  }
  return draw;
}

function checkSignature(events, knownKey) {
  const last = structuredClone(events.at(-1));
  const { signature, public_key: signer } = last.data;
  delete last.hash;
  delete last.data.signature;
  demand(isHex(signature, 64) && isHex(signer, 32), last.version, "the signature is malformed");
  const x = Buffer.from(signer, "hex").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const message = frame("drey/signature", events.at(-2).hash, canonical(last));
  const signed = verify(null, message, key, Buffer.from(signature, "hex"));
  demand(signed, last.version, "the signature is wrong");
  demand(knownKey === undefined || knownKey === signer, last.version, "another key signed");
  return signer;
}

function main(path, knownKey) {
  if (!path) throw new Error("usage: verify.mjs HISTORY [PUBLIC_KEY]");
  const lines = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).split("\n");
  const events = lines.flatMap((line, place) => (line.trim() ? [parse(line, place + 1)] : []));
  if (events[0]?.type !== "table_created" || events[0].data?.format !== 1) {
    throw new Error("this is not a history in format 1");
  }
  checkChain(events);
  const draws = checkChance(events);
  const signer = checkSignature(events, knownKey);
  const pinned = knownKey ? "" : ", which was not checked against a known key";
  console.log(`${events.length} events and ${draws} shuffles hold. Signed by ${signer}${pinned}.`);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  try {
    main(...process.argv.slice(2));
  } catch (error) {
    // A parser's message can quote the file, and the file must not command the terminal.
    console.error(error.message.replace(/[^ -~]/g, "?"));
    process.exitCode = error instanceof Fault ? 1 : 2;
  }
}
