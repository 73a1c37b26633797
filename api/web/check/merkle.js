// The Merkle tree of RFC 6962, and its tiles. Hashes are in hex.

import { fromHex, joined, sha256, toHex, utf8 } from "./notation.js";

const HASH_BYTES = 32;
const TILE_HEIGHT = 8;
const TILE_WIDTH = 2 ** TILE_HEIGHT;

/** @param {string} entry */
export const leafHash = (entry) => sha256(joined([[0], utf8(entry)]));

/** @param {string} left @param {string} right */
const parentHash = (left, right) => sha256(joined([[1], fromHex(left), fromHex(right)]));

/** A tree splits at the largest power of two below its size. @param {number} size at least 2 */
const leftSize = (size) => 2 ** ((size - 1).toString(2).length - 1);

/** From the leaf up, the span of each subtree beside the way to the root. @param {number} index @param {number} size */
function siblings(index, size) {
  const spans = [];
  for (let [start, end] = [0, size]; end - start > 1;) {
    const split = start + leftSize(end - start);
    spans.unshift(index < split ? [split, end] : [start, split]);
    if (index < split) end = split;
    else start = split;
  }
  return spans;
}

/**
 * The root that a leaf's path leads to, and the root that the tree had when that leaf was its last:
 * the siblings on the left are just the subtrees of that earlier tree.
 * @param {string} leaf @param {number} index @param {number} size @param {string[]} path
 */
export async function rootsByPath(leaf, index, size, path) {
  const spans = Number.isInteger(index) && index >= 0 && index < size && siblings(index, size);
  if (!spans || spans.length !== path.length) return null;
  let [root, earlier] = [leaf, leaf];
  for (const [step, sibling] of path.entries()) {
    const isLeft = spans[step][0] < index;
    root = await (isLeft ? parentHash(sibling, root) : parentHash(root, sibling));
    if (isLeft) earlier = await parentHash(sibling, earlier);
  }
  return { root, earlier };
}

/**
 * A leaf and its path, from tiles that need not be trusted.
 * @param {number} index @param {number} size @param {(path: string) => Promise<Uint8Array>} fetchTile
 */
export async function pathFromTiles(index, size, fetchTile) {
  /** @type {Map<string, Promise<Uint8Array>>} */
  const tiles = new Map();

  /** @param {number} level @param {number} place among the hashes of that level */
  async function stored(level, place) {
    const number = Math.floor(place / TILE_WIDTH);
    const width = Math.floor(size / TILE_WIDTH ** level) - number * TILE_WIDTH;
    const groups = number
      .toLocaleString("en-GB")
      .split(",")
      .map((group) => group.padStart(3, "0"));
    const name = groups.map((group, n) => (n < groups.length - 1 ? `x${group}` : group)).join("/");
    const path = `tile/${level}/${name}${width < TILE_WIDTH ? `.p/${width}` : ""}`;
    const tile = tiles.get(path) ?? fetchTile(path);
    tiles.set(path, tile);
    const offset = (place % TILE_WIDTH) * HASH_BYTES;
    return toHex((await tile).subarray(offset, offset + HASH_BYTES));
  }

  /** A tile holds every eighth height, and those between are hashed again. @param {number} start @param {number} end @returns {Promise<string>} */
  async function spanHash(start, end) {
    const level = Math.round(Math.log2(end - start) / TILE_HEIGHT);
    if (end - start === TILE_WIDTH ** level) return stored(level, start / (end - start));
    const split = start + leftSize(end - start);
    return parentHash(await spanHash(start, split), await spanHash(split, end));
  }

  const path = [];
  for (const [start, end] of siblings(index, size)) path.push(await spanHash(start, end));
  return { leaf: await stored(0, index), path };
}
