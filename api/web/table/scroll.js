import { h } from "../ui/dom.js";

const AT_FIRST = 200;

/** Lines that rest at the newest. Of very many, the earlier ones come on request. @param {() => void} redraw */
export function scroll(redraw) {
  let shown = AT_FIRST;
  const more = () => {
    shown *= 3;
    redraw();
  };
  /** @template T @param {Record<string, unknown>} props @param {T[]} items @param {(item: T) => Child} line */
  return (props, items, line) =>
    h(
      "div.scroll",
      { tabindex: items.length ? 0 : -1, ...props },
      h("ol", {}, items.slice(-shown).map(line)),
      items.length > shown && h("button.button.quiet", { onclick: more }, "Earlier lines"),
    );
}
