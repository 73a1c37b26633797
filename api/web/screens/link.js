// Bringing a handle to this browser. The token comes in the address's fragment, which no server sees.

import { Problem, unlessRefused } from "../client/http.js";
import { addDevice, holderOf, listDevices, removeDevice } from "../client/players.js";
import { account, keepAccount } from "../client/storage.js";
import { art } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { action } from "../ui/notices.js";

/** The label of a token that is only for passing on. It is exchanged, so that its link works once. */
export const UNUSED_LINK = "A link, not yet used";

const SYSTEMS = ["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"];

const thisDevice = () =>
  `A browser on ${SYSTEMS.find((name) => navigator.userAgent.includes(name)) ?? "another device"}`;

/** @type {Page} */
export async function linkPage(root, [token = ""], signal) {
  // Nor should it stay in the browser's history.
  history.replaceState(null, "", "#/link");
  const player = /^[\w.~-]+$/.test(token) && (await holderOf(token, signal).catch(unlessRefused));
  if (!player)
    throw new Problem(
      401,
      "spent_link",
      "this link has been used already, or was cut short. Make a new one on your other device",
    );
  const present = account()?.handle;

  /** @param {string} kept */
  const keep = (kept) => {
    history.replaceState(null, "", "#/");
    keepAccount({ handle: player.handle, token: kept });
  };

  const accept = action(async () => {
    const given = (await listDevices(signal, token)).find(({ current }) => current);
    if (given?.label !== UNUSED_LINK) return keep(token);
    const own = await addDevice(thisDevice(), signal, token);
    try {
      await removeDevice(given.id, signal, own.token);
    } finally {
      keep(own.token);
    }
  });

  render(
    root,
    h(
      "section.panel.dead-end",
      {},
      art("squirrel"),
      h("h1", {}, `Play as ${player.handle} here?`),
      h(
        "p",
        {},
        present && present !== player.handle
          ? `This browser then forgets ${present}, which is lost unless another device has it.`
          : "Your tables and ratings come with the handle.",
      ),
      h(
        "div.row",
        {},
        h("a.button", { href: "#/" }, "Not now"),
        h("button.button.primary", { onclick: accept }, `Play as ${player.handle}`),
      ),
    ),
  );
}
