// Choosing a handle or signing in, and then its recovery code, what has access, and notifications.

import { accessList, thisDevice } from "../account/access.js";
import { recoveryPanel } from "../account/recovery.js";
import {
  deleteAccount,
  listDevices,
  recover,
  recoveryMadeAt,
  register,
} from "../client/players.js";
import {
  account,
  askToKeepForGood,
  earlierAccounts,
  isKeptForGood,
  keepAccount,
  onRecoveryCode,
} from "../client/storage.js";
import { sleep, unlessRefused } from "../client/http.js";
import { art } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { field, formOf, guestName, VERBATIM } from "../ui/fields.js";
import { action, complain, notify } from "../ui/notices.js";
import { confirmed } from "../ui/slips.js";
import { entitle, notificationsAre } from "../ui/title.js";

const REFRESH = 3000;

const NOTIFICATIONS = {
  granted: "You are told of turns and invitations when you are looking elsewhere.",
  denied: "This browser blocks them for this site. Its settings can allow them.",
  default: "Be told of turns and invitations when you are looking elsewhere.",
  unavailable:
    "This browser offers none at this address. The tab’s title says when it is your turn.",
};

/** @param {() => void} redraw */
function notificationsPanel(redraw) {
  const state = notificationsAre();
  const onclick = () => Notification.requestPermission().then(redraw);
  return h(
    "section.panel.stack",
    {},
    h("h2", {}, "Notifications"),
    h("p", {}, NOTIFICATIONS[state]),
    state === "default" && h("button.button", { onclick }, "Allow notifications"),
  );
}

/** The other handles that this browser keeps. */
function switchPanel() {
  const others = earlierAccounts();
  const offer = (/** @type {(typeof others)[0]} */ other) =>
    h("button.button", { onclick: () => keepAccount(other) }, `Switch to ${other.handle}`);
  return (
    others.length > 0 &&
    h("section.panel.row.even", { "aria-label": "Other handles" }, others.map(offer))
  );
}

/** @param {HTMLElement} root @param {boolean} goesBack */
function guestPage(root, goesBack) {
  const choose = action((/** @type {SubmitEvent} */ event) => {
    askToKeepForGood();
    return register(String(formOf(event).get("handle")).trim().replace(/^@/, ""));
  });
  const getBack = action(async (/** @type {SubmitEvent} */ event) => {
    const here = location.hash;
    askToKeepForGood();
    // All of the saved file may have been pasted, and its code comes last.
    const code = String(formOf(event).get("code")).replace(/^.*#\/you/i, "");
    await recover(code.trim(), thisDevice());
    if (goesBack && location.hash === here) history.back();
  });
  /** @param {SubmitEvent} event */
  function bring(event) {
    event.preventDefault();
    const token = String(formOf(event).get("link")).trim().split("/").at(-1);
    location.replace(`#/link/${token}${goesBack ? "/back" : ""}`);
  }
  /** @returns {void} */
  const draw = () =>
    render(
      root,
      h(
        "div.two-up",
        {},
        h(
          "form.panel.stack",
          { onsubmit: choose },
          h("div.crest", {}, art("squirrel"), h("h1", {}, "Choose a handle")),
          h(
            "p",
            {},
            "It brings ratings, invitations, quick pairing and tournaments, on all your devices, and your games so far come along. There is no e-mail and no password.",
          ),
          field(
            "Handle",
            h("input", { name: "handle", value: guestName().replace(/[^\w-]/g, ""), ...VERBATIM }),
          ),
          h("small", {}, "Letters, digits, - and _. It is public, and cannot be changed."),
          h("button.button.primary.large", {}, "Take this handle"),
        ),
        h(
          "div.stack",
          {},
          h(
            "section.panel.stack",
            {},
            h("h2", {}, "Have one already?"),
            h(
              "p",
              {},
              "On a device that has it, choose Add a device, and scan the code or paste the link. Or give its recovery code.",
            ),
            h(
              "form.inline-form",
              { onsubmit: bring },
              field("Link or token", h("input", { name: "link", ...VERBATIM })),
              h("button.button", {}, "Use it"),
            ),
            h(
              "form.inline-form",
              { onsubmit: getBack },
              field("Recovery code", h("input", { name: "code", ...VERBATIM })),
              h("button.button", {}, "Sign in"),
            ),
          ),
          switchPanel(),
          notificationsPanel(draw),
        ),
      ),
    );
  draw();
}

/** @type {Page} */
export async function youPage(root, [then], signal) {
  const player = account();
  entitle(player ? "Your settings" : "Choose a handle");
  if (!player) return guestPage(root, then === "back");
  const { handle } = player;
  const look = () => Promise.all([listDevices(signal), recoveryMadeAt(signal), isKeptForGood()]);
  let [devices, madeAt, isKept] = await look();
  const access = accessList(handle, renew, signal);
  const goBack = () => then === "back" && history.back();

  async function renew() {
    [devices, madeAt, isKept] = await look();
    draw();
  }

  const keep = action(async () => {
    if (!(await askToKeepForGood()))
      notify("This browser would not promise. Keep a recovery code.");
    await renew();
  });

  const erase = action(async () => {
    const warning =
      "Your profile is hidden and every device is signed out. Nobody can take the handle again, not even you.";
    if (await confirmed("Delete the handle", warning)) await deleteAccount();
  });

  /** @returns {void} */
  const draw = () =>
    render(
      root,
      h(
        "div.two-up",
        {},
        h(
          "div.stack",
          {},
          h(
            "section.panel.crest",
            {},
            art("squirrel"),
            h("h1", {}, `You are ${handle}`),
            then === "back"
              ? h("button.button", { onclick: goBack }, "Go back")
              : h("a.button", { href: `#/player/${handle}` }, "Your profile"),
          ),
          recoveryPanel(player, madeAt, goBack),
          switchPanel(),
          notificationsPanel(draw),
        ),
        h(
          "section.panel.stack",
          {},
          h("h2", {}, "What has access"),
          access(devices),
          !isKept &&
            h(
              "p.needs",
              {},
              h(
                "span",
                {},
                "This browser may forget the handle, as Safari does after a week away.",
              ),
              h("button.button", { onclick: keep }, "Ask it not to"),
            ),
          h("button.button.quiet", { onclick: erase }, "Delete the handle"),
        ),
      ),
    );

  onRecoveryCode(() => renew().catch(complain), signal);
  draw();
  // A device or a program appears only once it has fetched its token.
  for (;;) {
    await sleep(REFRESH, signal);
    if (!document.hidden) await renew().catch(unlessRefused);
  }
}
