// How each of the server's games is drawn. A built-in one has a folder here, with an index.js, a
// board.css and an art.svg. One from outside is drawn from its piles, and any other from its text.

import { ALWAYS, Problem } from "../client/http.js";
import { listGames, rulesOf } from "../client/tables.js";
import { loadSheet } from "../ui/art.js";

/** @param {string} path */
const beside = (path) => new URL(path, import.meta.url);

/** @param {URL} url */
function loadStyles(url) {
  const link = document.createElement("link");
  link.rel = "stylesheet";
  link.href = url.pathname;
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

/** @type {Promise<unknown> | undefined} */
let kitStyles;

/** @param {GameInfo} info */
async function withoutFolder(info) {
  const [{ kitGame, textGame }, rules] = await Promise.all([
    import("./kit/index.js"),
    rulesOf(info.id, ALWAYS),
    (kitStyles ??= loadStyles(beside("kit/board.css"))),
  ]);
  const opening =
    String(rules)
      .split("\n\n")
      .find((part) => !part.startsWith("#")) ?? "";
  return (info.package ? kitGame : textGame)(info, opening.replaceAll("*", ""));
}

/** @param {GameInfo} info @returns {Promise<KnownGame>} */
async function load(info) {
  const module = !info.package && (await import(`./${info.id}/index.js`).catch(() => null));
  if (!module) return { ...(await withoutFolder(info)), ...info };
  await Promise.all([
    loadStyles(beside(`${info.id}/board.css`)),
    loadSheet(beside(`${info.id}/art.svg`)),
  ]);
  return { ...module[info.id], ...info };
}

const loaded = Promise.all([
  listGames(ALWAYS).then((served) => Promise.all(served.map(load))),
  loadSheet(beside("../art.svg")),
]);

/** @param {AbortSignal} signal */
export async function knownGames(signal) {
  const [games] = await loaded;
  signal.throwIfAborted();
  return games;
}

/** @param {string} id @param {AbortSignal} signal */
export async function gameNamed(id, signal) {
  const game = (await knownGames(signal)).find((known) => known.id === id);
  if (!game) throw new Problem(404, "unknown_game", "this server does not have that game");
  return game;
}
