// What a finished game means for the player: the new rating, and the level that suits them.

import { sleep } from "../client/http.js";
import { leaderboard, profileOf } from "../client/players.js";
import { LEVELS } from "../ui/fields.js";
import { isPerson } from "./cast.js";

// Before so many games a rating says less than the last result does.
const SETTLED = 3;
const TRIES = 20;
const FIRST_RATING = 1500;

/** The viewer's rating, once it has taken this game in. @param {View} view @param {AbortSignal} signal */
export async function ratingAfter(view, signal) {
  const player = view.you !== null && view.seats[view.you].player;
  if (!player || !view.result) return undefined;
  for (let tries = 1; ; tries += 1) {
    const rating = (await profileOf(player.handle, signal)).ratings[view.game];
    const isTakenIn = rating?.history.some(({ at }) => at >= view.updated_at);
    if (!view.rated || isTakenIn || tries === TRIES) return rating;
    await sleep(100 * tries, signal);
  }
}

/** With the rating that all begin at, while the history reaches back so far. @param {Rating} rating */
export function courseOf({ games, history }) {
  const ratings = history.map(({ rating }) => rating);
  return games > history.length ? ratings : [FIRST_RATING, ...ratings];
}

/** "1523 (+23)", if this game was rated. @param {View} view @param {Rating | undefined} rating */
export function changeIn(view, rating) {
  const place = rating?.history.findIndex(({ at }) => at === view.updated_at) ?? -1;
  if (!rating || place < 0) return "";
  const fromEnd = place - rating.history.length;
  const [before, after = 0] = [courseOf(rating).at(fromEnd - 1), courseOf(rating).at(fromEnd)];
  const signed = (after - (before ?? after)).toLocaleString("en-GB", { signDisplay: "always" });
  return before === undefined ? String(after) : `${after} (${signed})`;
}

/**
 * After a game against bots alone: the level nearest a settled rating, or else a step up after a win
 * and a step down after coming last.
 * @param {View} view @param {Rating | undefined} rating @param {AbortSignal} signal @returns {Promise<Level | null>}
 */
export async function suitedLevel(view, rating, signal) {
  const { result, you, seats } = view;
  if (!result || you === null || view.tournament || seats.filter(isPerson).length > 1) return null;
  if (rating && rating.games >= SETTLED) {
    const { levels } = await leaderboard(view.game, { limit: 1 }, signal);
    const gap = (/** @type {Level} */ level) => Math.abs(levels[level] - rating.rating);
    return LEVELS.toSorted((a, b) => gap(a) - gap(b))[0];
  }
  const met = Math.max(
    ...seats.filter((seat) => !isPerson(seat)).map(({ level }) => LEVELS.indexOf(level)),
  );
  const isLast = seats[you].resigned || result.scores[you] === Math.min(...result.scores);
  return LEVELS[met + (result.winners.includes(you) ? 1 : -Number(isLast))] ?? LEVELS[met];
}
