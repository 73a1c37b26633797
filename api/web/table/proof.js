// What can be proved about a table that is over, and the command that proves it.

import { get, unlessRefused } from "../client/http.js";
import { prefer, preference, ticketFor } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { copyable, segments } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { tool } from "./box.js";

/** @typedef {{checkpoint: string, opened: {index: number}, closed: {index: number} | null}} Proof */

/** @type {[string, string][]} */
const PROGRAMS = [
  ["./drey", "In Drey’s folder"],
  ["drey", "Installed"],
];

/** None for a table at which play never began. @param {TableClient} table @param {View} view @returns {Promise<Proof | null>} */
export const proofOf = async (table, view) =>
  view.state && get(`${table.path}/proof`, table).catch(unlessRefused);

/** @param {TableClient} table @param {View} view @param {Proof | null} proof @param {string[]} keys @param {() => void} redraw */
function sheet(table, view, proof, keys, redraw) {
  const receipt = ticketFor(view.id)?.receipt;
  const url = (/** @type {string} */ route) =>
    new URL(`${table.path}/${route}`, location.href).href;
  const hasBots = view.seats.some(({ controller }) => controller === "bot");
  const claims = [
    "This server signed the history, and nothing in it has been changed since.",
    view.state &&
      "Every move kept the rules, and every shuffle follows from a secret that was fixed before the start.",
    hasBots && "Each bot’s move follows from what its own seat could see.",
    receipt &&
      "It is the game that you saw: it holds the receipt that this browser kept during play.",
    proof?.closed &&
      `Its start is entry ${proof.opened.index} and its end entry ${proof.closed.index} of the server’s public ledger, so it cannot be dropped or rewritten unnoticed.`,
  ];
  const words = [
    `${preference("program")} verify "${url("history")}"`,
    keys.map((key) => `--key ${key}`),
    receipt ? `--receipt ${receipt}` : [],
    proof ? `--proof "${url("proof")}"` : [],
    hasBots ? "--bots" : [],
  ];
  const choose = (/** @type {string} */ program) => {
    prefer("program", program);
    redraw();
  };
  return [
    h(
      "p",
      {},
      "The history holds every shuffle and every move, hidden ones too. The command below checks that:",
    ),
    h(
      "ul.claims",
      {},
      claims.map((claim) => claim && h("li", {}, icon("tick"), claim)),
    ),
    view.seeded && h("p", {}, "The table was seeded, so its host may have known the cards."),
    copyable("Check it", words.flat().join(" ")),
    segments("Where you run it", "program", PROGRAMS, preference("program"), choose),
    h(
      "p.row",
      {},
      h(
        "a.button",
        { href: url("history"), download: `${view.game}-${view.id}.jsonl` },
        icon("save"),
        "Download the history",
      ),
      proof &&
        h(
          "a.button",
          { href: url("proof"), download: `${view.game}-${view.id}.proof.json` },
          icon("save"),
          "Download the proof",
        ),
    ),
  ];
}

/** @param {TableClient} table */
export function historyButton(table) {
  const open = action(async (/** @type {View} */ view) => {
    const [proof, { items }] = await Promise.all([
      proofOf(table, view),
      get("v1/keys", { signal: table.signal }),
    ]);
    const keys = items.map((/** @type {{public_key: string}} */ key) => key.public_key);
    openDialog("What can be proved", (_close, redraw) => sheet(table, view, proof, keys, redraw));
  });
  return (/** @type {View} */ view) => tool("seal", "History", { onclick: () => open(view) });
}
