// The frame of the page, and which screen the address's fragment asks for.

import { Problem } from "./client/http.js";
import { prefer, preference } from "./client/storage.js";
import { homePage } from "./screens/home.js";
import { replayPage } from "./screens/replay.js";
import { setupPage } from "./screens/setup.js";
import { tablePage } from "./screens/table.js";
import { art, icon } from "./ui/art.js";
import { byId, h, render } from "./ui/dom.js";
import { inWords, isAbort, notify } from "./ui/notices.js";

/** @type {Map<string, Page>} */
const PAGES = new Map([
  ["", homePage],
  ["new", setupPage],
  ["table", tablePage],
  ["replay", replayPage],
]);

function drawMasthead() {
  const theme = preference("theme");
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const switchTheme = () => {
    prefer("theme", isDark ? "light" : "dark");
    drawMasthead();
  };
  document.documentElement.dataset.theme = theme;
  render(byId("masthead"), [
    h("a.brand", { href: "#/" }, art("squirrel"), "Drey"),
    h(
      "nav",
      { "aria-label": "Site" },
      h("a", { href: "#/" }, "Games"),
      h("a", { href: "docs" }, "API"),
      h(
        "button.button.round",
        { onclick: switchTheme, "aria-label": "Dark theme", "aria-pressed": String(isDark) },
        icon("shade"),
      ),
    ),
  ]);
}

/** @param {string} reason */
const deadEnd = (reason) =>
  h(
    "section.panel.dead-end",
    {},
    art("oak"),
    h("h1", {}, "Nothing buried here"),
    h("p", {}, reason),
    h("a.button.primary", { href: "#/" }, "Back to the games"),
  );

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const root = byId("screen");
  const [, name = "", subject = ""] = location.hash.split("/");
  document.title = "Drey";
  document.querySelector("dialog")?.close();
  notify("");
  render(root, h("p.loading", {}, "Rustling…"));
  scrollTo(0, 0);
  try {
    const page = PAGES.get(name);
    if (!page) throw new Problem(404, "not_found", "there is no such page");
    await page(root, subject, signal);
  } catch (error) {
    if (isAbort(error) || signal.aborted) return;
    visit.abort();
    render(root, deadEnd(error instanceof Problem ? inWords(error) : "The page broke. Reload it."));
    if (!(error instanceof Problem)) throw error;
  }
}

addEventListener("hashchange", () => {
  byId("screen").focus();
  route();
});
drawMasthead();
route();
