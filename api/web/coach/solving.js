// One decision on the real board: the player makes a move, and is told whether it was the best.

import { Frame } from "../table/frame.js";
import { logPanel } from "../table/log.js";
import { Picker } from "../table/picker.js";
import { promptBar } from "../table/prompt.js";
import { marksOf } from "../table/review.js";
import { legendOf, sceneOf } from "../table/scene.js";
import { steer } from "../table/steering.js";
import { placeOf } from "../table/turn.js";
import { icon } from "../ui/art.js";
import { h, render } from "../ui/dom.js";
import { action, announce } from "../ui/notices.js";

/**
 * @typedef {object} Task
 * @property {KnownGame} game
 * @property {Decision} decision
 * @property {string} about a sentence on where the decision comes from
 * @property {(move: AnyMove) => Promise<JudgedAnswer>} judge
 * @property {Child} tools
 * @property {(solved: boolean) => Child} onward what is offered after an answer
 */

/** @param {HTMLElement} root @param {Task} task @param {AbortSignal} signal */
export function solve(root, { game, decision, about, judge, tools, onward }, signal) {
  const { view, events } = decision;
  /** @type {(JudgedAnswer & {move: AnyMove}) | null} */
  let answer = null;
  let isSending = false;
  const frame = new Frame(game, draw, signal);
  const log = logPanel(game, draw);
  const label = (/** @type {AnyMove} */ move) => view.text.moves[placeOf(view, move)];

  const submit = action(async (/** @type {AnyMove} */ move) => {
    isSending = true;
    draw();
    try {
      answer = { ...(await judge(move)), move };
      announce(`${answer.solved ? "Solved." : "There was a better move."} ${answer.reason ?? ""}`);
    } finally {
      isSending = false;
      picker.picked = [];
      draw();
    }
  });
  const picker = new Picker((move) => (move ? submit(move) : draw()));
  const refocus = steer(root, picker, signal);

  /** @param {Scene<any, any>} scene */
  function question(scene) {
    const text = isSending ? "Judging your move…" : game.ask(scene) || view.text.prompt;
    return promptBar(view, "Find the best move", text, picker.buttons(), picker.cancelButton());
  }

  /** @param {JudgedAnswer & {move: AnyMove}} judged */
  function outcome({ solved, best, move }) {
    const retry = () => ((answer = null), draw());
    const isBest = placeOf(view, best) === placeOf(view, move);
    const text = !solved
      ? `Better: ${label(best)}.`
      : `${label(move)} ${isBest ? "is the best move" : `is as good as the best: ${label(best)}`}.`;
    return h(
      "section.prompt.answer",
      { key: "prompt", tabindex: -1, class: { yours: solved } },
      h("div.prompt-text", {}, h("h2", {}, solved ? "Solved!" : "Not quite"), h("p", {}, text)),
      h(
        "div.prompt-actions",
        {},
        !solved && h("button.button", { onclick: retry }, icon("again"), "Try again"),
        onward(solved),
      ),
    );
  }

  function draw() {
    if (signal.aborted) return;
    // Nobody has watched this game unfold, so all that the seat has seen is on show.
    const scene = sceneOf(view, events, picker, true);
    picker.offer(answer || isSending ? [] : view.legal_moves, game, scene);
    picker.marks =
      answer && !answer.solved ? marksOf(answer.move, answer.best, game, scene) : new Map();
    const note = answer ? answer.reason : about;
    render(
      root,
      frame.draw(view, {
        kind: "puzzle",
        tools: [frame.opener("talk", "Log"), tools],
        prompt: answer ? outcome(answer) : question(scene),
        notes: [
          note && h("aside.note.verdict", { key: "note" }, note),
          !answer && legendOf(game, scene),
        ],
        board: game.board(scene),
        side: log(events, true),
      }),
    );
    refocus(answer ? -1 : view.ply);
  }

  draw();
}
