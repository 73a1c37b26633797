// The routes of tournaments.

import { command, get, withQuery } from "./http.js";
import { asPlayer } from "./players.js";
import { PAGE_SIZE } from "./tables.js";

/** @param {string} id */
const pathOf = (id) => `v1/tournaments/${encodeURIComponent(id)}`;

/** @param {{status: string, cursor?: string}} query @param {AbortSignal} signal @returns {Promise<Paged<Tournament>>} */
export const listTournaments = (query, signal) =>
  get(withQuery("v1/tournaments", { ...query, limit: PAGE_SIZE }), { signal });

/** @param {string} id @param {AbortSignal} signal @returns {Promise<Tournament>} */
export const getTournament = (id, signal) => get(pathOf(id), { signal });

/** @param {string} id @param {string | undefined} cursor @param {AbortSignal} signal @returns {Promise<Paged<Fixture>>} */
export const listFixtures = (id, cursor, signal) =>
  get(withQuery(`${pathOf(id)}/tables`, { cursor, limit: 200 }), { signal });

/** @param {object} body @param {AbortSignal} signal @returns {Promise<Tournament>} */
export const createTournament = (body, signal) =>
  command("Make the tournament", "v1/tournaments", { ...asPlayer(signal), body });

/** @param {string} id @param {string} route @param {string} label @param {AbortSignal} signal @returns {Promise<Tournament>} */
export const askTournament = (id, route, label, signal) =>
  command(label, `${pathOf(id)}/${route}`, asPlayer(signal));
