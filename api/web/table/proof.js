// What the page's own check found at a table that is over, what it left out, and the evidence.

import { UNCHECKED } from "../check/check.js";
import { audit } from "../client/audit.js";
import { trustServer } from "../client/keys.js";
import { lookAgain } from "../client/own.js";
import { amend } from "../client/records.js";
import { prefer, preference } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { copyable, segments } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { confirmed } from "../ui/slips.js";
import { capitalised } from "../ui/words.js";
import { tool } from "./box.js";

/** @typedef {import("../client/audit.js").Finding} Finding */

/** @type {[string, string][]} */
const PROGRAMS = [
  ["./drey", "In Drey’s folder"],
  ["drey", "Installed"],
];

/** The faults that an honest operator can cause too, and how. @type {Record<string, string>} */
const CHANGES = {
  key: "A server gets another key when its operator replaces it, or starts afresh.",
  shrunk: "A restore from a backup looks like this too.",
  rewritten: "A restore from a backup looks like this too.",
};

/** The outcome as a class, a headline and a reason. @param {Finding} finding */
function outcomeOf({ verdict, lost }) {
  if (verdict?.fault && !(lost && verdict.fault.kind === "vanished"))
    return ["failed", "This game failed its check.", `${capitalised(verdict.fault.detail)}.`];
  if (lost) return ["failed", "This table is not accounted for.", `You cut its deal, and ${lost}.`];
  if (!verdict) {
    const why = isSecureContext
      ? "This browser could not run the checks."
      : "A browser has no WebCrypto at a plain http address.";
    return ["unchecked", "Nothing was checked.", why];
  }
  if (verdict.deal === "proved")
    return ["proved", "The deal is proved: nobody picked it.", verdict.reason];
  return ["unproved", "The deal is not proved.", verdict.reason];
}

/** @param {Finding} finding */
const fileName = ({ evidence }) => `drey-${evidence.table?.replace(/[^\w-]/g, "")}.json`;

/** @param {Finding} finding @param {string} classes */
const saveButton = (finding, classes) =>
  h(
    `button.${classes}`,
    { onclick: () => download(fileName(finding), JSON.stringify(finding.evidence)) },
    icon("save"),
    "Save the evidence",
  );

/** For the result screen. @param {Finding | null} finding none while the check runs */
export function verdictNote(finding) {
  const [kind, headline, reason] = finding
    ? outcomeOf(finding)
    : ["checking", "Checking this game…"];
  const more = {
    proved:
      "The record holds too. History has a command for the rules and the bots, which were not checked.",
    unproved: `${reason} The record holds. The rules and the bots were not checked.`,
    unchecked: `${reason} History has a command that checks it all.`,
  };
  return h(
    `div.note.check.${kind}`,
    { key: "check" },
    kind === "proved" && icon("seal"),
    h(
      "p",
      { role: kind === "failed" ? "alert" : "status" },
      h("b", {}, headline),
      " ",
      Reflect.get(more, kind) ?? reason,
    ),
    finding && kind === "failed" && saveButton(finding, "button.quiet"),
  );
}

/** @param {Finding} finding @param {() => void} close @param {() => void} redraw */
function sheet(finding, close, redraw) {
  const { evidence, verdict } = finding;
  const id = evidence.table ?? "";
  const [kind, headline, reason] = outcomeOf(finding);
  const file = fileName(finding);
  // They come from the server, and are about to be pasted into a shell.
  const keys = (evidence.keys ?? []).filter((key) => /^[0-9a-f]{64}$/.test(key));
  const change = CHANGES[verdict?.fault?.kind ?? ""];
  const choose = (/** @type {string} */ program) => {
    prefer("program", program);
    redraw();
  };
  const putAway = async () => {
    await amend(id, () => ({ alarm: undefined }));
    lookAgain();
    close();
  };
  const trust = action(async () => {
    const warning =
      "Later games are held to the key and the ledger that it has now. Ask its operator first.";
    if (!(await confirmed("Trust the server as it is", warning))) return;
    await trustServer();
    await putAway();
    location.reload();
  });
  return [
    h(`div.note.check.${kind}`, {}, h("p", {}, h("b", {}, headline), " ", reason, " ", change)),
    verdict?.checked.length
      ? h(
          "ul.claims",
          {},
          verdict.checked.map((claim) => h("li", {}, icon("tick"), claim)),
        )
      : null,
    h(
      "p.row",
      {},
      saveButton(finding, "button.primary"),
      evidence.history &&
        h(
          "button.button",
          { onclick: () => download(file.replace(/json$/, "jsonl"), evidence.history ?? "") },
          icon("save"),
          "Download the history",
        ),
      change && h("button.button", { onclick: trust }, "Trust the server as it is"),
      kind === "failed" && h("button.button.quiet", { onclick: putAway }, "Stop warning me"),
    ),
    evidence.history && [
      h(
        "p",
        {},
        verdict && !verdict.fault && `${UNCHECKED} `,
        "Save the evidence, and this command checks those too:",
      ),
      copyable(
        "Check it",
        [
          preference("program"),
          "verify",
          file,
          ...keys.map((key) => `--key ${key}`),
          "--bots",
        ].join(" "),
      ),
      segments("Where you run it", "program", PROGRAMS, preference("program"), choose),
    ],
    h(
      "p",
      {},
      "A dishonest server could serve a page that lies. Your own copy of Drey runs the page’s checks with no server:",
    ),
    copyable("Run the page’s checks", `node api/web/check/verify.js ${file}`),
  ].flat();
}

/** @param {Finding} finding */
export const openFinding = (finding) =>
  openDialog("What was checked", (close, redraw) => sheet(finding, close, redraw));

export function historyButton() {
  const open = action(async (/** @type {View} */ view) => openFinding(await audit(view.id, view)));
  return (/** @type {View} */ view) => tool("seal", "History", { onclick: () => open(view) });
}
