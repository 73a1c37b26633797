// As much of Markdown as a game's rules use: paragraphs, lists, tables and bold type.

import { h } from "./dom.js";
import { grid } from "./grid.js";

const ITEM = /^(?:-|\d+\.) /m;

/** @param {string} text */
const inline = (text) => text.split("**").map((part, n) => (n % 2 ? h("b", {}, part) : part));

/** @param {string} line */
const cells = (line) =>
  line
    .split("|")
    .slice(1, -1)
    .map((text) => inline(text.trim()));

/** @param {string} text */
function block(text) {
  if (text.startsWith("|")) {
    const [head, , ...lines] = text.split("\n");
    return grid(cells(head), lines.map(cells));
  }
  const [lead, ...items] = text.split(ITEM);
  if (lead) return h("p", {}, inline(text));
  return h(
    text.startsWith("-") ? "ul" : "ol",
    {},
    items.map((item) => h("li", {}, inline(item))),
  );
}

/** Each heading, with what stands under it. @param {string} markdown */
export const sectionsOf = (markdown) =>
  markdown
    .split(/^#+ /m)
    .slice(1)
    .map((section) => {
      const [heading, ...blocks] = section.trim().replace("\n", "\n\n").split(/\n\n+/);
      return { heading, content: blocks.map(block) };
    });
