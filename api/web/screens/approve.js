// Letting a program act as the player, by the code that it shows.

import { rightsOf } from "../account/scopes.js";
import { approve, askedBy, deny } from "../client/players.js";
import { account } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { field, formOf, handleNeeded, VERBATIM } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { entitle } from "../ui/title.js";
import { capitalised, duration } from "../ui/words.js";

/** @type {Page} */
export async function approvePage(root, [given = ""], signal) {
  const handle = account()?.handle;
  /** @param {Child[]} content */
  const show = (...content) =>
    signal.aborted ||
    render(
      root,
      h("section.panel.stack.sheet.narrow", {}, h("h1", {}, "Approve a program"), content),
    );

  const answer = action(async (/** @type {Approval} */ asked, /** @type {boolean} */ isYes) => {
    await (isYes ? approve : deny)(asked.user_code);
    if (signal.aborted) return;
    history.replaceState(null, "", "#/approve");
    const outcome = isYes ? "Approved. Your settings can revoke it." : "Denied. It has no access.";
    show(
      h("p", { role: "status" }, outcome),
      h("a.button", { href: "#/you" }, "See what has access"),
    );
  });

  const look = action(async (/** @type {string} */ code) => {
    const asked = await askedBy(code, signal);
    history.replaceState(null, "", `#/approve/${asked.user_code}`);
    show(
      h(
        "p",
        {},
        "A program that calls itself ",
        h("b", {}, h("bdi", {}, asked.client_id)),
        ` asks to act as ${handle} for ${duration(asked.token_expires_in)}. It could:`,
      ),
      h(
        "ul.claims",
        {},
        rightsOf(asked.scopes).map((right) => h("li", {}, icon("tick"), capitalised(right))),
      ),
      h(
        "p",
        {},
        "Approve only if you started it yourself, and it shows the code ",
        h("b", {}, asked.user_code),
        ". Anybody can give a program that name.",
      ),
      h(
        "div.row.even",
        {},
        h("button.button", { onclick: () => answer(asked, false) }, "Deny"),
        h("button.button.primary", { onclick: () => answer(asked, true) }, "Approve"),
      ),
    );
  });

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    look(String(formOf(event).get("code")).replace(/[^a-z\d]/gi, "") || "-");
  }

  entitle("Approve a program");
  if (!handle) return void show(handleNeeded("Letting a program play for you"));
  show(
    h(
      "form.inline-form",
      { onsubmit },
      field("The code that it shows", h("input.code", { name: "code", value: given, ...VERBATIM })),
      h("button.button.primary", {}, "Continue"),
    ),
  );
  if (given) await look(given);
}
