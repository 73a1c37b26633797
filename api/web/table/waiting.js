// A table before the start: who is here, the invitation, and the host's choices.

import { prefer } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { copyable, field, LEVELS, nameField, select } from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { gameBox, rulesButton, termsOf } from "./box.js";
import { Cast, emblem } from "./cast.js";

/** @param {View} view */
const isFull = ({ seats }) => seats.every(({ controller }) => controller !== "empty");

/**
 * @param {KnownGame} game
 * @param {TableClient} table
 * @param {(first?: "leave") => void} reopen opens the table afresh, as whoever the player then is
 */
export function waitingRoom(game, table, reopen) {
  const submit = action(async (/** @type {SubmitEvent} */ event) => {
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
    if (form.has("seat")) {
      const name = String(form.get("name")).trim();
      prefer("name", name);
      await table.join(name || "Player", Number(form.get("seat")));
      return reopen();
    }
    const first = form.get("first");
    const levels = /** @type {Level[]} */ (form.getAll("level"));
    await table.start({ first_seat: first ? Number(first) : undefined, bot_levels: levels });
  });

  const callOff = action(() => table.ask("abandon"));

  /** @param {View} view @param {SeatView} place */
  function seatRow(view, { seat, controller, level }) {
    const isEmpty = controller === "empty";
    /** @type {[string, string][]} */
    const levels = LEVELS.map((each) => [each, `or ${each} bot`]);
    const levelChoice = isEmpty
      ? select({ name: "level", "aria-label": `Bot for seat ${seat + 1}` }, levels, level)
      : h("input", { type: "hidden", name: "level", value: level });
    return h(
      "li",
      { class: { empty: isEmpty } },
      emblem(seat),
      h("b", {}, isEmpty ? "Free seat" : new Cast(view).properName(seat)),
      seat === view.you && h("span.tag", {}, "you"),
      view.host && levelChoice,
      isEmpty &&
        !table.token &&
        h("button.button.primary", { name: "seat", value: seat }, "Sit here"),
      seat === view.you &&
        !view.host &&
        h("button.button", { type: "button", onclick: () => reopen("leave") }, "Leave"),
    );
  }

  /** @param {View} view */
  function hostControls(view) {
    /** @type {[string | number, string][]} */
    const starters = view.seats.map(({ seat, name }) => [seat, name ?? `Seat ${seat + 1}`]);
    return [
      field("Who goes first", select({ name: "first" }, [["", "Drawn by lot"], ...starters], "")),
      h(
        "div.row",
        {},
        h("button.button.primary.large", {}, "Start the game"),
        h("button.button.quiet", { type: "button", onclick: callOff }, "Call it off"),
      ),
    ];
  }

  /** @param {View} view */
  function status(view) {
    if (view.host) return "Start when your friends are here. Bots take the seats still free.";
    if (view.you !== null) return "You are in. The game begins when the host starts it.";
    return isFull(view) ? "Every seat is taken. Stay to watch." : "Take a seat, or stay to watch.";
  }

  /** @param {View} view @param {Child} chat */
  return (view, chat) =>
    h(
      "div.two-up.gathering",
      { key: "waiting" },
      gameBox(game, "h1", termsOf(game, view), h("div.row", {}, rulesButton(game))),
      h(
        "form.panel.stack",
        { onsubmit: submit },
        h("h2", {}, "Gathering round"),
        h("p", { role: "status" }, status(view)),
        table.token ? copyable("Invitation link", location.href) : !isFull(view) && nameField(),
        h(
          "ol.seats",
          {},
          view.seats.map((place) => seatRow(view, place)),
        ),
        view.host && hostControls(view),
      ),
      chat,
    );
}
