// The devices and programs that can act as the player: adding one, and revoking one.

import { serverNow } from "../client/http.js";
import { addDevice, listDevices, recoveryMadeAt, removeDevice } from "../client/players.js";
import { recoveryCodeOf } from "../client/storage.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { action, complain } from "../ui/notices.js";
import { qrCode } from "../ui/qr.js";
import { linkTo, shareable } from "../ui/share.js";
import { confirmed } from "../ui/slips.js";
import { ago, dotted, listed } from "../ui/words.js";
import { rightsOf } from "./scopes.js";

/** The label of a token that is only for passing on. It is exchanged, so that its link works once. */
export const UNUSED_LINK = "A link, not yet used";

const SYSTEMS = ["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"];
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const thisDevice = () =>
  `A browser on ${SYSTEMS.find((name) => navigator.userAgent.includes(name)) ?? "another device"}`;

/** Whether it could sign another browser in. @param {Device} device */
const isOwner = ({ scopes }) => scopes.includes("account");

/** What is left once this browser has signed out. @param {string} handle @param {AbortSignal} signal */
async function waysBack(handle, signal) {
  const [devices, madeAt] = await Promise.all([listDevices(signal), recoveryMadeAt(signal)]);
  const ways = devices
    .filter(
      (each) => isOwner(each) && !each.current && !each.expires_at && each.label !== UNUSED_LINK,
    )
    .map(({ label }) => `“${label}”`);
  const isUnkept = recoveryCodeOf(handle) !== null;
  if (madeAt && !isUnkept) ways.unshift(`the recovery code made ${ago(serverNow() - madeAt)}`);
  if (ways.length)
    return `To get back in you need ${ways.join(" or ")}. Without that, ${handle} is lost.`;
  const code = isUnkept ? "you have not kept your recovery code" : "it has no recovery code";
  return `This is the last way in. No other device has ${handle} and ${code}, so only the server’s operator could give it back.`;
}

/** @param {string} handle @param {() => Promise<void>} relist @param {AbortSignal} signal @returns {(devices: Device[]) => Child} */
export function accessList(handle, relist, signal) {
  const link = action(async () => {
    // So that only one link at a time can be lying about.
    for (const device of await listDevices(signal))
      if (device.label === UNUSED_LINK) await removeDevice(device);
    const fragment = `#/link/${(await addDevice(UNUSED_LINK, signal)).token}`;
    const dialog = openDialog("Add a device", (_close, redraw) => [
      h(
        "p",
        {},
        `Scan this, or open the link there. It works once, within an hour, and whoever uses it plays as ${handle}.`,
      ),
      qrCode(linkTo(fragment), "The link as a QR code"),
      shareable("Link for your other device", fragment, redraw),
    ]);
    dialog.addEventListener("close", () => relist().catch(complain));
  });

  const revoke = action(async (/** @type {Device} */ device, /** @type {string} */ deed) => {
    const warning = device.current
      ? await waysBack(handle, signal)
      : `“${device.label}” can then no longer act as ${handle}.`;
    if (!(await confirmed(deed, warning))) return;
    await removeDevice(device);
    if (!device.current) await relist();
  });

  /** @param {Device} device */
  function row(device) {
    const { id, label, current, client_id: program, scopes, created_at, expires_at } = device;
    const deed = isOwner(device) ? "Sign out" : "Revoke";
    const facts = dotted(
      current && "This browser",
      program && "A program",
      isOwner(device) && scopes.length > 3
        ? "may do everything"
        : `may ${listed(rightsOf(scopes))}`,
      `added ${ago(serverNow() - created_at)}`,
      expires_at && `until ${DATE.format(expires_at)}`,
    );
    return h(
      "li",
      { key: id },
      h("div", {}, h("b", {}, h("bdi", {}, label)), h("small", {}, facts)),
      h("button.button.quiet", { onclick: () => revoke(device, deed) }, deed),
    );
  }

  return (devices) => [
    h("ul.tables", { "aria-label": "What has access" }, devices.map(row)),
    h(
      "div.row.even",
      {},
      h("button.button.primary", { onclick: link }, "Add a device"),
      h("a.button", { href: "#/approve" }, "Approve a program"),
    ),
  ];
}
