// A table's place in the server's ledger, and that the ledger has only grown. See docs/ledger.md.

import { leafHash, rootsByPath } from "./merkle.js";
import { demand, isSigned, sha256, toHex, utf8 } from "./notation.js";

const NOTE =
  /^(([^\n]+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*)\n((?:— \S+ \S+\n)+)$/;
const KEY_ID_BYTES = 4;

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** What a checkpoint claims, or 0 if it is none. @param {string} note */
export const sizeOf = (note) => Number(NOTE.exec(note)?.[3] ?? 0);

/** @param {string} note @param {string[]} keys */
async function openCheckpoint(note, keys) {
  const [, text, , size, root, lines] = NOTE.exec(note) ?? [];
  demand(text, "checkpoint", "the ledger’s checkpoint is malformed");
  let holds = false;
  for (const line of lines.trimEnd().split("\n")) {
    const signature = fromBase64(line.split(" ")[2]).slice(KEY_ID_BYTES);
    for (const key of keys) holds ||= await isSigned(key, signature, utf8(text));
  }
  demand(holds, "key", "the ledger is not signed by a key that is known");
  return { size: Number(size), root: toHex(fromBase64(root)) };
}

/** @param {Inclusion} inclusion @param {{size: number, root: string}} tree @param {Record<string, unknown>} due */
async function checkEntry({ index, entry, path }, { size, root }, due) {
  const roots = await rootsByPath(await leafHash(entry), index, size, path);
  demand(roots?.root === root, "proof", `entry ${index} is not in the signed ledger`);
  const stated = JSON.parse(entry);
  const fits = Object.keys(due).every((name) => stated[name] === due[name]);
  demand(fits, "entry", `entry ${index} of the ledger is not of this history`);
}

/** Gives the signed tree. @param {Pick<View, "id" | "game" | "commitment" | "created_at">} table @param {Proof} proof @param {string[]} keys */
export async function checkOpened({ id, game, commitment, created_at }, proof, keys) {
  const tree = await openCheckpoint(proof.checkpoint, keys);
  const due = { type: "opened", game, table_hash: await sha256(id), commitment, created_at };
  await checkEntry(proof.opened, tree, due);
  return tree;
}

/** @param {RecordedEvent[]} events @param {Proof} proof @param {string[]} keys */
async function checkProof(events, proof, keys) {
  const [{ data, at }, last] = [events[0], events[events.length - 1]];
  const { table: id, game, commitment } = data;
  const tree = await checkOpened({ id, game, commitment, created_at: at }, proof, keys);
  const table_hash = await sha256(id);
  const due = { type: "closed", game, table_hash, head: last.hash, ended_at: last.at };
  if (proof.closed) await checkEntry(proof.closed, tree, due);
}

/** Gives the number of the table's closing entry. @param {RecordedEvent[]} events @param {Proof[]} proofs oldest first @param {string[]} keys */
export async function checkProofs(events, proofs, keys) {
  for (const proof of proofs) await checkProof(events, proof, keys);
  const closed = proofs.at(-1)?.closed;
  demand(closed, "proof", "the server did not show the table’s end in its ledger");
  const isOnce = proofs.every(({ opened }) => opened.index === proofs[0].opened.index);
  demand(isOnce, "rewritten", "the table’s start has had two places in the ledger");
  return closed.index;
}

/** @param {Growth} growth @param {string} latest a checkpoint @param {string[]} keys */
export async function checkGrowth({ checkpoint, leaf = "", path = [] }, latest, keys) {
  const [then, now] = [await openCheckpoint(checkpoint, keys), await openCheckpoint(latest, keys)];
  demand(
    then.size <= now.size,
    "shrunk",
    `the ledger had ${then.size} entries, and now has ${now.size}`,
  );
  if (!then.size) return;
  const roots = await rootsByPath(leaf, then.size - 1, now.size, path);
  demand(
    roots?.root === now.root,
    "tiles",
    "the server did not show that its ledger has only grown",
  );
  demand(
    roots.earlier === then.root,
    "rewritten",
    `the ledger’s first ${then.size} entries have changed`,
  );
}
