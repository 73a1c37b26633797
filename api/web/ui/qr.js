// A QR code (ISO/IEC 18004), drawn here because what it holds must not reach any server. It has
// bytes at correction level L, in the smallest of versions 1 to 9, under the first mask.

import { h, times } from "./dom.js";

/** By version: the blocks, and the data and check bytes of each. */
// prettier-ignore
const LAYOUTS = [[1, 19, 7], [1, 34, 10], [1, 55, 15], [1, 80, 20], [1, 108, 26], [2, 68, 18], [2, 78, 20], [2, 97, 24], [2, 116, 30]];
const LEVEL_L_MASK_0 = 0b01000;
const QUIET_ZONE = 4;

/** @param {number} value @param {number} length */
const bitsOf = (value, length) => times(length, (n) => (value >> (length - 1 - n)) & 1);

/** In the field of 256 elements. @param {number} a @param {number} b */
const product = (a, b) =>
  bitsOf(b, 8).reduce((sum, bit) => (sum << 1) ^ (sum >> 7 ? 0x11d : 0) ^ (bit * a), 0);

/** Reed and Solomon's. @param {number[]} data @param {number} count */
function checkBytes(data, count) {
  let divisor = [1];
  for (let root = 1; divisor.length <= count; root = product(root, 2)) {
    divisor = [...divisor, 0].map((term, n, terms) => term ^ product(terms[n - 1] ?? 0, root));
  }
  const rest = [...data, ...times(count, () => 0)];
  for (let at = 0; at < data.length; at += 1) {
    const factor = rest[at];
    divisor.forEach((term, n) => (rest[at + n] ^= product(term, factor)));
  }
  return rest.slice(data.length);
}

/** The value, followed by its remainder of so many bits. @param {number} value @param {number} divisor @param {number} length */
function guarded(value, divisor, length) {
  let rest = value;
  for (let n = 0; n < length; n += 1) rest = (rest << 1) ^ (rest >> (length - 1) ? divisor : 0);
  return (value << length) | rest;
}

/** @param {Uint8Array} bytes @param {number[]} layout */
function messageBits(bytes, [blocks, size, checks]) {
  // Four bits say that bytes follow, and four more end them, so each byte straddles two.
  const nibbles = [4, ...[bytes.length, ...bytes].flatMap((byte) => [byte >> 4, byte & 15]), 0];
  const used = nibbles.length / 2;
  const data = times(blocks * size, (n) =>
    n < used ? nibbles[2 * n] * 16 + nibbles[2 * n + 1] : [0xec, 0x11][(n - used) % 2],
  );
  const parts = times(blocks, (n) => data.slice(n * size, (n + 1) * size));
  const woven = (/** @type {number[][]} */ rows) =>
    rows[0].flatMap((_, n) => rows.map((row) => row[n]));
  return [...woven(parts), ...woven(parts.map((part) => checkBytes(part, checks)))].flatMap(
    (byte) => bitsOf(byte, 8),
  );
}

/** What every code of a version has. Null is a place for the message. @param {number} version */
function patterns(version) {
  const size = 17 + 4 * version;
  const last = size - 1;
  /** @type {(number | null)[][]} */
  const rows = times(size, (y) =>
    times(size, (x) => (x === 6 || y === 6 ? (x + y + 1) % 2 : null)),
  );
  /** @param {number} x @param {number} y @param {number[]} rings dark or light, from the middle */
  const square = (x, y, rings) =>
    rows.forEach((row, j) =>
      row.forEach((was, i) => (row[i] = rings[Math.max(Math.abs(i - x), Math.abs(j - y))] ?? was)),
    );
  const marks = version < 7 ? [6, last - 6] : [6, last / 2, last - 6];
  for (const x of version > 1 ? marks : []) {
    for (const y of marks)
      if (Math.min(x, y) > 6 || x === last / 2 || y === last / 2) square(x, y, [1, 0, 1]);
  }
  for (const [x, y] of [
    [3, 3],
    [last - 3, 3],
    [3, last - 3],
  ])
    square(x, y, [1, 1, 0, 1, 0]);
  bitsOf(guarded(LEVEL_L_MASK_0, 0x537, 10) ^ 0x5412, 15).forEach((bit, n) => {
    rows[8][n < 6 ? n : n < 7 ? 7 : last - 14 + n] = bit;
    rows[n < 7 ? last - n : n < 9 ? 15 - n : 14 - n][8] = bit;
  });
  rows[last - 7][8] = 1;
  if (version < 7) return rows;
  bitsOf(guarded(version, 0x1f25, 12), 18)
    .reverse()
    .forEach((bit, n) => {
      const [along, across] = [last - 10 + (n % 3), Math.floor(n / 3)];
      rows[across][along] = rows[along][across] = bit;
    });
  return rows;
}

/** None for a text that is too long. @param {string} text @param {string} label */
export function qrCode(text, label) {
  const bytes = new TextEncoder().encode(text);
  const version = 1 + LAYOUTS.findIndex(([blocks, size]) => bytes.length + 2 <= blocks * size);
  if (!version) return null;
  const [rows, bits] = [patterns(version), messageBits(bytes, LAYOUTS[version - 1])];
  const size = rows.length;
  // The message runs up and down in strips of two columns, from the right, past the timing line.
  for (let right = size - 1, isUp = true; right > 0; right -= right === 8 ? 3 : 2, isUp = !isUp) {
    for (let n = 0; n < 2 * size; n += 1) {
      const [x, y] = [right - (n % 2), isUp ? size - 1 - (n >> 1) : n >> 1];
      rows[y][x] ??= (bits.shift() ?? 0) ^ ((x + y + 1) % 2);
    }
  }
  const d = rows
    .flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")))
    .join("");
  const side = size + 2 * QUIET_ZONE;
  return h(
    "svg.qr",
    { viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, role: "img", "aria-label": label },
    h("path", { d }),
  );
}
