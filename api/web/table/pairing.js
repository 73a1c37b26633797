// Quick pairing: a seat with whoever else wants the same game.

import { seek } from "../client/players.js";
import { account } from "../client/storage.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { formOf, handleNeeded, seatsField, toggle } from "../ui/fields.js";
import { action } from "../ui/notices.js";

const BOTS_AFTER = 60;

/** @param {KnownGame} game @param {AbortSignal} signal */
export function offerPairing(game, signal) {
  const onsubmit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = formOf(event);
    const wish = { game: game.id, seats: Number(form.get("seats")), rated: form.has("rated") };
    const id = await seek(
      { ...wish, bots_after: form.has("bots") ? BOTS_AFTER : undefined },
      signal,
    );
    location.hash = `#/table/${id}`;
  });
  openDialog(`Quick pairing for ${game.name}`, () =>
    account()
      ? h(
          "form.stack",
          { onsubmit },
          h("p", {}, "You sit with whoever asks for the same, and the game starts by itself."),
          seatsField(game, game.min_seats),
          toggle("Rated", { name: "rated", checked: true }),
          toggle("Bots take the free seats after a minute", { name: "bots", checked: true }),
          h("button.button.primary.large", {}, "Find players"),
        )
      : handleNeeded("Quick pairing"),
  );
}
