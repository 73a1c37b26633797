// Choosing a handle, and once there is one: other devices, notifications, and signing out.

import { serverNow } from "../client/http.js";
import {
  addDevice,
  deleteAccount,
  listDevices,
  register,
  removeDevice,
} from "../client/players.js";
import {
  account,
  askToKeepForGood,
  earlierAccounts,
  isKeptForGood,
  keepAccount,
} from "../client/storage.js";
import { art } from "../ui/art.js";
import { openDialog } from "../ui/dialog.js";
import { h, render } from "../ui/dom.js";
import { field, formOf, guestName } from "../ui/fields.js";
import { action, complain, notify } from "../ui/notices.js";
import { qrCode } from "../ui/qr.js";
import { linkTo, shareable } from "../ui/share.js";
import { confirmed } from "../ui/slips.js";
import { entitle, notificationsAre } from "../ui/title.js";
import { ago, dotted, listed } from "../ui/words.js";
import { UNUSED_LINK } from "./link.js";

const NOTIFICATIONS = {
  granted: "You are told when it is your turn and you are looking elsewhere.",
  denied: "This browser blocks them for this site. Its settings can allow them.",
  default: "Be told when it is your turn and you are looking elsewhere.",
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
  const choose = action(async (/** @type {SubmitEvent} */ event) => {
    const here = location.hash;
    askToKeepForGood();
    await register(String(formOf(event).get("handle")).trim().replace(/^@/, ""));
    if (goesBack && location.hash === here) history.back();
  });
  /** @param {SubmitEvent} event */
  function bring(event) {
    event.preventDefault();
    const token = String(formOf(event).get("link")).trim().split("/").at(-1);
    location.replace(`#/link/${token}${goesBack ? "/back" : ""}`);
  }
  const plainly = {
    required: true,
    autocapitalize: "none",
    autocomplete: "off",
    spellcheck: "false",
  };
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
            "It brings ratings, invitations, quick pairing and tournaments, on all your devices. There is no e-mail and no password.",
          ),
          field(
            "Handle",
            h("input", { name: "handle", value: guestName().replace(/[^\w-]/g, ""), ...plainly }),
          ),
          h("small", {}, "Letters, digits, - and _. It is public, and cannot be changed."),
          h("button.button.primary.large", {}, "Take this handle"),
        ),
        h(
          "div.stack",
          {},
          h(
            "form.panel.stack",
            { onsubmit: bring },
            h("h2", {}, "Have one already?"),
            h(
              "p",
              {},
              "On a device that has it, choose Add a device. Scan the code, or paste the link here.",
            ),
            h(
              "div.inline-form",
              {},
              field("Link or token", h("input", { name: "link", ...plainly })),
              h("button.button", {}, "Use it"),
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
  let [devices, isKept] = await Promise.all([listDevices(signal), isKeptForGood()]);

  async function relist() {
    devices = await listDevices(signal);
    draw();
  }

  const link = action(async () => {
    // So that only one link at a time can be lying about.
    for (const device of await listDevices(signal))
      if (device.label === UNUSED_LINK) await removeDevice(device);
    const fragment = `#/link/${(await addDevice(UNUSED_LINK, signal)).token}`;
    const dialog = openDialog("Add a device", (_close, redraw) => [
      h(
        "p",
        {},
        `Scan this, or open the link there. It works once, and whoever uses it plays as ${player.handle}.`,
      ),
      qrCode(linkTo(fragment), "The link as a QR code"),
      shareable("Link for your other device", fragment, redraw),
    ]);
    dialog.addEventListener("close", () => relist().catch(complain));
  });

  const signOut = action(async (/** @type {Device} */ device) => {
    const others = (await listDevices(signal)).filter(
      ({ current, label }) => !current && label !== UNUSED_LINK,
    );
    const rest = others.length
      ? `The way back in is through ${listed(others.map(({ label }) => `“${label}”`))}, if you still have that.`
      : `No other device has ${player.handle}, so only the server’s operator could give it back to you.`;
    const warning = device.current
      ? rest
      : `${device.label} can then no longer play as ${player.handle}.`;
    if (!(await confirmed("Sign out", warning))) return;
    await removeDevice(device);
    if (!device.current) await relist();
  });

  const keep = action(async () => {
    isKept = await askToKeepForGood();
    if (!isKept) notify("This browser would not promise. Add a device to be safe.");
    draw();
  });

  const erase = action(async () => {
    const warning =
      "Your profile is hidden and every device is signed out. Nobody can take the handle again, not even you.";
    if (await confirmed("Delete the handle", warning)) await deleteAccount();
  });

  /** @param {Device} device */
  const row = (device) =>
    h(
      "li",
      { key: device.id },
      h(
        "div",
        {},
        h("b", {}, device.label),
        h(
          "small",
          {},
          dotted(device.current && "This browser", `added ${ago(serverNow() - device.created_at)}`),
        ),
      ),
      h("button.button.quiet", { onclick: () => signOut(device) }, "Sign out"),
    );

  function draw() {
    render(
      root,
      h(
        "div.two-up",
        {},
        h(
          "section.panel.stack",
          {},
          h("div.crest", {}, art("squirrel"), h("h1", {}, `You are ${player?.handle}`)),
          h(
            "p",
            {},
            "Only your devices hold the handle. Add a second one, and clearing this browser cannot lose it.",
          ),
          !isKept &&
            h(
              "p.needs",
              {},
              h(
                "span",
                {},
                "This browser may clear it by itself, as Safari does after a week away.",
              ),
              h("button.button", { onclick: keep }, "Ask it not to"),
            ),
          h("ul.tables", { "aria-label": "Devices" }, devices.map(row)),
          h("button.button.primary", { onclick: link }, "Add a device"),
        ),
        h(
          "div.stack",
          {},
          switchPanel(),
          notificationsPanel(draw),
          h(
            "section.panel.row.even",
            {},
            h("a.button", { href: `#/player/${player?.handle}` }, "Your profile"),
            h("button.button.quiet", { onclick: erase }, "Delete the handle"),
          ),
        ),
      ),
    );
  }
  draw();
}
