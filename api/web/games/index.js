// The games that the page can draw: those of the server's that have a folder here, with an index.js,
// a board.css and an art.svg.

import { ALWAYS, Problem } from "../client/http.js";
import { listGames } from "../client/tables.js";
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

/** @param {GameInfo} info @returns {Promise<KnownGame[]>} */
async function load(info) {
  const module = await import(`./${info.id}/index.js`).catch(() => null);
  if (!module) return [];
  await Promise.all([
    loadStyles(beside(`${info.id}/board.css`)),
    loadSheet(beside(`${info.id}/art.svg`)),
  ]);
  return [{ ...module[info.id], ...info }];
}

const loaded = Promise.all([
  listGames(ALWAYS).then((served) => Promise.all(served.map(load))),
  loadSheet(beside("../art.svg")),
]);

/** @param {AbortSignal} signal */
export async function knownGames(signal) {
  const [games] = await loaded;
  signal.throwIfAborted();
  return games.flat();
}

/** @param {string} id @param {AbortSignal} signal */
export async function gameNamed(id, signal) {
  const game = (await knownGames(signal)).find((known) => known.id === id);
  if (!game) throw new Problem(404, "unknown_game", "this page has no board for that game");
  return game;
}
