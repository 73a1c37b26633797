// The first time that each kind of decision comes up, the referee's line about it.

import { prefer, preference } from "../client/storage.js";
import { h } from "../ui/dom.js";

/** @param {View} view */
export const lessonAt = ({ text: { lesson } }) =>
  preference("lessons") && !preference("learned").includes(lesson) ? lesson : "";

/** Once the decision has been made, it needs no more explaining. @param {View} view */
export function learn(view) {
  if (lessonAt(view)) prefer("learned", [...preference("learned"), view.text.lesson]);
}

/** Turning them on again begins them afresh. @param {boolean} areOn */
export function switchLessons(areOn) {
  prefer("lessons", areOn);
  prefer("learned", []);
}

/** @param {View} view @param {() => void} redraw */
export function lessonNote(view, redraw) {
  const lesson = lessonAt(view);
  const onclick = () => {
    switchLessons(false);
    redraw();
  };
  return (
    lesson &&
    h(
      "aside.note.lesson",
      { key: "lesson", "aria-label": "Tip" },
      h("p", {}, lesson),
      h("button.button.quiet", { onclick }, "No tips"),
    )
  );
}
