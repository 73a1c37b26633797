// What derives from a table's secret: salts and shuffles.

import { frame, fromHex, toHex, utf8 } from "./notation.js";

const WORD_VALUES = 2 ** 32;

export class Secret {
  /** @param {CryptoKey} key */
  constructor(key) {
    this.key = key;
  }

  /** @param {string} hex */
  static async from(hex) {
    const hmac = { name: "HMAC", hash: "SHA-256" };
    return new Secret(await crypto.subtle.importKey("raw", fromHex(hex), hmac, false, ["sign"]));
  }

  /** @param {Parameters<typeof frame>} parts */
  async derive(...parts) {
    return new Uint8Array(await crypto.subtle.sign("HMAC", this.key, frame(...parts)));
  }

  /** @param {number} version */
  async salt(version) {
    return toHex((await this.derive("drey/salt", version)).subarray(0, 16));
  }

  /** @param {string[]} entropy @param {number} draw @returns {AsyncGenerator<number, never>} */
  async *#words(entropy, draw) {
    const framed = frame(...entropy);
    for (let block = 0; ; block++) {
      const bytes = new DataView((await this.derive("drey/draw", framed, draw, block)).buffer);
      for (let offset = 0; offset < bytes.byteLength; offset += 4) yield bytes.getUint32(offset);
    }
  }

  /** @param {string[]} entropy @param {number} draw @param {string[]} pile */
  async shuffled(entropy, draw, pile) {
    // Hex sorts as its bytes do, and JavaScript's strings do not.
    const items = pile
      .map((item) => ({ item, bytes: toHex(utf8(item)) }))
      .sort((a, b) => Number(a.bytes > b.bytes) - Number(a.bytes < b.bytes))
      .map(({ item }) => item);
    const words = this.#words(entropy, draw);
    for (let last = items.length - 1; last >= 1; last--) {
      const choices = last + 1;
      let word;
      do word = (await words.next()).value;
      while (word >= WORD_VALUES - (WORD_VALUES % choices));
      const other = word % choices;
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }
}
