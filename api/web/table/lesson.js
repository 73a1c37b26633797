// The first time that each kind of decision comes up, the referee's line about it.

import { prefer, preference } from "../client/storage.js";
import { h } from "../ui/dom.js";

const AID = " The memory aid marks what you have seen. Table… has its switch.";

/** A tip stays while its decision repeats, or the board would move between two taps. */
let last = { id: "", ply: 0, lesson: "" };

/** @param {View} view */
export function lessonAt({ id, ply, text: { lesson } }) {
  const stays = id === last.id && lesson === last.lesson && ply <= last.ply + 1;
  return preference("lessons") && (stays || !preference("learned").includes(lesson)) ? lesson : "";
}

/** Once the decision has been made, it needs no more explaining. @param {View} view */
export function learn(view) {
  const lesson = lessonAt(view);
  last = { id: view.id, ply: view.ply, lesson };
  if (lesson) prefer("learned", [...new Set([...preference("learned"), lesson])]);
}

/** Turning them on again begins them afresh. @param {boolean} areOn */
export function switchLessons(areOn) {
  prefer("lessons", areOn);
  prefer("learned", []);
}

/** @param {AnyGame} game @param {View} view @param {() => void} redraw */
export function lessonNote(game, view, redraw) {
  const lesson = lessonAt(view);
  const namesAid = game.memory && view.ply < view.seats.length;
  const onclick = () => {
    switchLessons(false);
    redraw();
  };
  return (
    lesson &&
    h(
      "aside.note.lesson",
      { key: "lesson", "aria-label": "Tip" },
      h("p", {}, lesson, namesAid && AID),
      h("button.button.quiet", { onclick }, "No tips"),
    )
  );
}
