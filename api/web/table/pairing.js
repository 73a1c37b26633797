// Quick pairing: a seat with whoever else wants the same game.

import { seek, withdrawSeek } from "../client/players.js";
import { account } from "../client/storage.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { formOf, handleNeeded, seatsField, toggle } from "../ui/fields.js";
import { action, notify } from "../ui/notices.js";

const BOTS_AFTER = 60;

/** A reload closes the page too, and the seek that ended with it is made again. */
let wishBeforeReload =
  performance
    .getEntriesByType("navigation")
    .some((entry) => Reflect.get(entry, "type") === "reload") && history.state?.wish;

/** The wish stays with the address of its table. @param {Parameters<typeof seek>[0]} wish @param {string} id */
function showSeek(wish, id) {
  history.replaceState({ wish }, "", `#/table/${id}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Whether this table's screen gives way to that of a new seek. @param {string} id @param {AbortSignal} signal */
export async function seeksAgain(id, signal) {
  const wish = wishBeforeReload;
  wishBeforeReload = null;
  if (!wish || !(await withdrawSeek(id))) return false;
  showSeek(wish, await seek(wish, signal));
  return true;
}

/**
 * A seek ends with its screen, or a rated game could start with nobody there. Gives what must be told
 * of each view.
 * @param {string} id @param {AbortSignal} visit
 */
export function attendSeek(id, visit) {
  let isSeeking = Boolean(history.state?.wish);
  addEventListener("pagehide", () => isSeeking && withdrawSeek(id), { signal: visit });
  visit.addEventListener("abort", async () => {
    if (isSeeking && (await withdrawSeek(id))) notify("You are no longer looking for players.");
  });
  return (/** @type {View} */ view) => {
    if (!isSeeking || (view.status === "waiting" && view.you !== null)) return;
    isSeeking = false;
    history.replaceState(null, "");
  };
}

/** @param {KnownGame} game @param {AbortSignal} signal */
export function offerPairing(game, signal) {
  const onsubmit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = formOf(event);
    const wish = {
      game: game.id,
      seats: Number(form.get("seats")),
      rated: form.has("rated"),
      bots_after: form.has("bots") ? BOTS_AFTER : undefined,
    };
    const id = await seek(wish, signal);
    history.pushState(null, "");
    showSeek(wish, id);
  });
  openDialog(`Quick pairing for ${game.name}`, () =>
    account()
      ? h(
          "form.stack",
          { onsubmit },
          h(
            "p",
            {},
            "You sit with whoever asks for the same, and the game starts by itself. Leaving the table’s screen before then ends the search.",
          ),
          seatsField(game, game.min_seats),
          toggle("Rated", { name: "rated", checked: true }),
          toggle("Bots take the free seats after a minute", { name: "bots", checked: true }),
          h("button.button.primary.large", {}, "Find players"),
        )
      : handleNeeded("Quick pairing"),
  );
}
