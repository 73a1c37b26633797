import { icon } from "./art.js";
import { h, render } from "./dom.js";

/** A modal sheet. @param {string} title @param {(close: () => void, redraw: () => void) => Child} content */
export function openDialog(title, content) {
  const dialog = document.createElement("dialog");
  const close = () => dialog.close();
  dialog.setAttribute("aria-label", title);
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => {
    if (event.target === dialog) close();
  };
  /** @returns {void} */
  const draw = () =>
    render(dialog, [
      h(
        "div.dialog-head",
        {},
        h("h2", {}, title),
        h("button.button.round", { onclick: close, "aria-label": "Close" }, icon("close")),
      ),
      h(
        "div.dialog-body",
        { tabindex: 0, role: "group", "aria-label": title },
        content(close, draw),
      ),
    ]);
  draw();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
