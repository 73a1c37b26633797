// Animations. The board is already drawn as it stands after a move, and pieces catch up with it.
// Places are named by their `data-at`.

import { render } from "../ui/dom.js";

const GLIDE = 450;
const HOP = 150;

export class Stage {
  /** When the last animation so far ends, in milliseconds from now. Each waits for the one before. */
  elapsed = 0;
  #lastStart = 0;

  /** @param {HTMLElement} root @param {number} tempo 1 is steady, less is faster */
  constructor(root, tempo) {
    this.root = root;
    this.tempo = tempo;
  }

  /** @param {string} at */
  #find(at) {
    return this.root.querySelector(`[data-at="${CSS.escape(at)}"]`);
  }

  /** @param {Element} element @param {Keyframe[]} frames @param {number} millis */
  #play(element, frames, millis) {
    const duration = millis * this.tempo;
    const delay = (this.#lastStart = this.elapsed);
    this.elapsed += duration;
    return element.animate(frames, { duration, delay, easing: "ease-in-out", fill: "backwards" });
  }

  /** Makes the next animation start together with the last one. */
  meanwhile() {
    this.elapsed = this.#lastStart;
    return this;
  }

  /** Brings a piece to where it now stands, by way of these places. @param {string} piece @param {string[]} via */
  glide(piece, ...via) {
    const element = this.#find(piece);
    if (!element) return;
    const places = via.flatMap((at) => this.#find(at) ?? []);
    const frames = [...places, element].map((place) => ({
      translate: offset(element, place),
      zIndex: 6,
      easing: "ease-in-out",
    }));
    this.#play(element, frames, Math.max(GLIDE, HOP * places.length));
  }

  /** Sends a picture across the board. @param {Child} picture @param {string} from @param {string} to */
  fly(picture, from, to) {
    const [start, end] = [this.#find(from), this.#find(to)];
    if (!start || !end) return;
    const flier = document.createElement("div");
    flier.className = "flier";
    flier.ariaHidden = "true";
    render(flier, picture);
    document.body.append(flier);
    const frames = [
      { translate: offset(flier, start), opacity: 0, scale: 0.7 },
      { translate: offset(flier, start), opacity: 1, scale: 1, offset: 0.15 },
      { translate: offset(flier, end), opacity: 1, scale: 1, offset: 0.85 },
      { translate: offset(flier, end), opacity: 0, scale: 0.7 },
    ];
    this.#play(flier, frames, GLIDE * 1.4).onfinish = () => flier.remove();
  }

  /** @param {string} at */
  shake(at) {
    const element = this.#find(at);
    const frames = [0, -6, 6, -5, 4, 0].map((degrees) => ({ rotate: `${degrees}deg` }));
    if (element) this.#play(element, frames, GLIDE);
  }
}

/** How far it is from one element's middle to another's. @param {Element} from @param {Element} to */
function offset(from, to) {
  const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
  return `${b.x - a.x + (b.width - a.width) / 2}px ${b.y - a.y + (b.height - a.height) / 2}px`;
}

/**
 * Animates a move's events on a board that has just been drawn, and says how long that takes.
 * @param {HTMLElement} root @param {AnyGame} game @param {TableEvent[]} events
 * @param {View} before @param {number} tempo
 */
export function perform(root, game, events, before, tempo) {
  if (!tempo || !before.state || matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  // Places are measured on the screen, so nothing may still be on its way.
  for (const running of document.getAnimations()) {
    if (!(running instanceof CSSAnimation)) running.finish();
  }
  const stage = new Stage(root, tempo);
  for (const event of events) game.animate(event, stage, before.state);
  return stage.elapsed;
}
