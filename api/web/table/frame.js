// The one layout of a table, waiting, in play or replayed. It fills the window and never scrolls.
// On a small screen the side shrinks to a strip, and opens over the board on request.

import { prefer, preference } from "../client/storage.js";
import { art, icon } from "../ui/art.js";
import { h } from "../ui/dom.js";
import { toggle } from "../ui/fields.js";
import { rulesButton, termsOf } from "./box.js";
import { recalls, smallScreen } from "./scene.js";

/** @param {AnyGame} game @param {() => void} redraw */
export function memoryAidSwitch(game, redraw) {
  const onchange = () => {
    prefer("memoryAids", { ...preference("memoryAids"), [game.id]: !recalls(game) });
    redraw();
  };
  return game.memory && toggle("Memory aid", { checked: recalls(game), onchange });
}

export class Frame {
  isOpen = false;

  /** @param {KnownGame} game @param {() => void} redraw @param {AbortSignal} signal */
  constructor(game, redraw, signal) {
    this.game = game;
    this.redraw = redraw;
    smallScreen.addEventListener("change", () => this.open(false), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.isOpen && this.open(false), {
      signal,
    });
  }

  /** Whether all of the side is in view. */
  get showsSide() {
    return this.isOpen || !smallScreen.matches;
  }

  /** @param {boolean} isOpen */
  open(isOpen) {
    this.isOpen = isOpen;
    this.redraw();
  }

  /** @param {string} picture @param {string} label @param {number} [news] */
  opener(picture, label, news) {
    const onclick = () => this.open(!this.isOpen);
    return h(
      "button.button.tool.opener",
      { key: "opener", onclick, "aria-expanded": String(this.isOpen) },
      icon(this.isOpen ? "close" : picture),
      h("span.label", {}, label),
      news ? h("span.badge", {}, news, h("span.unseen", {}, " unread")) : null,
    );
  }

  /**
   * @param {View} view
   * @param {{kind?: string, tools: Child, prompt: Child, notes?: Child, board: Child, side: Child}} parts
   */
  draw(view, { kind = view.status, tools, prompt, notes, board, side }) {
    const { game } = this;
    const isWatching = view.you === null && view.status === "playing";
    return h(
      `div.table.${kind}`,
      { key: "table", "data-ply": view.ply, class: { open: this.isOpen } },
      h(
        "section.tools",
        {},
        h("a.home", { href: "#/", "aria-label": "Games" }, art("squirrel")),
        h("h1", {}, game.name),
        h(
          "p.goal",
          {},
          isWatching && h("span.tag", {}, "You are watching"),
          " ",
          view.text.goal,
          " ",
          h("span.terms", {}, termsOf(view)),
        ),
        h("div.row", {}, rulesButton(game), tools),
      ),
      prompt,
      h(
        `section.board.${game.id}`,
        { key: "board", "aria-label": "Board", tabindex: 0, inert: this.isOpen },
        board,
      ),
      h("div.notes", { key: "notes" }, notes),
      h("div.side", { key: "side" }, side),
    );
  }
}
