import { h } from "./dom.js";

/** Rows of figures under their headings. @param {Child[]} headings @param {Child[][]} rows @param {number} [own] the row that stands out */
export const grid = (headings, rows, own) =>
  h(
    "table.grid",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", {}, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((cells, n) =>
        h(
          "tr",
          { class: { own: n === own } },
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
