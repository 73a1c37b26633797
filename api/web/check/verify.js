#!/usr/bin/env node
// Runs the page's checks with no server and no browser, on a history in plain JSON Lines or on the
// evidence that the page saved.
//
//   node api/web/check/verify.js FILE [PUBLIC_KEY]
//
// Exit 0: those checks passed. 1: one failed. 2: the file is unreadable.

import { readFileSync } from "node:fs";

import { check, UNCHECKED } from "./check.js";
import { isHex } from "./notation.js";

const DEALS = { proved: "proved", cut: "cut, and not proved", unproved: "not proved" };

/** The file must not command the terminal. */
const printable = (text) => text.replace(/[\p{Cc}\p{Cf}]/gu, "");

function readEvidence(path) {
  const bytes = readFileSync(path);
  const mark = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const text = new TextDecoder(mark ?? "utf-8", { fatal: true }).decode(bytes);
  return /"drey_evidence"\s*:/.test(text) ? JSON.parse(text) : { history: text };
}

async function main(path, key) {
  if (!path || path.startsWith("-")) throw new Error("usage: verify.js FILE [PUBLIC_KEY]");
  const keys = key === undefined ? {} : { keys: [key.trim().toLowerCase()] };
  if (keys.keys && !isHex(keys.keys[0], 32)) throw new Error("a public key is 64 hex digits");
  const evidence = { ...readEvidence(path), ...keys };
  const { fault, checked, deal, reason } = await check(evidence);
  if (fault) {
    console.error(printable(fault.detail));
    return fault.kind === "unreadable" ? 2 : 1;
  }
  const known = !key && evidence.keys?.length && `The file names the known keys: ${evidence.keys}.`;
  const lines = [...checked, known, `The deal is ${DEALS[deal]}. ${reason}`, UNCHECKED];
  console.log(lines.filter(Boolean).map(printable).join("\n"));
  return 0;
}

process.exitCode = await main(...process.argv.slice(2)).catch((error) => {
  console.error(printable(error.message));
  return 2;
});
