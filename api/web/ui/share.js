// A link to this page for somebody else's browser.

import { prefer, preference } from "../client/storage.js";
import { h, valueOf } from "./dom.js";
import { copyable, field } from "./fields.js";

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

const isOnlyHere = () => LOOPBACK.test(location.hostname);

/** This page's address as the player says that others reach it, if that is one. */
function outsideAddress() {
  const given = preference("address").trim();
  const hasScheme = /^https?:\/\//i.test(given);
  const text = hasScheme ? given : `http://${given}`;
  // Chromium would take a host with a space in it.
  if (!isOnlyHere() || /\s/.test(given) || !URL.canParse(text)) return null;
  const url = new URL(text);
  if (!hasScheme) url.port ||= location.port;
  return LOOPBACK.test(url.hostname) ? null : url;
}

/** @param {string} fragment such as "#/table/ID" */
export const linkTo = (fragment) => new URL(fragment, outsideAddress() ?? location.href).href;

/** @param {string} label @param {string} fragment @param {() => void} redraw */
export function shareable(label, fragment, redraw) {
  /** @param {Event} event */
  function oninput(event) {
    prefer("address", valueOf(event));
    redraw();
  }
  const address = { value: preference("address"), placeholder: "192.168.1.20", oninput };
  return h(
    "div.share",
    {},
    copyable(label, linkTo(fragment)),
    isOnlyHere() &&
      h(
        "details",
        {},
        h(
          "summary",
          {},
          outsideAddress()
            ? "The link uses the address that you gave"
            : "This link opens only on this computer",
        ),
        h(
          "p",
          {},
          "For other devices, start the server with ",
          h("code", {}, "drey serve --host 0.0.0.0"),
          ", and give this computer’s address on your network.",
        ),
        field("Address for others", h("input", { ...address, autocapitalize: "none" })),
      ),
  );
}
