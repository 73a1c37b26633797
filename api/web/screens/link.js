// Bringing a handle to this browser. The token comes in the address's fragment, which no server sees.

import { thisDevice, UNUSED_LINK } from "../account/access.js";
import { Problem, unlessRefused } from "../client/http.js";
import { exchangeLink, holderOf, listDevices } from "../client/players.js";
import { account, askToKeepForGood, keepAccount } from "../client/storage.js";
import { art } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { action } from "../ui/notices.js";

/** @type {Page} */
export async function linkPage(root, subject, signal) {
  const [token = "", then] = subject.length ? subject : (history.state?.link ?? []);
  // Nor should it stay in the browser's list of addresses. The state outlasts a reload.
  history.replaceState({ link: [token, then] }, "", "#/link");
  const player = /^[\w.~-]+$/.test(token) && (await holderOf(token, signal).catch(unlessRefused));
  if (!player)
    throw new Problem(
      401,
      "spent_link",
      "this link has been used already, has run out or was cut short. Make a new one on your other device",
    );
  const present = account()?.handle;

  const accept = action(async () => {
    const { handle } = player;
    const given = (await listDevices(signal, token)).find(({ current }) => current);
    history.replaceState(null, "", "#/");
    askToKeepForGood();
    if (given?.label === UNUSED_LINK)
      await exchangeLink(token, thisDevice(), { handle, link: given.id });
    else keepAccount({ handle, token });
    if (then === "back") history.back();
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
          ? `This browser keeps ${present} too. Your settings switch between them.`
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
