// The games that the page can draw. Each folder has an index.js, a board.css and an art.svg.

import { Problem } from "../client/http.js";
import { listGames } from "../client/tables.js";
import { nuts } from "./nuts/index.js";
import { squirrels } from "./squirrels/index.js";
import { truffles } from "./truffles/index.js";

/** @type {AnyGame[]} */
const DRAWN = [nuts, squirrels, truffles];

const styled = Promise.all(
  DRAWN.map(({ id }) => {
    const link = document.createElement("link");
    link.rel = "stylesheet";
    link.href = new URL(`${id}/board.css`, import.meta.url).pathname;
    document.head.append(link);
    return new Promise((resolve) => (link.onload = link.onerror = resolve));
  }),
);

/** Those that the server referees too. @param {AbortSignal} signal @returns {Promise<KnownGame[]>} */
export async function knownGames(signal) {
  await styled;
  const served = await listGames(signal);
  signal.throwIfAborted();
  return DRAWN.flatMap((game) =>
    served.filter(({ id }) => id === game.id).map((info) => ({ ...game, ...info })),
  );
}

/** @param {string} id @param {AbortSignal} signal */
export async function gameNamed(id, signal) {
  const game = (await knownGames(signal)).find((known) => known.id === id);
  if (!game) throw new Problem(404, "unknown_game", "this page has no board for that game");
  return game;
}
