// The recovery code, which brings a handle back in any browser.

import { serverNow } from "../client/http.js";
import { makeRecoveryCode } from "../client/outbox.js";
import { keepRecoveryCode, recoveryCodeOf } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { copyable } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { linkTo } from "../ui/share.js";
import { confirmed } from "../ui/slips.js";
import { ago } from "../ui/words.js";

/** @typedef {import("../client/storage.js").Account} Account */

const make = action(async (/** @type {Account} */ player, /** @type {boolean} */ replaces) => {
  if (!replaces || (await confirmed("Make a new code", "The old one then no longer works.")))
    await makeRecoveryCode(player);
});

/** @param {string} handle @param {string} code @param {() => void} onKept */
function newCode(handle, code, onKept) {
  const note = `Recovery code for ${handle} at ${linkTo("#/you")}\n${code}\n`;
  const kept = () => {
    keepRecoveryCode(handle, null);
    onKept();
  };
  return [
    h("h2", {}, "Keep your recovery code"),
    h(
      "p",
      {},
      `It brings ${handle} back in any browser, for whoever has it. Keep it somewhere else, as you would a password.`,
    ),
    copyable("Your recovery code", code, 3),
    h(
      "div.row.even",
      {},
      h("button.button", { onclick: () => download(`drey-${handle}.txt`, note) }, "Save as a file"),
      h("button.button.primary", { onclick: kept }, "I have kept it"),
    ),
  ];
}

/** @param {Account} player @param {number | null} madeAt @param {() => void} onKept */
export function recoveryPanel(player, madeAt, onKept) {
  const code = recoveryCodeOf(player.handle);
  const onclick = () => make(player, madeAt !== null);
  const standing = [
    h("h2", {}, "Recovery code"),
    h(
      "p",
      {},
      madeAt
        ? `You made one ${ago(serverNow() - madeAt)}. It cannot be shown again.`
        : `With one, ${player.handle} can be got back even if every device is lost.`,
    ),
    h(
      "button.button",
      { onclick, class: { primary: !madeAt } },
      madeAt ? "Make a new code" : "Make a code",
    ),
  ];
  return h(
    "section.panel.stack",
    { key: "recovery", "aria-label": "Recovery" },
    code ? newCode(player.handle, code, onKept) : standing,
  );
}
