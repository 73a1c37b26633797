// SHA-256 (FIPS 180-4), for pledges. Friends often play at a plain http address, where a browser
// has no WebCrypto, and a seat that could not pledge there would keep its table waiting.

import { toHex, utf8 } from "./notation.js";

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** @param {number} value */
const fractionBits = (value) => ((value % 1) * 2 ** 32) | 0;
const INITIAL = PRIMES.slice(0, 8).map(Math.sqrt).map(fractionBits);
const ROUNDS = PRIMES.map(Math.cbrt).map(fractionBits);

/** @param {number} word @param {number} by */
const rotated = (word, by) => (word >>> by) | (word << (32 - by));

/** In hex. @param {string} text */
export function sha256(text) {
  const bytes = utf8(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const message = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  message.setBigUint64(padded.length - 8, BigInt(bytes.length * 8));
  let state = INITIAL;
  for (let block = 0; block < padded.length; block += 64) {
    const words = Int32Array.from(ROUNDS, (_, n) => (n < 16 ? message.getInt32(block + 4 * n) : 0));
    for (let n = 16; n < 64; n++) {
      const [early, late] = [words[n - 15], words[n - 2]];
      const small0 = rotated(early, 7) ^ rotated(early, 18) ^ (early >>> 3);
      const small1 = rotated(late, 17) ^ rotated(late, 19) ^ (late >>> 10);
      words[n] = words[n - 16] + small0 + words[n - 7] + small1;
    }
    const mixed = ROUNDS.reduce(([a, b, c, d, e, f, g, h], constant, n) => {
      const [choice, majority] = [(e & f) ^ (~e & g), (a & b) ^ (a & c) ^ (b & c)];
      const first =
        h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + choice + constant + words[n];
      const second = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + majority;
      return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }, state);
    state = state.map((word, n) => (word + mixed[n]) | 0);
  }
  const digest = new DataView(new ArrayBuffer(32));
  state.forEach((word, n) => digest.setInt32(4 * n, word));
  return toHex(new Uint8Array(digest.buffer));
}
